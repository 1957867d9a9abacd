"""A program that reads JSON format 1 finds each key that it knows, with the same type of value.

`json-format-1.json` has the keys that each command wrote. Later releases may add keys.
"""

import json
import shlex
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FILES = HERE / "files"
SCHEMAS = json.loads((HERE / "json-format-1.json").read_text("utf-8"))
TYPES = {"boolean": [bool], "list": [list], "number": [int, float], "text": [str]}


def assert_fits(value, schema, place):
    """A list's schema is that of its rows, and a value that does not apply is null."""
    if isinstance(schema, dict):
        for key, inner in schema.items():
            assert key in value, f"{place} lacks {key}"
            assert_fits(value[key], inner, f"{place}.{key}")
    elif isinstance(schema, list):
        assert value, f"{place} has no rows"
        for row in value:
            assert_fits(row, schema[0], place)
    elif schema is not None and value is not None:
        assert type(value) in TYPES[schema], place


@pytest.mark.parametrize("command", SCHEMAS)
def test_keys_and_types_are_kept(command, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(FILES)
    monkeypatch.setenv("WORDTURN_DATA", str(FILES))
    arguments = [part.format(out=tmp_path) for part in shlex.split(command)]
    run = cli(*arguments, "--json", tmp_path / "result.json")
    assert run.status == 0, run.err
    for name, schema in SCHEMAS[command].items():
        document = json.loads((tmp_path / name).read_text("utf-8"))
        assert document["signature"].startswith("wordturn:")
        assert_fits(document, schema, name)
