"""What an agent knows: senses, fusion, memory, attention, proprioception and prediction."""
