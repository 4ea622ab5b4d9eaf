"""Scripted agents and their evaluation. Nothing here imports torch."""
