"""Catan's scenes, reference rules and soak."""
