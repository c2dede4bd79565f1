"""Key poses and curves, as named data for an adult who acts to the right."""
