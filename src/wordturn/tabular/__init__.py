"""The one reader of tables: questions, pairs, ratings, choices, dictionaries, word lists, sheets.

`records` splits text into records, and `workbooks` does the same for Excel. `headers` and `schema`
find what stands above the data and what each column holds, and `reader` puts these together.
Tables of vectors share the schema, but are streamed by `formats/text.py`.

No row is dropped, no cell is cut and no column is moved unless a message says so. Evidence comes
from the cells' types, the table's shape and the role names in `headers`, never from a word's
meaning.
"""
