"""What an agent does about its beliefs: gaze, reach, steps and saves."""
