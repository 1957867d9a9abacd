"""The public functions. They take what users have, and return reports."""
