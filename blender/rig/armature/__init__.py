"""An armature as plain data: its bones, constraints, weights and animation, and the part that each bone plays."""
