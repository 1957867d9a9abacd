"""Offset, rotation and linear map on BATS, for docs/findings/rotation.md.

    python -m benchmarks.rotation GLOVE EN_CORE_WEB_LG RESULTS --plot docs/images/rotation.png

Each row's result is saved in the folder RESULTS, and a row that is there is not measured again.
"""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

import wordturn as wt
from wordturn.report.figures import COLOURS

MINILM, DISTILGPT2 = "hf:sentence-transformers/all-MiniLM-L6-v2", "hf:distilbert/distilgpt2"
METHODS = {
    "average": "offset",
    "transport": "rotation in one plane",
    "procrustes": "rotation in many planes",
    "linear": "linear map",
}


def settings(glove, spacy):
    """Each row's vectors, and the options that say which words may answer."""
    first, own = {"limit": 50_000}, {"within": "dataset"}
    return {
        "MiniLM, token table": (MINILM, {}),
        "GloVe 50d": (glove, first),
        "en_core_web_lg": (spacy, first),
        "DistilGPT-2, layer 3": (f"{DISTILGPT2}::layer=3", own),
        "DistilGPT-2, layer 6, standardised": (f"{DISTILGPT2}::layer=6::standardise", own),
        "MiniLM, layer 6": (f"{MINILM}::layer=6", own),
    }


def measured(path, vectors, options):
    """Each method's row for the whole of BATS."""
    if not path.exists():
        methods = [name + length for name in METHODS for length in ("", ":fraction=fit")]
        wt.evaluate(vectors, "bats", methods, **options).save(path)
    rows = json.loads(path.read_text())["rows"]
    return {row["method"]: row for row in rows if row["category"] is None}


def table_line(name, rows):
    cells = [name, f"{rows['average']['covered']:,}"]
    for method in METHODS:
        plain, fitted = rows[method], rows[f"{method}:fraction=fit"]
        cells.append(f"{100 * plain['accuracy_at_1']:.1f} → {100 * fitted['accuracy_at_1']:.1f}")
    return f"| {' | '.join(cells)} |"


def draw(results, path):
    """Each method's lead over the fitted offset, at its own length and at a fitted one."""
    figure = Figure((8.4, 3.4), layout="constrained")
    panels = figure.subplots(1, len(METHODS) - 1, sharex=True, sharey=True)
    for axes, method, colour in zip(panels, list(METHODS)[1:], COLOURS, strict=False):
        axes.axvline(0, color="#555555", linewidth=0.8)
        for place, rows in enumerate(results.values()):
            plain, fitted = rows[method], rows[f"{method}:fraction=fit"]
            lead, low, high = (100 * fitted[f"accuracy_gain{end}"] for end in ("", "_low", "_high"))
            (hollow,) = axes.plot(100 * plain["accuracy_gain"], place, "o", mfc="none", mec=colour)
            axes.plot([low, high], [place, place], color=colour)
            (filled,) = axes.plot(lead, place, "o", color=colour)
        axes.set_title(f"{METHODS[method].capitalize()}\n({method})", fontsize=10)
        axes.grid(axis="y", color="#e5e5e5")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(results)), list(results))
    panels[0].invert_yaxis()
    panels[1].set_xlabel("Top-1 minus that of the offset with a fitted length, in points")
    legend = figure.legend(
        [hollow, filled],
        ["at its own length", "at a fitted length, with a paired 95% interval"],
        loc="outside lower center",
        ncols=2,
        frameon=False,
    )
    for handle in legend.legend_handles:
        handle.set(markeredgecolor="black", color="black")
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("glove", help="GloVe 6B 50d")
    parser.add_argument("spacy", help="spaCy's en_core_web_lg")
    parser.add_argument("results", type=Path)
    parser.add_argument("--plot", metavar="FILE")
    given = parser.parse_args()
    given.results.mkdir(exist_ok=True)
    results = {}
    for name, (vectors, options) in settings(given.glove, given.spacy).items():
        results[name] = measured(given.results / f"{name}.json", vectors, options)
        print(table_line(name, results[name]), flush=True)
    if given.plot:
        draw(results, given.plot)


if __name__ == "__main__":
    main()
