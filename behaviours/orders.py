"""Routes and responses, which lead an agent about. Meanwhile its own behaviour may only look and catch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..basics.arrays import Bools, Ints
from ..motion.requests.kinds import Stance
from ..motion.requests.knowledge import Things
from ..motion.requests.requests import Stop
from .policy import Group
from .responses import Responses
from .routes import Route, RouteWalking, Waypoints


@dataclass(frozen=True)
class Orders:
    """What the animator's direction tells the agents at one decision."""

    waypoints: Waypoints
    responses: Sequence[tuple[int, str, int]]  # Just set off: each an agent, one of `RESPONSES`, and a stimulus.


class Leading:
    activities = ("on its route", "stuck", *Responses.activities)

    def __init__(self, group: Group, agents: Ints, routes: Sequence[Route], has_place: Bools) -> None:
        """`agents` (A,) are the group's, and `has_place` is as for `Responses`."""
        self._body, self._rows = group.body, {agent: row for row, agent in enumerate(agents.tolist())}
        by_agent = {route.agent: route for route in routes}
        self._route = RouteWalking(group, [by_agent.get(agent) for agent in self._rows])
        self._responses = Responses(group, has_place)
        self.is_led = self._route.is_on_route(0.0)

    def decide(self, now: float, orders: Orders, things: Callable[[], Things]) -> None:
        route, responses = self._route, self._responses
        for agent, response, stimulus in orders.responses:
            if agent in self._rows:
                responses.set_off(now, self._rows[agent], response, stimulus)
        if responses.has_work:
            responses.decide(now, things(), route.is_on_route(now))
        # It leaves its route for a thing that flies, though not for one that it only reaches for in passing.
        body = self._body
        catches = body.is_wary & (body.stance == Stance.ALERT) & ~responses.is_busy
        body.ask(catches & route.is_walking, Stop())
        route.decide(now, ~(responses.is_busy | catches | body.is_directed), orders.waypoints)
        self.is_led = responses.is_busy | route.is_walking

    def doing(self) -> Mapping[str, Bools]:
        """As in a `Report`."""
        route, is_free = self._route, ~self._body.is_directed
        doing = {name: does & is_free for name, does in self._responses.doing().items()}
        return doing | {"stuck": route.is_walking & route.is_stuck, "on its route": route.is_walking}
