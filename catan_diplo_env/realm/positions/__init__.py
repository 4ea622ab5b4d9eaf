"""Positions: a game's state to and from JSON data."""
