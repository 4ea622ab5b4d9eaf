"""What a game draws and says for a person, in terms that all games share."""
