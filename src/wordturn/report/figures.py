"""What all figures share: colours, fonts that have the words' characters, and saving."""

import base64
import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from wordturn.errors import ArgumentError, warn
from wordturn.support.files import PathLike, atomic_write
from wordturn.support.wording import quoted, visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = ("#0072b2", "#d55e00", "#008a65", "#b0568a", "#9a7400", "#3a9ad0", "#6b4fbb", "#555555")
"""For series. The first are Okabe and Ito's, darkened where they must carry text."""

_DEFAULT_FONT = "DejaVu Sans"
# About a letter's width and a line's height in small print, in inches.
_SMALL_LETTER = 0.065
_SMALL_LINE = 0.14


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise ArgumentError(f"Cannot tell how to write {path}. End the name in .png, .svg or .pdf.")
    return suffix[1:]


def drawing(texts: Iterable[str], width: float, height: float) -> AbstractContextManager["Figure"]:
    """A figure that lays itself out, in fonts that have these texts, none of which is markup."""
    return _drawing(font_families(visible("".join(texts))), width, height)


def drawing_for_page(width: float, height: float) -> AbstractContextManager["Figure"]:
    """A figure for `data_url`. The reader's browser finds the fonts."""
    return _drawing(["sans-serif"], width, height)


@contextmanager
def _drawing(fonts: list[str], width: float, height: float) -> Iterator["Figure"]:
    import matplotlib

    from wordturn.report.canvas import new_figure

    with matplotlib.rc_context(
        {"font.family": fonts, "text.parse_math": False, "text.usetex": False}
    ):
        figure = new_figure(width, height)
        figure.set_layout_engine("constrained")
        yield figure


def add_warnings(figure: "Figure", warnings: Sequence[str]) -> float:
    """Write warnings in a strip that is added above a figure, and give its height in inches."""
    if not warnings:
        return 0
    width, height = figure.get_size_inches()
    lines = [
        line
        for warning in warnings
        for line in textwrap.wrap(visible(f"Warning: {warning}"), int(width / _SMALL_LETTER))
    ]
    strip = _SMALL_LINE * (len(lines) + 1)
    figure.set_size_inches(width, height + strip)
    figure.suptitle(
        "\n".join(lines),
        x=0.01,
        horizontalalignment="left",
        fontsize=8,
        fontfamily=font_families("".join(lines)),
        color="#b85000",
        parse_math=False,
        usetex=False,
    )
    return strip


def data_url(figure: "Figure") -> str:
    """The figure as a transparent SVG image. The same figure always gives the same bytes."""
    import matplotlib

    from wordturn.report.canvas import quiet_about_glyphs

    image = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), quiet_about_glyphs():
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def save(figure: "Figure", path: PathLike) -> None:
    import matplotlib
    from matplotlib.text import Text

    from wordturn.report.canvas import quiet_about_glyphs

    # Words stay selectable text, and PDF gets the TrueType fonts (type 42) that publishers ask for.
    # A fallback font may not be TrueType, as Noto CJK is not, and then type 42 is invalid.
    falls_back = any(len(text.get_fontfamily()) > 1 for text in figure.findobj(Text))
    settings = {"svg.fonttype": "none", "pdf.fonttype": 3 if falls_back else 42}
    with atomic_write(path) as file, matplotlib.rc_context(settings), quiet_about_glyphs():  # type: ignore[arg-type]
        figure.savefig(file, format=format_of(path))


def font_families(text: str) -> list[str]:
    """The default font, then installed ones for the characters that it lacks."""
    families, missing = _cover(text)
    if missing:
        _register_new_fonts()
        families, missing = _cover(text)
    if missing:
        warn(
            f"No installed font has {quoted(missing)}. Install one that does, and draw again: "
            "Noto Sans CJK for Chinese, Japanese or Korean (on Debian and Ubuntu, `apt install "
            "fonts-noto-cjk`), or Noto Sans for other scripts (`apt install fonts-noto-core`)."
        )
    return families


def _cover(text: str) -> tuple[list[str], str]:
    """Font families for the text's characters, and the characters that no family has."""
    from matplotlib import font_manager

    manager = font_manager.fontManager
    # Last Resort has a placeholder for every character, and so would hide what is missing.
    names = {entry.name for entry in manager.ttflist if "Last Resort" not in entry.name}
    families = []
    needed = set(map(ord, text + " "))
    for name in [_DEFAULT_FONT, *sorted(names, key=lambda name: ("Sans" not in name, name))]:
        if not needed:
            break
        with suppress(OSError, RuntimeError):  # The font has been removed, or is damaged.
            entry = min(
                (entry for entry in manager.ttflist if entry.name == name),
                key=lambda entry: (
                    entry.style != "normal",
                    manager.score_weight(entry.weight, 400),
                ),
            )
            if offered := needed & font_manager.get_font(entry.fname).get_charmap().keys():
                families.append(name)
                needed -= offered
    return families, "".join(map(chr, sorted(needed)))


def _register_new_fonts() -> None:
    """matplotlib lists the system's fonts once and caches the list, so it misses later ones."""
    from matplotlib import font_manager

    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {entry.fname for entry in manager.ttflist}:
        with suppress(OSError, RuntimeError):  # A bitmap font cannot be scaled, and is of no use.
            manager.addfont(path)
