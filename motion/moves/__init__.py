"""What skills are made of: reaches, keyed moves, and the layers that play over them."""
