"""All that touches Blender data."""
