"""Ready-made football: players, a ground to play on, and real shots staged with them."""
