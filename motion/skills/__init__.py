"""What a body can do. A skill claims parts of the body, and writes nothing but controls."""
