"""`layers` against the work that it cannot avoid: one forward pass, and a scan for each layer."""

import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from measure import duration, seconds, sized, table

import wordturn as wt
from wordturn.questions import words_of

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 5000
BATCH_TOKENS = 2048


def main(folder: Path) -> None:
    import torch
    import transformers

    warnings.simplefilter("ignore", wt.WordturnWarning)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModel.from_pretrained(MODEL)
    first = wt.load(f"hf:{MODEL}", limit=sized(WORDS))
    asked = {word.lower() for word in words_of(wt.load_dataset("google"))}
    words = first.words + sorted(asked - set(first.words))
    depth = model.config.num_hidden_layers + 1
    matrices = np.zeros((depth, len(words), first.dimensions), np.float32)

    def forward() -> None:
        """With no padding, and the model already loaded."""
        tokens = tokenizer(words)["input_ids"]
        by_length = defaultdict(list)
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
            wt.evaluate((words, matrix), methods="offset")

    def layers(limit: int = sized(WORDS), sample: int | None = None) -> None:
        options = {"limit": limit, "sample": sample, "device": "cpu", "cache": False}
        wt.layers(f"hf:{MODEL}", methods="offset", **options)

    layers(100, sample=2)  # Imports and compilation happen here, so that neither side pays.
    passed, scanned, whole = map(seconds, (forward, scans, layers))
    row = [
        f"MiniLM-L6, {len(words):,} words",
        *map(duration, (passed, scanned, whole)),
        f"{whole / (passed + scanned):.2f}",
    ]
    table(["Model", "A bare forward pass", f"{depth} scans", "`layers`", "× their sum"], [row])
