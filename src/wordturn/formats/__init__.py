"""Reading and writing vectors: a module for each format, and one `load` that tells them apart."""

from wordturn.formats.loading import VectorsLike, as_vectors, load

__all__ = ["VectorsLike", "as_vectors", "load"]
