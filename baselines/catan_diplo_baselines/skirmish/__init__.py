"""Bots for Skirmish."""
