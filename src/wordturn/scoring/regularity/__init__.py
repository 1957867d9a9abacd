"""How consistent the relation of each category is, with no analogy test."""
