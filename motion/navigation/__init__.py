"""Finding a way, and following it on time."""
