"""A goalkeeper's clips, keyed on a copy of a character and written to a file."""
