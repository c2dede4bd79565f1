"""Loose props as Blender data: the layer by which we move each, live and as keys."""
