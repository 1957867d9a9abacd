"""Scoring methods on datasets of analogies.

The data goes one way. A `plan` and a `lookup` give `queries`, which `batches` sends to the scan.
Then come `verdicts`, `mistakes` and `summary`.
"""
