"""The standard map."""
