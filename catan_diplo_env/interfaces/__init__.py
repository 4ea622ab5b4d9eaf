"""The ways to play a game, each written once for all games."""
