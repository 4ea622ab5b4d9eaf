"""The compiled course of a turn. `behaviours` and `rulers` hold what happens in it."""
