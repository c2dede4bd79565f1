"""The world and its clock: the order of a tick, and its recording."""
