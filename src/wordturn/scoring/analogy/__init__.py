"""Scoring methods on datasets of analogies.

The data goes one way, and `evaluation` leads it. A `plan` and a `lookup` give `queries`, which
`batches` sends to the scan; a method that brings a reranker is asked through that instead. Then
come `verdicts`, `mistakes` and `summary`.
"""
