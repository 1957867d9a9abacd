"""Messages are written with the command's flags. A caller in Python reads arguments instead.

So write `--compose` for a switch, and give any other flag a value: `--limit N`, `--bar none`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_in_command: ContextVar[bool] = ContextVar("in_command", default=False)

_IRREGULAR = {
    "--details": "to_text()",
    "--save FILE": "save(path)",
    "--own-candidates": "common_candidates=False",
    "--pair A B for each": "a list of pairs",
    "`wordturn convert`": "wt.save",
    "`wordturn datasets`": "wt.list_datasets",
    "`wordturn cache`": "`wordturn cache`",
}
_MENTION = re.compile(
    rf"""(?P<irregular>{"|".join(map(re.escape, _IRREGULAR))})
    | `wordturn\ (?P<command>[a-z]+)`
    | (?<!\w)(?P<quote>['"`]).*?(?P=quote)(?!\w)  # The user's words, or a whole command to run.
    | (?<![^\s(])--(?P<choice>bar|case|device|protocol|within)\ (?P<chosen>[a-z][\w-]*)
    | (?<![^\s(])--(?P<no>no-)?(?P<name>[a-z][a-z0-9-]*)(?:\ (?P<value>[A-Z]+|\d*\.?\d+)\b)?
    """,
    re.VERBOSE,
)


@contextmanager
def in_command() -> Iterator[None]:
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)


def for_caller(message: str) -> str:
    return message if _in_command.get() else _MENTION.sub(_in_python, message)


def _in_python(found: re.Match[str]) -> str:
    if found["irregular"]:
        return _IRREGULAR[found[0]]
    if found["command"]:
        return f"wt.{found['command']}"
    if found["choice"]:
        return f"{found['choice']}={found['chosen']!r}"
    if found["name"]:
        return f"{found['name'].replace('-', '_')}={found['value'] or not found['no']}"
    return found[0]
