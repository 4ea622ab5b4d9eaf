"""Training the `search` bots' value networks: the loop, and each game's network and league."""
