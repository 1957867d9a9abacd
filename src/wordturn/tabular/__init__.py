"""The one reader of tables: vectors, questions, pairs, ratings, dictionaries and word lists."""

from wordturn.tabular.word_lists import read_words

__all__ = ["read_words"]
