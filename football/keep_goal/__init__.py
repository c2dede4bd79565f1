"""Keeping goal: reading a shot, guessing, and what to do between shots."""
