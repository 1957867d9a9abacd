"""What MkDocs generates: the home page from the README, and the reference from the code."""

import html
import inspect
import json
import re
from collections import defaultdict
from pathlib import Path

import griffe
from mkdocs.structure.files import File
from typer.main import get_command

import wordturn
from wordturn.cli import app

ROOT = Path(__file__).parents[1]
COMMANDS = get_command(app).commands


def on_files(files, config):
    readme = (ROOT / "README.md").read_text("utf-8")
    for path in re.findall(r"\]\((?!docs/)([^):#]+)\)", readme):
        # A browser shows a text file, where it would download one of an unknown kind.
        name = f"{Path(path).stem}.txt"
        files.append(File.generated(config, name, abs_src_path=str(ROOT / path)))
        readme = readme.replace(f"]({path})", f"]({name})")
    files.append(File.generated(config, "index.md", content=readme.replace("](docs/", "](")))
    files.append(File.generated(config, "reference/flags.md", content=_page_of_flags()))
    return files


def on_page_markdown(markdown, page, config, files):
    markdown = re.sub(r"(?m)^::: wordturn\.(\w+)$", lambda found: _entry(found[1]), markdown)
    return markdown.replace("<!-- commands -->", "\n\n".join(map(_section, COMMANDS.values())))


def on_page_content(content, page, config, files):
    source = Path(page.file.src_uri)
    if source.suffix != ".ipynb":
        return content
    link = f'<a class="md-button" href="{source.name}" download>Download this notebook</a>'
    return f"<p>{link}</p>\n{content}"


class RunningCode(griffe.Extension):
    """Documents each function as `help` does, with its shared options and its real defaults.

    The source has only `**options`, which is spelled out when wordturn is imported.
    """

    def on_package(self, *, pkg, **_):
        for name in wordturn.__all__:
            running, documented = getattr(wordturn, name), pkg[name]
            if not callable(running):
                continue
            documented.docstring.value = inspect.getdoc(running)
            function = documented.members.get("__init__") if documented.is_class else documented
            if function is not None:
                _copy_signature(running, function)
            _keep_types_as_prose(documented.docstring)


def _entry(name):
    """A public name's entry, headed as people write the name and search for it."""
    running = getattr(wordturn, name)
    # Results come from tasks, so their constructors are no use to a reader.
    is_result = isinstance(running, type) and issubclass(running, wordturn.Report)
    options = {
        "heading": f"wt.{name}",
        "toc_label": f"wt.{name}",
        "merge_init_into_class": not is_result,
    }
    return f"::: wordturn.{name}\n    options: {json.dumps(options)}"


def _copy_signature(running, function):
    written = function.parameters
    parameters = [written["self"]] if "self" in written else []
    for name, parameter in inspect.signature(running).parameters.items():
        has_default = parameter.default is not parameter.empty
        parameters.append(
            griffe.Parameter(
                name,
                kind=griffe.ParameterKind[parameter.kind.name.lower()],
                default=repr(parameter.default) if has_default else None,
            )
        )
    target = function.final_target if function.is_alias else function
    target.parameters = griffe.Parameters(*parameters)


def _keep_types_as_prose(docstring):
    """A type such as "Vectors, path or model" would otherwise be shown as a tuple."""
    for section in docstring.parsed:
        if section.kind is griffe.DocstringSectionKind.parameters:
            for parameter in section.value:
                if isinstance(parameter.annotation, griffe.ExprTuple):
                    parameter.annotation.implicit = True


def _section(command):
    usage = " ".join(_context(command).get_usage().removeprefix("Usage:").split())
    entries = [f"`{name}`\n:   {_text(meaning)}" for _, name, meaning in _arguments(command)]
    parts = [f"## {command.name}", f"```text\n{usage}\n```", _text(command.help), *entries]
    return "\n\n".join(parts)


def _page_of_flags():
    """A heading for each flag, over its meanings and the commands in which it has each."""
    meanings = defaultdict(lambda: defaultdict(list))
    for command in COMMANDS.values():
        for parameter, _, meaning in _arguments(command):
            for flag in [*parameter.opts, *parameter.secondary_opts]:
                if flag.startswith("-"):
                    meanings[flag][meaning].append(f"[{command.name}](commands.md#{command.name})")
    parts = ["# Flags, A to Z", "What each flag means, and which commands take it."]
    for flag in sorted(meanings, key=lambda flag: flag.lstrip("-")):
        parts.append(f"## `{flag}` {{#{flag.lstrip('-')}}}")
        parts += [
            f"{_text(meaning)}<br>In {', '.join(commands)}."
            for meaning, commands in meanings[flag].items()
        ]
    return "\n\n".join(parts)


def _context(command):
    return command.context_class(command, info_name=f"wordturn {command.name}")


def _arguments(command):
    """Each argument that the command's help shows, with its spelling and meaning there."""
    for parameter in command.params:
        if record := parameter.get_help_record(_context(command)):
            yield parameter, *record


def _text(help):
    """Help is plain text, apart from its backquotes. Its flags are set as code too."""
    parts = re.split(r"(`.*?`|(?<!\S)--?[a-z][\w-]*)", help)
    parts[::2] = [re.sub(r"[\\*_|\[]", r"\\\g<0>", html.escape(one, False)) for one in parts[::2]]
    parts[1::2] = [f"`{one.strip('`')}`" for one in parts[1::2]]
    return "".join(parts)
