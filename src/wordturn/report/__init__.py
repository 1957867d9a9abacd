"""Showing a result as text, JSON, CSV, Markdown, LaTeX, HTML or a figure. It knows no task."""
