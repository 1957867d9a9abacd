"""`layers` against the work that it cannot avoid: one forward pass, and a scan for each layer."""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from measure import medians, seconds, show

import wordturn as wt
from wordturn.questions import words_of

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_TOKENS = 2048
ROUNDS = 3


def main(folder: Path) -> None:
    import torch
    import transformers

    print("Every layer of MiniLM-L6 on the CPU: Google's questions, four methods, nothing cached")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModel.from_pretrained(MODEL)
    table = wt.load(f"hf:{MODEL}")
    asked = {word.lower() for word in words_of(wt.load_dataset("google"))}
    words = table.words + sorted(asked - set(table.words))
    shape = model.config.num_hidden_layers + 1, len(words), table.dimensions
    matrices, rows = np.zeros(shape, np.float32), []

    def forward() -> None:
        """With no padding, and the model already loaded."""
        tokens, by_length = tokenizer(words)["input_ids"], defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        with torch.inference_mode():
            for length, group in by_length.items():
                for part in torch.tensor(group).split(BATCH_TOKENS // length):
                    batch = torch.tensor([tokens[row] for row in part.tolist()])
                    states = model(batch, output_hidden_states=True).hidden_states
                    for matrix, state in zip(matrices, states, strict=True):
                        matrix[part.numpy()] = state[:, 1:-1].mean(dim=1).numpy()

    def scans() -> None:
        """Without asking for rows, so that no interval is computed."""
        for matrix in matrices:
            wt.evaluate((words, matrix))

    def layers(limit: int | None = None) -> None:
        rows[:] = wt.layers(f"hf:{MODEL}", limit=limit, device="cpu", cache=False).rows

    layers(100)  # Imports and the scan's compilation happen here, so that neither side pays.
    works = {work.__name__: lambda work=work: seconds(work) for work in (forward, scans, layers)}
    taken = medians(ROUNDS, works)
    ratio = taken["layers"] / (taken["forward"] + taken["scans"])
    show(f"the bare forward pass, {len(words):,} words", f"{taken['forward']:.1f} s")
    show(f"{len(matrices)} scans", f"{taken['scans']:.1f} s")
    show("layers, with loading and intervals", f"{taken['layers']:.1f} s, {ratio:.2f}× their sum")

    for layer in (2, 6):
        bare = wt.evaluate((words, matrices[layer]), methods="offset").rows[0]["correct_at_1"]
        ours = next(row["correct_at_1"] for row in rows if row["layer"] == layer)
        show(f"offset's right answers in layer {layer}: bare; layers", f"{bare:,}; {ours:,}")

    options = "device='cpu', cache=False"
    one = _peak(f"wt.evaluate(wt.load('hf:{MODEL}::layer=2', {options})).rows")
    every = _peak(f"wt.layers('hf:{MODEL}', {options}).rows")
    show("peak memory: evaluate on one layer; layers", _megabytes(one, every))
    show("one layer's matrix; all layers'", _megabytes(matrices[0].nbytes, matrices.nbytes))


def _peak(statement: str) -> int:
    """The most resident bytes of a new process, mapped files included."""
    script = f"import measure, wordturn as wt; {statement}; print(measure.status_bytes('VmHWM'))"
    return int(subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent))


def _megabytes(*sizes: int) -> str:
    return "; ".join(f"{size / 1e6:,.0f} MB" for size in sizes)
