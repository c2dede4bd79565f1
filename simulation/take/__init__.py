"""The recording of a simulation: poses, records of the mind, and events."""
