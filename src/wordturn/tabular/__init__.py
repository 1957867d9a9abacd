"""The one reader of tables: vectors, questions, pairs, ratings, dictionaries and word lists.

No row is dropped, no cell is cut and no column is moved unless a message says so. Evidence comes
from the cells' types, the table's shape and the role names in `names`, never from a word's meaning.
"""
