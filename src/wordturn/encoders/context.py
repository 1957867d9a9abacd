"""What a transformer is given for a word, and which of its outputs is the word's vector."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wordturn.errors import ArgumentError, FileError
from wordturn.support.text import lines_of, read_bytes
from wordturn.support.wording import quoted

SLOT = "{}"
_VALUES = {
    "start": ("auto", "none"),
    "pool": ("mean", "first", "last"),
    "dtype": ("float32", "bfloat16", "float16"),
}
"""The values that a setting takes, with its default first."""
_KEYS = ("layer", "sentence", "template", "templates", *_VALUES)
_CLASHES = [
    ("template", "templates"),
    ("sentence", "layer"),
    ("sentence", "pool"),
    ("sentence", "start"),
]
_LAYERS = re.compile(r"(-?[0-9]{1,9})(?:-(-?[0-9]{1,9}))?")
_ONE_SLOT = "A template needs {} once, where the word goes, as in 'The word {}'."


@dataclass(frozen=True)
class Context:
    """The choices after a model's `::` that ask for it to be run.

    >>> str(Context.parse(["pool=last", "template=The word {}", "layer=02-6", "dtype=float32"]))
    'layer=2-6::template=The word {}::pool=last'
    """

    layers: tuple[int, int] | None = None
    """The first and last hidden state to be averaged. None stands for the sentence embedding."""
    start: str = "auto"
    templates: tuple[str, ...] = (SLOT,)
    file: Path | None = None
    """Where the templates were read, if they were."""
    pool: str = "mean"
    dtype: str = "float32"

    @classmethod
    def parse(cls, choices: Sequence[str]) -> Self:
        given = _by_key(choices)
        file = Path(os.path.expanduser(given["templates"])) if "templates" in given else None
        template = given.get("template", SLOT)
        if template.count(SLOT) != 1:
            raise ArgumentError(f"Cannot use the template {quoted(template)}. {_ONE_SLOT}")
        return cls(
            layers=_parse_layers(given["layer"]) if "layer" in given else None,
            templates=_read_templates(file) if file else (template,),
            file=file,
            **{key: given[key] for key in _VALUES if key in given},
        )

    def __str__(self) -> str:
        """One spelling for each context, which leaves out the defaults."""
        parts = ["sentence"]
        if self.layers:
            first, last = self.layers
            parts = [f"layer={first}" if first == last else f"layer={first}-{last}"]
        if self.file:
            content = hashlib.sha256(ascii(self.templates).encode()).hexdigest()
            parts.append(f"templates={self.file.name}#{content[:8]}")
        elif self.templates != (SLOT,):
            parts.append(f"template={self.templates[0]}")
        for key, (default, *_) in _VALUES.items():
            if (value := getattr(self, key)) != default:
                parts.append(f"{key}={value}")
        return "::".join(parts)


def is_choice(choice: str) -> bool:
    """Whether the text after a model's `::` belongs to a context, even if it is malformed."""
    return choice.partition("=")[0] in (*_KEYS, "layers")


def _by_key(choices: Sequence[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for choice in choices:
        key, _, value = choice.partition("=")
        takes_value = key != "sentence"
        if key not in _KEYS or bool(value) != takes_value:
            raise ArgumentError(
                f"Cannot understand '::{choice}'. Write ::layer=N or ::sentence, and then any of "
                "::template=TEXT, ::templates=FILE, ::pool=last, ::start=none and ::dtype=bfloat16."
            )
        if key in _VALUES and value not in _VALUES[key]:
            raise ArgumentError(f"::{key}= takes {', '.join(_VALUES[key])}; got {quoted(value)}.")
        if key in given:
            raise ArgumentError(f"::{key} is given twice. Keep one.")
        given[key] = value
    for one, other in _CLASHES:
        if one in given and other in given:
            raise ArgumentError(f"::{one} and ::{other} do not go together. Keep one.")
    if "layer" not in given and "sentence" not in given:
        raise ArgumentError(
            f"'::{choices[0]}' is for a model that is run. Add ::layer=N, such as ::layer=2, "
            "or ::sentence."
        )
    return given


def _parse_layers(text: str) -> tuple[int, int]:
    if not (match := _LAYERS.fullmatch(text)):
        raise ArgumentError(
            f"Cannot understand '::layer={text}'. Write ::layer=N, such as ::layer=2, or "
            "::layer=2-6 for the mean of several."
        )
    return int(match[1]), int(match[2] or match[1])


def _read_templates(path: Path) -> tuple[str, ...]:
    every = lines_of(str(path), read_bytes(path))
    lines = [(number, text.strip()) for number, text in every if text.strip()]
    for number, text in lines:
        if text.count(SLOT) != 1:
            raise FileError(f"{path}, line {number:,}: cannot use {quoted(text)}. {_ONE_SLOT}")
    if not lines:
        raise FileError(f"{path} is empty. Write a template on each line, such as 'The word {{}}'.")
    return tuple(text for _, text in lines)
