"""What all games share: the contract that a game fulfils, and the engine that runs it."""
