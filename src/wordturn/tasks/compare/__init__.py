"""`compare`: several sets of vectors on what they share, in the table that a paper needs."""
