"""A world's memory: its records, and ways to look things up in them."""
