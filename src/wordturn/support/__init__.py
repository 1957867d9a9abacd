"""Plumbing that knows nothing of analogies: files, downloads, text, progress."""
