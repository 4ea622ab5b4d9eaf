"""The base game of Catan, for two to four players."""
