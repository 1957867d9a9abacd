"""Word similarity: the cosines of rated pairs, and how well they follow the ratings."""
