"""The members of a zip that a person would count as its contents."""

import zipfile
from pathlib import PurePosixPath

from wordturn.errors import FileError


def members(name: str, archive: zipfile.ZipFile) -> list[str]:
    names = [
        member
        for member in archive.namelist()
        if not member.endswith("/") and not is_clutter(member)
    ]
    if not names:
        raise FileError(f"{name} is an empty zip. Download it again.")
    if "[Content_Types].xml" in names or "content.xml" in names:
        raise FileError(f"{name} is a spreadsheet or an Office document. Save it as CSV.")
    if any(member.endswith("/data.pkl") for member in names):
        raise FileError(
            f"{name} is a PyTorch checkpoint. Use the model's safetensors files, "
            "or load it yourself and pass wt.Vectors(words, matrix)."
        )
    return names


def is_clutter(member: str) -> bool:
    """Whether this is what macOS, Excel, editors or git leave beside real files."""
    parts = PurePosixPath(member).parts
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)
