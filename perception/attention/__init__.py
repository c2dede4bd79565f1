"""What deserves an agent's attention, and the focus that results."""
