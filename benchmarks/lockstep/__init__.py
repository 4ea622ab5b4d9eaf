"""Our engine and fastcatan's, playing one game together. `bridge.py` is the command."""
