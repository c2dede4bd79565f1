"""Demo scenes, and the mannequin and stage that they share."""
