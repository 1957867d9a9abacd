"""Files that people get by mistake, named for what they are."""

import codecs
import re

from wordturn.errors import FileError

_MISTAKES = [
    (rb"\s*\Z", "is empty. Download or save it again."),
    (
        rb"version https://(git-lfs|hawser)",
        "is a git-LFS pointer, not the data. Run `git lfs pull`, or download the file itself.",
    ),
    (
        rb"(?is)\s*(<\?xml.{0,200}?>\s*)?(<!--.{0,2000}?-->\s*)?"
        rb"<(!doctype html|html(>\s*<| [a-z]))",
        "is an HTML page, not the data: the download saved a web page. Use the raw file's link.",
    ),
    (rb"(?s).{257}ustar(\x0000|  \0)", "is a tar archive. Unpack it and name the file inside."),
    (rb"\x28\xb5\x2f\xfd", "is compressed with Zstandard. Unpack it with `unzstd` first."),
    (rb"7z\xbc\xaf|Rar!\x1a", "is a 7-Zip or RAR archive. Unpack it and name the file inside."),
    (rb"\xd0\xcf\x11\xe0", "is an Office document. Save it as CSV."),
    (rb"%PDF-\d|\{\\rtf", "is a formatted document. Save the data as plain text."),
    (
        rb"GGUF[\0-\x09]\0\0",
        "is a GGUF model, which wordturn does not read. Name the model that it was made from, "
        "as hf:OWNER/MODEL.",
    ),
    (
        rb"(?s)\s*((var|let|const) [\w$]+ *=|export default|module\.exports *=)\s*(new Map|[{[])",
        "is JavaScript. Read its data, and pass wordturn the mapping of words to vectors.",
    ),
    (rb"PAR1\x15|\x89HDF", "is Parquet or HDF5. Read it, and pass wt.Vectors(words, matrix)."),
]


def refuse_wrong_file(name: str, head: bytes) -> None:
    for pattern, verdict in _MISTAKES:
        if re.match(pattern, head.removeprefix(codecs.BOM_UTF8)):
            raise FileError(f"{name} {verdict}")
