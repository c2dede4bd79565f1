"""What an agent does about its beliefs: small policies that make requests of the one body."""
