"""What the interfaces share: building an engine, and stepping one game or many."""
