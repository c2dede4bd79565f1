"""The world and its clock: the order of a tick, takes, balls, contact, trials and training."""
