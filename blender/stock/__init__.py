"""Ready-made things that users can add: a mannequin, a ground to play on, and real shots staged with them."""
