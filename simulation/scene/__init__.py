"""The scene as it would play with no agent acting in it, sample by sample."""
