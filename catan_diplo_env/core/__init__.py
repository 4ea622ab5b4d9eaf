"""What all games share: the contract that a game fulfils, and the loops that run it."""
