"""Fitting and validating the judge, with which `consensus` learns from any number of examples."""
