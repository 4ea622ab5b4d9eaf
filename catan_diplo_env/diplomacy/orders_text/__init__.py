"""Whole orders as text, such as "A MUN - RUH"."""
