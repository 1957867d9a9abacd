"""What tasks share: their options, the vocabulary, coverage, barring and the scoring engines."""
