"""The files that we read and write: Q-tables, tracks and tables, and their formats."""
