"""Shows the flown balls of a take, live and as keys."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...basics.geometry import from_quaternion, to_quaternion, unit
from ...simulation.physics.trail import Trail
from ...simulation.take.take import Take
from ..data import keys, stamps
from ..data.clock import SceneClock
from ..data.games import game
from ..data.members import stimuli_in, takes_over
from ..data.spans import Span
from ..data.transaction import Transaction
from ..data.units import metres_per_unit
from . import flights
from .balls import ball_box
from .carriers import ENABLED, TAKEN, is_generated
from .flight_curves import Flight, part_curves, whole_curves
from .layers import flown_balls, give_layer_away, lay_layers, own_physics
from .sharing import carrier_of, keep_scenes_apart

# A ball that is put back gets two keys this many frames apart. Blender merges keys that are within 0.01.
_CUT = 0.02


class BallDriver:
    def __init__(self, scene: Scene, stimuli: Sequence[Object]) -> None:
        self._scene, self._unit = scene, metres_per_unit(scene)
        self._balls = flown_balls(scene, stimuli)
        self._rows = [stimuli.index(ball) for ball in self._balls]
        self._carriers = lay_layers(scene, self._balls)
        game().follow_carriers(scene, self._carriers)
        keep_scenes_apart()
        self._offsets: list[Floats] = []
        self._take: Take | None = None
        self._earlier: list[Any] = []
        self._cuts: dict[int, dict[float, float]] = {}
        self.driven = {ball.session_uid for ball in self._balls}
        self._captured_to = scene.frame_start - 1

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Within this, the balls play only their own animation."""
        scene, simulated = self._scene, list(filter(_is_simulated, self._balls))
        with ExitStack() as undo:
            self._enable(0.0)
            undo.callback(self._enable, 1.0)
            for ball in simulated:
                undo.enter_context(own_physics(ball, self._carriers[self._balls.index(ball)]))
            # We have moved these rigid bodies, so Blender's simulation must start again to get back to its own state.
            for frame in range(scene.frame_start, self._captured_to + 1) if simulated else ():
                scene.frame_set(frame)
            try:
                yield
            finally:
                self._captured_to = scene.frame_current

    def measure(self) -> None:
        """Note where each ball's centre is from its origin. Call it on the take's first frame."""
        self._offsets = [ball_box(self._scene, ball)[0] for ball in self._balls]

    def set_aside(self, changes: Transaction) -> None:
        """Silence an earlier bake, so that the balls follow `show`."""
        self._earlier = [flights.set_aside(*pair, changes) for pair in zip(self._carriers, self._balls, strict=True)]

    def show(self, take: Take, time: float) -> None:
        """A baked ball's keys override this."""
        self._take = take
        for index, carrier in enumerate(self._carriers):
            placed = self._placed(take, index, time)
            carrier[TAKEN] = float(placed is not None)
            if placed is not None:
                carrier.location, carrier.rotation_quaternion, carrier.scale = placed
            carrier.update_tag()

    def hide_cuts(self, take: Take, layer: Any) -> None:
        """For the next `write`: show each ball's cuts where the camera misses them. It changes the frame."""
        self._cuts = {
            index: game().moved_cuts(self._scene, layer, take, ball, row)
            for index, (ball, row) in enumerate(zip(self._balls, self._rows, strict=True))
        }

    def write(self, span: Span, agents: Sequence[Object], bake: str, changes: Transaction) -> None:
        """Key the take that was last shown, in place of the bake that was `set_aside`."""
        take = self._take
        assert take is not None
        contacts = [event for event in take.events if event.kind == "contact"]
        for index, (carrier, earlier) in enumerate(zip(self._carriers, self._earlier, strict=True)):
            flight = self._flight(take, index, span.whole)
            if earlier and not span.is_whole:
                action = keys.copy_of(earlier, keys.first_slot(earlier), carrier.name, changes)
            else:
                action = keys.new_action(carrier.name, changes)
                keys.add_slot(action, carrier)
            curves = whole_curves(flight) if span.is_whole else part_curves(flight, span, earlier)
            keys.add_curves(action, keys.first_slot(action), curves)
            flights.note_touches(action, {agents[one.agent] for one in contacts if one.stimulus == self._rows[index]})
            flights.put_on(carrier, self._balls[index], action, bake, changes)
        game().note_bake(self._scene, take, span, changes)
        changes.on_success(keep_scenes_apart)

    def _enable(self, value: float) -> None:
        for carrier in self._carriers:
            carrier[ENABLED] = value
            carrier.update_tag()

    def _trail(self, take: Take, index: int) -> Trail:
        props = take.simulation.world.props
        assert props is not None and props.trails is not None
        return props.trails.of(self._rows[index])

    def _placed(self, take: Take, index: int, time: float) -> tuple[Floats, Floats, Floats] | None:
        """The carrier's location, quaternion and scale, or None while it follows its own animation."""
        trail, row = self._trail(take, index), self._rows[index]
        if found := trail.at(time):
            centre, rotation = found[0], from_quaternion(found[1])
        elif time > 0 and _is_simulated(self._balls[index]):
            # Blender cannot go back in a simulation that we have disturbed, so we replay its first part too.
            own = take.samples(time)
            centre, rotation = own.position[0, row], unit(own.axes[0, row].T).T
        else:
            return None
        scale = game().carrier_scale(self._scene, take, row, time, centre)
        return (centre - rotation @ self._offsets[index]) / self._unit, to_quaternion(rotation), scale

    def _flight(self, take: Take, index: int, whole: range) -> Flight:
        trail, clock = self._trail(take, index), SceneClock.of(self._scene)
        cuts, impacts = (
            [clock.key_at(time) for time in times] for times in (trail.cuts, trail.times[:1] + trail.impacts)
        )
        moved = self._cuts.get(index, {})
        cuts = [moved.get(cut, cut) for cut in cuts]
        corners = np.array([*cuts, *(cut - _CUT for cut in cuts), *impacts])
        frames = [clock.key_of(frame) for frame in whole]
        for corner in corners[corners < frames[-1]]:
            if not any(math.isclose(corner, frame, abs_tol=0.6 * _CUT) for frame in frames):
                frames.append(corner)
        frames.sort()
        sources = np.array(frames, float)
        for taken, shown in moved.items():
            between = (np.array(frames) > min(taken, shown) - _CUT / 2) & (
                np.array(frames) < max(taken, shown) - _CUT / 2
            )
            sources[between] = taken if shown < taken else taken - _CUT
        placed = [self._placed(take, index, max(clock.time_of_key(frame), 0)) for frame in sources.tolist()]
        poses = np.array([np.concatenate(pose) if pose else np.zeros(10) for pose in placed])
        keyed = np.array(frames)
        return Flight((keyed / clock.stretch).round(6), keyed, np.array(list(map(bool, placed)), float), poses)


