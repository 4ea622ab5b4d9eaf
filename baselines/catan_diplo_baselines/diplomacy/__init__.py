"""Bots that play Diplomacy."""
