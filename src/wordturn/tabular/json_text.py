"""JSON in place of a table."""

import json
import re
from io import BytesIO
from statistics import mode
from typing import Any

from wordturn.errors import FileError
from wordturn.limits import MAX_TEXT_BYTES
from wordturn.support.text import lines_of, whole_lines

# A bracket alone is not enough, since `[CLS]` and `{` are words.
_OPENING = re.compile(
    rb"""(?x) \s*+ (```\w*\s | //.*\s)? \s*+
    ( [\[{] [\s\[{]*+ "(\\.|[^"\\\n])*+" \s*+ [:,\]] | (\[\] | \{\}) \s*+\Z )"""
)


def is_json(name: str, data: bytes) -> bool:
    return bool(_OPENING.match(next(whole_lines(name, BytesIO(data).read, MAX_TEXT_BYTES))))


def read_json(name: str, data: bytes) -> Any:
    """A JSON value, or a list of the values in JSON Lines."""
    text = "\n".join(line for _, line in lines_of(name, data, longest=MAX_TEXT_BYTES))
    # Within one value, a comma would come between these brackets.
    text, joints = re.subn(r"(?<=[]}])(?=[ \t]*+\n\s*+[\[{])", ",", text)
    try:
        return json.loads(f"[{text}]" if joints else text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{name} is not valid JSON: {error}. Mend it or save it again.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {mode(key for key, _ in pairs)!r} repeats")
    return mapping
