"""What a stored take keeps of football, and how an explainer tells it."""
