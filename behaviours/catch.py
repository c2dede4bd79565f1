"""Catching: it watches, goes for what comes near, keeps what it catches, and goes back to its place."""

from ..motion.requests.knowledge import Knowledge
from ..motion.requests.requests import Catch, GoHome
from .policy import Group, Report
from .watch import Watch


class Catcher:
    activities: tuple[str, ...] = ("watching", "ready", "reaching", "holding")

    def __init__(self, group: Group) -> None:
        self._body, self._watch, self._has_route = group.body, Watch(group), group.has_route

    def decide(self, now: float, knowledge: Knowledge) -> None:
        body = self._body
        # A character that the animator moves stays on its path, and catches what it can from there.
        body.ask(body.everyone, Catch(may_step=~body.is_on_path))
        body.ask((~body.is_wary | body.is_home_moving) & ~self._has_route, GoHome())
        self._watch.turn_to_gaze(~body.is_wary, knowledge)

    def report(self) -> Report:
        body = self._body
        doing = {"holding": body.has_hold, "reaching": body.is_reaching, "ready": body.is_wary}
        return Report(doing, committed=body.is_catching)
