"""Props and contact: how things fly, bounce, are held and touch bodies."""
