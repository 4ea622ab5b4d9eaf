"""What the `search` bots share: their networks' files, and the games from which those learn."""
