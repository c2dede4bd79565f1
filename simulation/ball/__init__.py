"""Balls that the simulation flies itself: shots, bounces, catches and parries."""
