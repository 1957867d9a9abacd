"""Markdown, LaTeX and HTML. Every value is escaped, so a word stays a word."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from wordturn.report.table import Table
from wordturn.support.wording import visible

_PAGE_WIDTH = 84
"""Characters of a small table that fit across an article's text block."""

_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # After \\ these would be read as its arguments.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "ρ": r"$\rho$",
        "−": "$-$",
        "\ufffd": "?",
    }
)


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|$~#]|:(?=//|\w+:)|(?<=www)\.|@", r"\\\g<0>", visible(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown(table: Table) -> str:
    titles = [f"{column.group} {column.title}".strip() for column in table.columns]
    lines = [list(map(markdown_text, cells)) for cells in (titles, *table.rows)]
    lines.insert(1, ["--:" if column.numeric else ":--" for column in table.columns])
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return f"### {markdown_text(table.title)}\n\n{grid}\n\n{markdown_text(table.note)}".rstrip()


def latex_text(text: str) -> str:
    # Braces part the pairs that TeX would join into a dash or a quotation mark.
    return re.sub(r"([-',])(?=\1)", r"\1{}", visible(text).translate(_LATEX))


def latex(table: Table) -> str:
    """Floats that need only the booktabs package."""
    pages = [
        _latex_float(piece, piece.rows[start : start + 50])
        for piece in table.split(_PAGE_WIDTH, 60)
        for start in range(0, max(len(piece.rows), 1), 50)
    ]
    # LaTeX holds only so many floats at a time.
    return ("\n\\clearpage\n" if len(pages) > 8 else "\n\n").join(pages)


def _latex_float(table: Table, rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        texts = [
            latex_text(cell.replace("-", "−") if column.numeric and cell != "-" else cell)
            for cell, column in zip(cells, table.columns, strict=True)
        ]
        return " & ".join(texts) + r" \\"

    head = []
    if any(column.group for column in table.columns):
        groups = table.groups()
        spans = [rf"\multicolumn{{{len(run)}}}{{c}}{{{latex_text(name)}}}" for name, run in groups]
        rules = [rf"\cmidrule(lr){{{run[0] + 1}-{run[-1] + 1}}}" for name, run in groups if name]
        head = [" & ".join(spans) + r" \\", " ".join(rules)]
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{latex_text(f'{table.title}. {table.note}'.strip())}}}",
            rf"\begin{{tabular}}{{{''.join('r' if c.numeric else 'l' for c in table.columns)}}}",
            r"\toprule",
            *head,
            " & ".join(latex_text(column.title) for column in table.columns) + r" \\",
            r"\midrule",
            *map(line, rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def render(template: str, package: str = "wordturn.report", **values: Any) -> str:
    """Fill in a template from `package`'s templates folder. It may import the shared ones."""
    return str(_environment(package).get_template(template).render(**values))


@cache
def _environment(package: str) -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(list(map(jinja2.PackageLoader, [package, "wordturn.report"]))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
