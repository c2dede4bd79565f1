"""The truth: props, contact and the ground."""
