"""Fitting and studying the network of the method `consensus`. See docs/findings/consensus.md."""
