"""Training on a GPU, and in several processes."""
