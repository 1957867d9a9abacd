"""JSON in place of a table."""

import json
import re
from statistics import mode
from typing import Any

from wordturn.errors import FileError
from wordturn.support.text import Text

# A bracket alone is not enough, since `[CLS]` and `{` are words.
_OPENING = re.compile(
    r"""(?x) \s*+ (```\w*\s | //.*\s)? \s*+
    ( [\[{] [\s\[{]*+ "(\\.|[^"\\\n])*+" \s*+ [:,\]] | (\[\] | \{\}) \s*+\Z )"""
)


def is_json(content: str) -> bool:
    return bool(_OPENING.match(content))


def read_json(text: Text) -> Any:
    """A JSON value, or a list of the values in JSON Lines."""
    text.warn_if_guessed()
    # Within one value, a comma would come between these brackets.
    content, joints = re.subn(r"(?<=[]}])(?=[ \t]*+[\r\n]\s*+[\[{])", ",", text.content)
    try:
        return json.loads(f"[{content}]" if joints else content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise FileError(
            f"{text.name} is not valid JSON: {error}. Mend it or save it again."
        ) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {mode(key for key, _ in pairs)!r} repeats")
    return mapping
