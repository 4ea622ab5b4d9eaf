"""Characters, whose reactions make conduct matter, and the reference conducts to measure them by.

All are modifiers for both board games. Each decides from events how to treat every other seat, and
`treatment` turns that into vetoes and weights.
"""
