"""What MkDocs generates: the home page from the README, and the reference from the code."""

import html
import inspect
import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File
from typer.main import get_command

import wordturn
from wordturn.cli import app
from wordturn.scoring import options

ROOT = Path(__file__).parents[1]


def on_files(files, config):
    readme = (ROOT / "README.md").read_text("utf-8")
    for path in re.findall(r"\]\((?!docs/)([^):#]+)\)", readme):
        # A browser shows a text file, where it would download one of an unknown kind.
        name = f"{Path(path).stem}.txt"
        files.append(File.generated(config, name, abs_src_path=str(ROOT / path)))
        readme = readme.replace(f"]({path})", f"]({name})")
    files.append(File.generated(config, "index.md", content=readme.replace("](docs/", "](")))
    return files


def on_page_markdown(markdown, page, config, files):
    commands = "\n\n".join(map(_section, get_command(app).commands.values()))
    return markdown.replace("<!-- commands -->", commands).replace("<!-- options -->", _options())


class SharedOptions(griffe.Extension):
    """Names the keywords behind each task's `**options`, which only the running code knows."""

    def on_package(self, *, pkg, **_):
        for name in wordturn.__all__:
            sections = pkg[name].docstring.parsed if pkg[name].docstring else []
            for listed in (one.value for one in sections if one.kind.value == "parameters"):
                for parameter in listed:
                    # "Vectors, path or model" is prose, which would be shown as a tuple.
                    if isinstance(parameter.annotation, griffe.ExprTuple):
                        parameter.annotation.implicit = True
                taken = inspect.signature(getattr(wordturn, name)).parameters
                if shared := [f"`{one}`" for one in taken if one not in pkg[name].parameters]:
                    meaning = f"[Shared options](#shared-options): {', '.join(shared)}."
                    listed.append(griffe.DocstringParameter("**options", description=meaning))


def _options():
    groups = [one for name, one in vars(options).items() if name.endswith("Options")]
    declared = {name: one for group in groups for name, one in options.declared(group).items()}
    rows = [
        f"| `{name}` | `{one.default!r}` | {_text(one.help)} |" for name, one in declared.items()
    ]
    return "\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows])


def _section(command):
    context = command.context_class(command, info_name=f"wordturn {command.name}")
    usage = " ".join(command.get_usage(context).removeprefix("Usage:").split())
    records = filter(None, (one.get_help_record(context) for one in command.params))
    rows = [f"| `{name}` | {_text(meaning)} |" for name, meaning in records]
    table = "\n".join(["| Argument | Meaning |", "|---|---|", *rows])
    return f"## {command.name}\n\n```text\n{usage}\n```\n\n{_text(command.help)}\n\n{table}"


def _text(help):
    """Help is plain text, apart from its backquotes. Its flags are set as code too."""
    parts = re.split(r"(`.*?`|(?<!\S)--?[a-z][\w-]*)", help)
    parts[::2] = [re.sub(r"[\\*_|\[]", r"\\\g<0>", html.escape(one, False)) for one in parts[::2]]
    parts[1::2] = [f"`{one.strip('`')}`" for one in parts[1::2]]
    return "".join(parts)
