"""Following a page of the manual as a reader would: its examples in order, in one folder.

A fenced block with a title, such as `title="verbs.csv"`, is a file, and is saved under that name.
An example states its result in one of two ways, in which an ellipsis stands for anything. A comment
after `print(...)` is all that it prints. A `text` block holds lines of what the block before it
prints, and a comment after a command is such a line too. A `console` block is the transcript of a
run on data that the tests lack, and is not run.
"""

import ast
import re
import shlex
import subprocess
import sys
import types
from pathlib import Path
from typing import NamedTuple

import pytest

NAMED_DATA = "msr|bats|semeval|reproduce|simlex|wordsim|ca8|german|google-phrases"


class Block(NamedTuple):
    language: str
    file_name: str
    code: str


def blocks_of(text):
    """A page's examples."""
    found = map(Block._make, re.findall(r'(?s)```(\w+)(?: title="(.*?)")?\n(.*?)```', text))
    return [block for block in found if block.file_name or _is_example(block)]


def _is_example(block):
    """A block with `pip install` is how the tests came to run."""
    return block.language not in ("console", "json") and "pip install" not in block.code


def page_case(name, text):
    """A page as a test's parameter, marked if it needs the data folder."""
    programs = "".join(block.code for block in blocks_of(text) if not block.file_name)
    marks = [pytest.mark.data] if re.search(NAMED_DATA, programs) else []
    return pytest.param(text, id=name, marks=marks)


class Reader:
    """Runs examples in the current folder, and checks the results that they state."""

    def __init__(self, cli, capsys, monkeypatch):
        self._cli = cli
        self._capsys = capsys
        # An example runs as a script would, and so can pickle what it defines.
        monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))

    def follow(self, text):
        output = ""
        for block in blocks_of(text):
            if block.file_name:
                Path(block.file_name).parent.mkdir(parents=True, exist_ok=True)
                Path(block.file_name).write_text(block.code, "utf-8")
            elif block.language == "text":
                _check_lines(block.code, output)
            elif block.language == "sh":
                output = self._run_shell(block.code)
            else:
                assert block.language == "python"
                output = self._run_python(block.code)

    def _run_python(self, code):
        output = ""
        for statement in ast.parse(code).body:
            program = compile(ast.Module([statement], []), "example", "exec")
            exec(program, vars(sys.modules["__main__"]))
            printed = self._capsys.readouterr().out
            output += printed
            if stated := code.splitlines()[statement.end_lineno - 1].partition("  # ")[2]:
                assert re.fullmatch(_pattern(stated), " ".join(printed.split())), (stated, printed)
        return output

    def _run_shell(self, code):
        output = ""
        for line in code.replace("\\\n", "").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "wordturn":
                run = self._cli(*arguments)
                assert run.status == 0, (line, run.err)
                printed = run.out + run.err
            else:
                printed = subprocess.check_output(line, shell=True, encoding="utf-8")
            _check_lines(line.partition("  # ")[2], printed)
            output += printed
        return output


def _pattern(stated):
    return ".*".join(re.escape(" ".join(part.split())) for part in stated.split("…"))


def _check_lines(stated, output):
    rest = " ".join(output.split())
    for line in filter(str.strip, stated.splitlines()):
        found = re.search(rf"(?<![\w.]){_pattern(line).replace('.*', '.*?')}(?!\w)", rest)
        assert found, f"{line!r} is not in:\n{output}"
        rest = rest[found.end() :]
