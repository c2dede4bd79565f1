"""Proprioception: how an agent keeps its attention and distance factors viable."""
