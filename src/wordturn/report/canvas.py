"""A figure that needs neither pyplot nor a backend. Importing this module loads matplotlib."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

_DPI = 150


class SelfShowingFigure(Figure):
    """A notebook shows a plain `Figure` only after pyplot or `%matplotlib` has set it up to."""

    def _repr_png_(self) -> bytes:
        with io.BytesIO() as picture, quiet_about_glyphs():
            self.savefig(picture, format="png")
            return picture.getvalue()


def new_figure(width: float, height: float) -> Figure:
    """A white figure of this size in inches, whose texts can be measured at once."""
    figure = SelfShowingFigure((width, height), dpi=_DPI, facecolor="white")
    FigureCanvasAgg(figure)
    return figure


@contextmanager
def quiet_about_glyphs() -> Iterator[None]:
    """Silence matplotlib's warning for each missing glyph. We give one warning for them all."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield
