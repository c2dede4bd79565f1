"""Seeded trials: many kicks at once, each through the same senses, motion and contact as a scene."""
