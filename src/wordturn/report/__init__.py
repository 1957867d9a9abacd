"""Showing results: terminal, JSON, CSV, Markdown, LaTeX, HTML and figures."""
