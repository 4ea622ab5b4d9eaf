"""Bots that play Catan."""
