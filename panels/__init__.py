"""The AVA sidebar. Layout only."""
