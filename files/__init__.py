"""The files that we read and write: presets, Q-tables, tracks and tables, and their formats."""
