"""From a recorded shot to a take that ends as it did. In the goal's frame, in metres and seconds."""
