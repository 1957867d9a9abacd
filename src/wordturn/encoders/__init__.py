"""Vectors for words that have no row: from tokens, character n-grams, phrases or an encoder."""

from wordturn.encoders.composing import are_composed, for_pairs, only_words, with_words
from wordturn.vectors import Composer, composable

__all__ = ["Composer", "are_composed", "composable", "for_pairs", "only_words", "with_words"]
