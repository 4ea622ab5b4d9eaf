"""Training, checkpoints and the `catan-diplo` command."""
