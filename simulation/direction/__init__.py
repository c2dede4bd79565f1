"""The animator's direction: beats and reactions. Unlike a behaviour, it may read the truth and know the future."""
