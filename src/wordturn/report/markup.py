"""Markdown and HTML. Every value is escaped, so a word stays a word."""

import re
from functools import cache
from importlib import resources
from typing import Any

from wordturn.report.table import Best, Table
from wordturn.support.wording import visible


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|$~#]|:(?=//|\w+:)|(?<=www)\.|@", r"\\\g<0>", visible(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown(table: Table) -> str:
    titles = [f"{column.group} {column.title}".strip() for column in table.columns]
    lines = [list(map(_markdown_cell, cells)) for cells in (titles, *table.rows)]
    lines.insert(1, ["--:" if column.numeric else ":--" for column in table.columns])
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return f"### {markdown_text(table.title)}\n\n{grid}\n\n{markdown_text(table.note)}".rstrip()


def _markdown_cell(cell: str) -> str:
    return f"**{markdown_text(cell)}**" if isinstance(cell, Best) else markdown_text(cell)


def render(template: str, package: str = "wordturn.report", **values: Any) -> str:
    """Fill in a template from `package`'s templates folder. It may import the shared ones."""
    return str(_environment(package).get_template(template).render(**values))


def script_of(package: str) -> str:
    """The shared ES modules and `package`'s as one, since inline scripts cannot import each other.

    So their top-level names must differ, and only main.js, which goes last, may use another's
    while it loads.
    """
    folders = [resources.files(owner) / "scripts" for owner in ("wordturn.report", package)]
    modules = [file for folder in folders for file in folder.iterdir() if file.name.endswith(".js")]
    modules.sort(key=lambda file: (file.name == "main.js", file.name))
    source = "\n".join(file.read_text("utf-8") for file in modules)
    return re.sub(r"(?m)^import [^;]+;\n|^export ", "", source)


@cache
def _environment(package: str) -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(list(map(jinja2.PackageLoader, [package, "wordturn.report"]))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: (
            visible(value) if isinstance(value, str) and not hasattr(value, "__html__") else value
        ),
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
