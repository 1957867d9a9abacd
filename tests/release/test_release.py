"""What each release offered still works: its signatures, its flags and its JSON.

A release is recorded once, with `python tests/release/test_release.py`, and never edited.
Later releases may add arguments, flags and keys.
"""

import inspect
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import wordturn as wt
from wordturn.cli import app

HERE = Path(__file__).parent
FILES = HERE / "files"
RECORDINGS = {path.stem: json.loads(path.read_text("utf-8")) for path in HERE.glob("*.json")}
COMMANDS = [
    "evaluate first.vec -d questions.txt --raw -k 3",
    "evaluate first.vec -d questions.txt -m cosmul -m average -m damped:0.3 --protocol gensim",
    "evaluate first.vec -d questions.txt -m offset --protocol pitis2016 --unknown-wrong",
    "evaluate first.vec -d msr -m midpoint --baseline rotation --questions {out}/questions.json",
    "compare first.vec second.vec -d questions.txt",
    "solve first.vec man woman king -m paper -m direction -k 3 --bar c",
    "semeval first.vec",
    "reproduce first.vec",
    "expand first.vec questions.txt -o {out}/expanded.vec",
    "expand first.vec questions.txt --holdout",
    "align second.vec first.vec --dictionary dictionary.txt",
    "info first.vec",
    "evaluate first.vec -d questions.txt -m consensus --compose --sample 5 --protocol glove",
    "evaluate first.vec -d questions.txt --errors-only --questions {out}/errors.json",
    "compare first.vec second.vec -d questions.txt -d ratings.txt --name old --name new",
    "similarity first.vec second.vec -d ratings.txt",
    "solve first.vec king --pair man woman --pair boy girl -k 3",
    "nearest first.vec 'king - man + woman' -k 3",
    "pairs first.vec man woman -k 3",
    "regularity first.vec -d questions.txt",
    "datasets",
    "evaluate first.vec::centre -d questions.txt -m transport -m consensus --examples 2",
    "evaluate first.vec::int8 -d questions.txt -m offset --within category",
    "compare first.vec second.vec -d questions.txt -d choices.jsonl --changes {out}/changes.json",
    "choose first.vec -d choices.jsonl -m direction -m offset",
    "fill first.vec blanks.csv --min-confidence 0.1",
]


def parameters(function):
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in listed
        if not p.name.startswith("_")
    ]


def signatures():
    """Each public function, class and attribute, with its parameters."""
    found = {}
    for name in set(wt.__all__) - {"__version__"}:
        value = getattr(wt, name)
        is_class = inspect.isclass(value)
        # Reports come from functions; their constructors take private types.
        found[name] = [] if is_class and issubclass(value, wt.Report) else parameters(value)
        for owner in value.__mro__ if is_class else []:
            found[f"{name} is a {owner.__name__}"] = []
            for member in vars(owner) if owner.__module__.startswith("wordturn") else []:
                if not member.startswith("_"):
                    found[f"{name}.{member}"] = parameters(getattr(value, member))
    return dict(sorted(found.items()))


def flags():
    """Each command's options and arguments: takes a value, repeats, is required, its default."""
    return {
        f"{name} {flag}": [not getattr(p, "is_flag", False), p.multiple, p.required, default(p)]
        for name, command in typer.main.get_command(app).commands.items()
        for p in command.params
        for flag in [*p.opts, *p.secondary_opts]
    }


def default(flag):
    return None if flag.required or flag.default is None else str(flag.default)


def documents(command, out, run):
    """The JSON files that a command writes, less the signature, which carries the version."""
    arguments = [part.format(out=out) for part in shlex.split(command)]
    run([*arguments, "--json", f"{out}/result.json"])
    written = {path.name: json.loads(path.read_text("utf-8")) for path in out.glob("*.json")}
    for document in written.values():
        assert document.pop("signature").startswith("wordturn:")
    return written


def assert_includes(now, then, place=""):
    if isinstance(then, dict):
        for key in then:
            assert_includes(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, (new, old) in enumerate(zip(now, then, strict=True)):
            assert_includes(new, old, f"{place}[{index}]")
    else:
        # A network in float32 gives `fill`'s chances, whose sixth digit depends on the processor.
        error = 1e-4 if place.endswith((".confidence", ".expected_right")) else 1e-6
        assert now == (pytest.approx(then, abs=error) if type(then) is float else then), place


@pytest.mark.parametrize("version", RECORDINGS)
def test_every_call_still_binds(version):
    now = signatures()
    for name, then in RECORDINGS[version]["signatures"].items():
        places = {parameter[0]: place for place, parameter in enumerate(now[name])}
        for place, (argument, kind, default) in enumerate(then):
            _, new_kind, new_default = now[name][places[argument]]
            assert new_kind == kind, (name, argument)
            # A keyword binds by its name, wherever it stands, and so do those that `**` gathers.
            assert kind in ("KEYWORD_ONLY", "VAR_KEYWORD") or places[argument] == place, (
                name,
                argument,
            )
            assert default in (None, new_default), (name, argument)
        for argument, kind, default in now[name] if then else []:
            known = argument in [parameter[0] for parameter in then]
            assert known or default is not None or kind.startswith("VAR"), (name, argument)


@pytest.mark.parametrize("version", RECORDINGS)
def test_every_flag_is_still_there(version):
    now, then = flags(), RECORDINGS[version]["flags"]
    commands = {flag.split()[0] for flag in then}
    options = {flag for flag in now.keys() | then.keys() if " -" in flag}
    for flag in options & then.keys():
        (takes_value, repeats, required, *value), old = now[flag], then[flag]
        assert (takes_value, repeats >= old[1], required <= old[2]) == (old[0], True, True), flag
        # Recordings before 0.3.0 have no defaults.
        assert old[3:] in ([], value), flag
    assert not [f for f in options - then.keys() if f.split()[0] in commands and now[f][2]]
    assert commands <= {flag.split()[0] for flag in now}


@pytest.mark.parametrize(
    ("version", "command"), [(v, c) for v in RECORDINGS for c in RECORDINGS[v]["json"]]
)
def test_json_is_unchanged(version, command, cli, tmp_path, monkeypatch):
    def run(arguments):
        result = cli(*arguments)
        assert result.status == 0, result.err

    monkeypatch.chdir(FILES)
    monkeypatch.setenv("WORDTURN_DATA", str(FILES))
    assert_includes(documents(command, tmp_path, run), RECORDINGS[version]["json"][command])


def record():
    import tempfile

    def run(arguments):
        environment = os.environ | {"WORDTURN_DATA": str(FILES)}
        command = [sys.executable, "-m", "wordturn", *arguments]
        subprocess.run(command, cwd=FILES, env=environment, check=True, capture_output=True)

    outputs = {}
    for command in COMMANDS:
        with tempfile.TemporaryDirectory() as out:
            outputs[command] = documents(command, Path(out), run)
    recording = json.dumps({"signatures": signatures(), "flags": flags(), "json": outputs})
    rounded = json.loads(recording, parse_float=lambda text: round(float(text), 8))
    with (HERE / f"{wt.__version__}.json").open("x") as file:
        file.write(json.dumps(rounded).replace("}, ", "},\n").replace('], "', '],\n"') + "\n")


if __name__ == "__main__":
    record()
