"""Live playback: the handlers and the timer that keep a session up to date, and show it."""
