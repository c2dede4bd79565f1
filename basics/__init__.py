"""What every layer shares: errors, files, geometry, noise and the declaration of settings."""
