"""Scoring vectors on analogies and on SemEval, with uncertainty."""
