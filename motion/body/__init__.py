"""The one body: its skeleton, its controls, and the solver that poses it."""
