"""What a presenter would say of a take, and the cut that shows it. Nothing here needs Blender."""
