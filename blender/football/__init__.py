"""Goals, shots and kickers as Blender data. General code knows them only through `game`."""
