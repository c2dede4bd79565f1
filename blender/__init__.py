"""All that touches Blender data."""

# Outside Blender, importing bpy is what makes bmesh and mathutils exist.
import bpy  # noqa: F401
