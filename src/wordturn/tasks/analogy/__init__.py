"""`evaluate` and `compare`: scoring methods and vectors on datasets of analogies.

The data goes one way: `lookup`, `queries`, one scan, `scoring`, `summary`, then `tables` or `html`.
"""
