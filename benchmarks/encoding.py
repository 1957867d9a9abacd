"""What it costs to encode words with GPT-2, at an early layer, at the last, and in a template."""

import warnings
from pathlib import Path

from measure import duration, seconds, sized, table

import wordturn as wt

MODEL = "hf:openai-community/gpt2"
WORDS = sized(1000)
CHOICES = ("layer=2", "layer=12", "layer=12::template=Here is a common English word {}")


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", wt.WordturnWarning)
    _encoding(CHOICES[0], 10)  # PyTorch starts slowly.
    rows = ([f"`::{choice}`", duration(_encoding(choice, WORDS))] for choice in CHOICES)
    table([f"GPT-2's first {WORDS:,} words", "Encoding"], rows)


def _encoding(choice: str, words: int) -> float:
    vectors = wt.load(f"{MODEL}::{choice}", limit=words, device="cpu", cache=False)
    return seconds(lambda: vectors.matrix)
