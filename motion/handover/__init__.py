"""Handing parts of a body over between the user's animation, played actions and its own moves."""
