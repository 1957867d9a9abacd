"""Fitting the reranker of `consensus` and `fill`. `fit.py` says how to run it."""
