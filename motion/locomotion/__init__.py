"""Standing, stepping, walking and running along a trajectory."""
