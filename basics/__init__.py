"""What every layer shares: errors, geometry, noise and the declaration of settings."""
