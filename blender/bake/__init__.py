"""Writes a take down as plain keys."""
