"""Goals, shots, the referee, the search for an outcome, and trials."""
