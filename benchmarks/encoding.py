"""What stopping early saves, and what running a template's beginning only once does."""

import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path

from measure import medians, seconds, show

import wordturn as wt
from wordturn.questions import words_of

MODEL = "openai-community/gpt2"
TEMPLATE = "Here is a common English word {}"
WORDS = 2000
SAMPLED = 16
"""The bare pass is timed on one text in so many, and scaled."""
BATCH_TOKENS = 2048


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", wt.WordturnWarning)
    print(f"GPT-2 on the CPU: its first {WORDS:,} whole words, nothing cached")
    taken = medians(3, {str(layer): partial(_encoding, layer) for layer in (2, 12)})
    show("encoding layer 12, loading aside", f"{taken['12']:.1f} s")
    show("layer 2", f"{taken['2']:.1f} s, {taken['2'] / taken['12']:.2f}× that")

    words = sorted({*wt.load(f"hf:{MODEL}").words, *words_of(wt.load_dataset("google"))})
    bare = SAMPLED * _bare_pass([TEMPLATE.format(word) for word in words[::SAMPLED]])
    source, options = f"hf:{MODEL}::template={TEMPLATE}", {"device": "cpu", "cache": False}
    wt.evaluate(f"hf:{MODEL}", limit=WORDS)  # The scan is compiled here.
    layers = seconds(lambda: wt.layers(source, case="exact", **options).rows)
    show(f"a bare pass over {len(words):,} words after six tokens", f"{bare:.1f} s")
    show(
        "layers, with loading, 13 scans and intervals", f"{layers:.1f} s, {layers / bare:.2f}× that"
    )


def _encoding(layer: int) -> float:
    vectors = wt.load(f"hf:{MODEL}::layer={layer}", limit=WORDS, device="cpu", cache=False)
    return seconds(lambda: vectors.matrix)


def _bare_pass(texts: list[str]) -> float:
    """With no padding, and the model already loaded."""
    import torch
    import transformers

    model, by_length = transformers.AutoModel.from_pretrained(MODEL), defaultdict(list)
    for ids in transformers.AutoTokenizer.from_pretrained(MODEL)(texts)["input_ids"]:
        by_length[len(ids)].append(ids)

    def forward() -> None:
        with torch.inference_mode():
            for length, group in by_length.items():
                for batch in torch.tensor(group).split(BATCH_TOKENS // length):
                    model(batch, output_hidden_states=True, use_cache=False)

    return seconds(forward)
