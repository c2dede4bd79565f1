"""A scene's take while Blender runs, and the handlers that keep it up to date."""
