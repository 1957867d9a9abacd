"""JSON in place of a table."""

import json
import re
from io import BytesIO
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
    lines = [text for _, text in lines_of(name, data, longest=MAX_TEXT_BYTES)]
    try:
        try:
            return json.loads("\n".join(lines))
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return json.loads("[" + ",\n".join(filter(str.strip, lines)) + "]")
    except (ValueError, RecursionError) as error:
        raise FileError(f"{name} is not valid JSON: {error}. Mend it or save it again.") from error
