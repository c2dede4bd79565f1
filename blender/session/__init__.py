"""A scene's takes: the present one while Blender runs, and those that its bakes store."""
