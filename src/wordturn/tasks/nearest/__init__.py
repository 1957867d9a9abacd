"""`nearest`: the words nearest to a word, a sum of words or a vector."""
