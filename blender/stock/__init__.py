"""Ready-made things that users can add: a mannequin, and a stage for it."""
