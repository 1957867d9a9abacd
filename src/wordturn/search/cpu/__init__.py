"""The scan on this machine's processor, which docs/internals/scan.md explains.

`few`, `layout` and `scores` are plain NumPy. The other modules import numba.
"""
