"""A scorecard as words, tables and plots."""
