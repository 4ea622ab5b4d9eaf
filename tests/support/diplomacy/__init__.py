"""Diplomacy's scenes, outside references and soak."""
