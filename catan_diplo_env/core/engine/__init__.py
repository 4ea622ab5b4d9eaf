"""The compiled game loop that runs any game, and the Python that drives it."""
