"""Finds the parts of a skeleton by its shape, with names as hints. Nothing here touches Blender."""
