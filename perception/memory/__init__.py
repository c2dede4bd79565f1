"""What an agent believes and remembers: fusion, beliefs and the cognitive map."""
