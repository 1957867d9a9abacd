"""What all figures share: colours, fonts that have the words' characters, and saving."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from wordturn.errors import ArgumentError, warn
from wordturn.support.files import PathLike, atomic_write
from wordturn.support.wording import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = ("#0072b2", "#d55e00", "#008a65", "#b0568a", "#9a7400", "#3a9ad0", "#6b4fbb", "#555555")
"""For series. The first are Okabe and Ito's, darkened where they must carry text."""


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise ArgumentError(f"Cannot tell how to write {path}. End the name in .png, .svg or .pdf.")
    return suffix[1:]


def save(figure: "Figure", path: PathLike) -> None:
    import matplotlib

    # Words stay selectable text, and PDF gets the TrueType fonts that publishers ask for.
    settings = {"svg.fonttype": "none", "pdf.fonttype": 42}
    with atomic_write(path) as file, matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(file, format=format_of(path))


def font_families(text: str) -> list[str]:
    """The default font, then installed ones for the characters that it lacks."""
    from matplotlib import font_manager

    families, needed = ["DejaVu Sans"], set(map(ord, text))
    needed -= font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap().keys()
    for entry in font_manager.fontManager.ttflist:
        if not needed:
            return families
        if "Last Resort" in entry.name:  # It has a placeholder for every character.
            continue
        try:
            offered = needed & font_manager.get_font(entry.fname).get_charmap().keys()
        except (OSError, RuntimeError):
            continue
        if offered:
            families, needed = [*families, entry.name], needed - offered
    if needed:
        missing = quoted("".join(map(chr, sorted(needed))))
        warn(f"No installed font has {missing}. Install one, such as Noto, or write SVG.")
    return families
