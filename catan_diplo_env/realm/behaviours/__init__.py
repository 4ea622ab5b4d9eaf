"""What agents can sense and do. Their minds say when they do it."""
