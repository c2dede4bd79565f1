"""A finished take as plain arrays, which a file can keep and overlays and explainers can read."""
