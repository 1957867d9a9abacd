"""The scan on this machine's processor. Importing `tiles` or `kernel` imports numba."""
