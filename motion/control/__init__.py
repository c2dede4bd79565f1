"""The controls as they play, and which move has each part."""
