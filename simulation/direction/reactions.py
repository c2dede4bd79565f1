"""Reactions: the user's own actions, each played once, from an event."""

from dataclasses import dataclass

from ...motion.requests.requests import Clip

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
ANY_STIMULUS = -1


@dataclass(frozen=True)
class Reaction:
    agent: int
    event: str
    stimulus: int
    clip: Clip
