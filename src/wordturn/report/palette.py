"""Colours for series. The first are Okabe and Ito's, darkened where they must carry text."""

COLOURS = ("#0072b2", "#d55e00", "#008a65", "#b0568a", "#9a7400", "#3a9ad0", "#6b4fbb", "#555555")
