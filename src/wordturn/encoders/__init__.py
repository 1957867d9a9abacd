"""Vectors for words that have no row: from tokens, character n-grams, phrases or an encoder."""

from wordturn.encoders.composing import composed_words, with_words
from wordturn.vectors import Composer, composable

__all__ = ["Composer", "composable", "composed_words", "with_words"]
