"""The scan on this machine's processor, which docs/scan.md explains.

`few` and `scores` are plain NumPy. Importing any other module here imports numba.
"""
