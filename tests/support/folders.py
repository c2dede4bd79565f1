"""Which folders of tests need to run on one Blender only."""

WITHOUT_BLENDER = ("behaviours", "files", "football", "motion", "perception", "presentation", "simulation")
