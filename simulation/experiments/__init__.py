"""Experiments outside a scene: training, and prediction along recorded tracks."""
