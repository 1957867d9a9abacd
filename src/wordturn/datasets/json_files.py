"""Questions or pairs in JSON: lists, records, a mapping to answers, or what pandas saves."""

from collections.abc import Iterator
from typing import Any

from wordturn.dialect import task
from wordturn.errors import FileError
from wordturn.questions import Listed
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLines

_WRAPPERS = {"samples", "data", "pairs", "questions"}
"""Keys that hold a file's only list, and name no category."""


def entries(value: Any, bad: BadLines) -> Iterator[Listed]:
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, dict) and {"stem", "choice"} <= first.keys():
        raise FileError(
            f"{bad.name} has multiple-choice questions, not pairs. "
            f"Score vectors on it with {task('choose')}."
        )
    orders: dict[frozenset[str], list[str]] = {}
    for number, (category, item) in enumerate(_items(value), 1):
        if isinstance(item, dict):
            # JSON's keys have no order, so the first record with these keys gives one to all.
            item = {key: item[key] for key in orders.setdefault(frozenset(item), list(item))}
            given = (str(item[key]) for key in item if headers.CATEGORY.fullmatch(key))
            category, item = next(given, category), _words(item)
        match item:
            case [str(a), str(b), str(c), str(d)] if all(item):
                yield category, (a, b, c, d)
            case [str(a), str(b)] if all(item):
                yield category, (a, (b,))
            case [str(a), list(answers)] if all(item) and all(isinstance(b, str) for b in answers):
                yield category, (a, tuple(answers))
            case _:
                bad.add(number, f"expected 2 words or 4, but found {repr(item)[:60]}")


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    """Each question or pair, with the category that it is listed under."""
    if isinstance(value, list):
        return (("", item) for item in value)
    if value and all(isinstance(column, dict) for column in value.values()):
        rows = next(iter(value.values()))
        if all(map(str.isdigit, rows)):  # pandas maps each column to {row number: cell}.
            return (("", {key: own.get(row) for key, own in value.items()}) for row in rows)
        if all(map(str.isdigit, value)):
            return (("", record) for record in value.values())
        return ((key, list(pair)) for key, own in value.items() for pair in own.items())
    lists = {key: own for key, own in value.items() if _lists_items(own)}
    if not lists:
        return (("", list(pair)) for pair in value.items())
    if "columns" in value and list(lists) == ["data"] and isinstance(value["columns"], list):
        keys = list(map(str, value["columns"]))  # pandas' "split" form.
        return (("", dict(zip(keys, row, strict=False))) for row in lists["data"])
    if len(lists) == 1 and lists.keys() <= _WRAPPERS:
        return (("", item) for own in lists.values() for item in own)
    # A list of anything else may be a category that is written wrongly, so it is reported.
    listed = ((key, own) for key, own in value.items() if isinstance(own, list))
    return ((key, item) for key, own in listed for item in own)


def _lists_items(value: Any) -> bool:
    return (
        isinstance(value, list) and bool(value) and all(isinstance(x, list | dict) for x in value)
    )


def _words(record: dict[str, Any]) -> list[Any]:
    """A record's words, in the order that its keys imply or else as they were written."""
    keys = list(record)
    named = [keys[n] for n in headers.in_order(keys)]
    keys = [key for key in keys if not headers.is_spare(key)]
    if len(named) not in (2, 4):
        named += [key for key in keys if key not in named]
    return [record[key] for key in named]
