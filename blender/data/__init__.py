"""What we store in a Blender file, and how it is read and written."""
