"""Where worlds come from: two CSV files, or the generator."""
