"""Confidence intervals, tests and ratings."""
