"""Samples a scene for the simulation."""
