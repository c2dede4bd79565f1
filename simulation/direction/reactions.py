"""Reactions: what an event sets off. An action of the user's plays once, and a response comes every time."""

from dataclasses import dataclass

from ...motion.clips.clip import Clip

EVENTS = {
    "first seen": "It sees a stimulus for the first time",
    "seen again": "It sees one that it had lost",
    "heard": "It hears one begin to sound",
    "lost": "It loses sight of one",
    "identified": "It has looked long enough to know what one is",
    "committed": "It begins to go for a catch or a save",
    "contact": "One touches it",
    "startled": "A bang or an unseen touch makes it jump",
    "cannot": "A request to its body is refused",
}
ABOUT_NOTHING = "cannot"  # The one event that has no stimulus.
PLAY = "play"  # What a reaction does that has no response.
ANY_STIMULUS = -1


@dataclass(frozen=True)
class Reaction:
    agent: int
    event: str
    stimulus: int
    clip: Clip | None
    response: str = ""  # One of `RESPONSES`, in place of a clip.
