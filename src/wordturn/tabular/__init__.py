"""The one reader of tables: vectors, questions, pairs, ratings, dictionaries and word lists.

`table.survey` looks at a file's first rows once. It finds the separator (`cells`), the rows above
the data (`headings`) and the kind of each column. `vectors`, `words` and `word_lists` then pick
the columns that they need. What stays unclear, the user settles with `hints`.
"""

from wordturn.tabular.word_lists import read_words

__all__ = ["read_words"]