def go_live(scene: Scene) -> None:
    """Remove the balls' bakes."""
    for ball in stimuli_in(scene):
        if carrier := carrier_of(scene, ball):
            flights.remove(carrier, ball)
            carrier[TAKEN], carrier.scale = 0.0, (1, 1, 1)
    keep_scenes_apart()
    game().recall_bake(scene)


def hand_over(scene: Scene, bake: str, agent: Object | None) -> None:
    """Make that bake's flights the balls' own animation: all, or those that `agent` touches."""
    for ball in stimuli_in(scene):
        flight = (carrier := carrier_of(scene, ball)) and flights.flight_of(carrier)
        if flight and stamps.bake_of(flight) == bake and (agent is None or flights.may_be_touched_by(flight, agent)):
            give_layer_away(ball, carrier)


def bring_back(scene: Scene, bakes: set[str], replaced: set[str], bake: str, changes: Transaction) -> None:
    """Give each ball a copy of the flight that was kept from one of `bakes`, and take off those of the `replaced`."""
    kept = {ball: flights.kept_flight(ball, bakes) for ball in stimuli_in(scene)}
    flown = flown_balls(scene, list(kept))
    balls = [ball for ball, flight in kept.items() if flight or ball in flown]
    for ball, carrier in zip(balls, lay_layers(scene, balls), strict=True):
        playing = flights.flight_of(carrier)
        if kept[ball] or (playing and stamps.bake_of(playing) in replaced):
            flights.set_aside(carrier, ball, changes)
            carrier[TAKEN], carrier.scale = 0.0, (1, 1, 1)
        if kept[ball]:
            flight = keys.copy_of(kept[ball], keys.first_slot(kept[ball]), carrier.name, changes)
            flights.put_on(carrier, ball, flight, bake, changes)
    changes.on_success(game().recall_bake, scene)
    changes.on_success(keep_scenes_apart)


def release(scene: Scene) -> None:
    """Take our layer off every ball."""
    if any(map(is_generated, scene.objects)):
        lay_layers(scene, [])
        game().follow_carriers(scene, [])
        keep_scenes_apart()
    game().recall_bake(scene)


def _is_simulated(ball: Any) -> bool:
    return ball.rigid_body is not None and ball.rigid_body.type == "ACTIVE" and takes_over(ball)
