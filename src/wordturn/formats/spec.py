"""What a user writes to name vectors: a source, and then options, each after `::`."""

import os
import re
import zipfile
from typing import NamedTuple

from wordturn import spaces
from wordturn.support.wording import suggestion


class Spec(NamedTuple):
    source: str
    """A path, a well-known name, or `hf:` or `spacy:` and a name."""
    choices: list[str]
    """What to read of the source, such as a zip's member or a model's layer."""
    steps: list[spaces.Step]
    """What to do to the rows afterwards, in order."""

    @property
    def name(self) -> str:
        """What is read. The steps are left out, so that every space shares one cached store."""
        return "::".join([self.source, *self.choices])


def parse_spec(text: str) -> Spec:
    # Of three colons the first belongs to what comes before, such as a template that ends in one.
    parts = re.split("::(?!:)", text)
    # A file's own name may hold `::`, so the source is the longest beginning that names one.
    end = next((n for n in range(len(parts), 1, -1) if _exists("::".join(parts[:n]))), 1)
    spec = Spec("::".join(parts[:end]), [], [])
    for option in parts[end:]:
        if spaces.is_step(option) or _is_misspelled_step(option, spec):
            spec.steps.append(spaces.parse_step(option))
        else:
            spec.choices.append(option)
    return spec


def _is_misspelled_step(option: str, spec: Spec) -> bool:
    """Whether it is spelled nearly as a step is, and names no word list or member of a zip."""
    key = option.partition("=")[0]
    if not key.isalnum() or _exists(option) or not suggestion(key, spaces.NAMES):
        return False
    path = os.path.expanduser(spec.source)
    return bool(spec.choices) or not (os.path.isfile(path) and zipfile.is_zipfile(path))


def _exists(path: str) -> bool:
    return os.path.lexists(os.path.expanduser(path))
