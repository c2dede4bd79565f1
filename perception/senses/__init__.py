"""Sight, hearing and touch: the only code that reads the truth. Each turns it into delayed, noisy percepts."""
