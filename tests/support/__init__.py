"""Scene builders and measures that several test modules share."""
