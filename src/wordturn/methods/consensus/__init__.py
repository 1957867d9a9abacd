"""`consensus`: a scan shortlists likely words, and a small network puts them in order.

`survey.py` sums up the examples, `shortlists.py` finds the words, `features.py` describes each one,
and `network.py` turns the descriptions into probabilities. After changing any of them, fit the
network again with `python -m scripts.consensus.fit`.
"""

from wordturn.methods.consensus.shortlists import rerank

__all__ = ["rerank"]
