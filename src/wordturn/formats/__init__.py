"""Reading and writing vectors: a module for each format, and one function that tells them apart."""

from wordturn.formats.loading import Loading, VectorsLike, as_vectors

__all__ = ["Loading", "VectorsLike", "as_vectors"]
