"""What is shown of a take: its stored form, its overlays and its explainer."""
