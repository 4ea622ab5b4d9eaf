"""The saved games of the `diplomacy` package, read and written."""
