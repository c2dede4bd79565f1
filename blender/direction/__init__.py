"""Beats, reactions and voices, as the animator edits them."""
