"""Each notebook runs in Jupyter on a real model, and prints what it is stored with.

To store new outputs: jupyter execute --inplace docs/notebooks/NAME.ipynb
"""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("docs/notebooks/*.ipynb"))


def shown(cell):
    """Its printed text and its kinds of display, whose signatures and pixels may vary."""
    outputs = cell.get("outputs", [])
    printed = "".join(one.text for one in outputs if one.get("name") == "stdout")
    return printed, [sorted(one.data) for one in outputs if "data" in one]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook(path, hub, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    for model in set(re.findall(r"hf:([\w./-]+)", "\n".join(c.source for c in notebook.cells))):
        hub(model)
    stored = list(map(shown, notebook.cells))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert list(map(shown, notebook.cells)) == stored
