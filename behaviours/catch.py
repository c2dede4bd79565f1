"""Catching: it watches, goes for what comes near, keeps what it catches, and goes back to its place."""

import numpy as np

from ..motion.requests.knowledge import Knowledge
from .policy import Group
from .watch import Watch

_WATCHING, _READY, _REACHING, _HOLDING = range(4)


class Catch:
    activities: tuple[str, ...] = ("watching", "ready", "reaching", "holding")

    def __init__(self, group: Group) -> None:
        self._body, self._watch = group.body, Watch(group)

    def decide(self, now: float, knowledge: Knowledge) -> None:
        body, catch = self._body, self._body.catch
        # A character that the animator moves stays on its path, and catches what it can from there.
        body.try_to_catch(now, body.body.has_arms, knowledge, body.steps & ~body.locomotion.on_path)
        body.locomotion.go_home(~catch.wary | body.home.moving)
        self._watch.turn_to_gaze(~catch.wary, knowledge)
        holding, reaching = body.rig.has_hold, body.reach.hands.any(axis=1)
        body.intent.activity = np.select([holding, reaching, catch.wary], [_HOLDING, _REACHING, _READY], _WATCHING)
