"""The same words in another space: centred, standardised, whitened, shortened or rounded."""

from wordturn.spaces.steps import NAMES, Step, is_step, parse_step
from wordturn.spaces.transformed import transformed

__all__ = ["NAMES", "Step", "is_step", "parse_step", "transformed"]
