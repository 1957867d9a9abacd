"""`consensus` from any number of example pairs, with the chance that each answer is right.

`lessons.py` sums up the examples, `shortlists.py` finds the words that may be answers, `clues.py`
describes each, and `judge.py` weighs the clues. After changing any of these, fit the judge again
with `python -m scripts.consensus.learned.fit`.
"""

from wordturn.methods.consensus.learned.answering import answer, cross_check, least_fitting
from wordturn.methods.consensus.learned.shortlists import Questions

__all__ = ["Questions", "answer", "cross_check", "least_fitting"]
