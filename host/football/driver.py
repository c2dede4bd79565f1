"""Shows the flown balls of a take, live and as keys."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...basics.arrays import Floats
from ...basics.geometry import from_quaternion, to_quaternion, unit
from ...simulation.take.take import Take
from ...simulation.world.trail import Trail
from ..data import keys
from ..data.members import is_agent, stimuli_in
from ..data.units import frames_per_second, metres_per_unit
from .balls import ENABLED, TAKEN, ball_box, carrier_of, is_generated, lay_layers, own_physics, set_keys
from .pitch import takes_over
from .properties import played_shots, shots_in
from .results import results_of

# A ball that is put back gets two keys this many frames apart. Blender merges keys that are within 0.01.
_CUT = 0.02
_TAKEN_PATH = f'["{TAKEN}"]'


class BallDriver:
    def __init__(self, scene: Scene, stimuli: Sequence[Object]) -> None:
        self._scene, self._unit = scene, metres_per_unit(scene)
        self._balls = flown_balls(scene, stimuli)
        self._rows = [stimuli.index(ball) for ball in self._balls]
        self._carriers = lay_layers(scene, self._balls)
        self._offsets: dict[int, Floats] = {}
        self._take: Take | None = None
        self._frames: list[int] = []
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
                undo.enter_context(own_physics(ball))
            # We have moved these rigid bodies, so Blender's simulation must start again to get back to its own state.
            for frame in range(scene.frame_start, self._captured_to + 1) if simulated else ():
                scene.frame_set(frame)
            try:
                yield
            finally:
                self._captured_to = scene.frame_current

    @contextmanager
    def live(self) -> Iterator[None]:
        """Within this, an earlier bake is silent."""
        self._frames = []
        with ExitStack() as undo:
            for curve in (curve for carrier in self._carriers for curve in _flight_curves(carrier)):
                undo.callback(setattr, curve, "mute", curve.mute)
                curve.mute = True
            yield

    def show(self, take: Take, time: float) -> None:
        """A baked ball's keys override this."""
        self._take = take
        for index, carrier in enumerate(self._carriers):
            placed = self._placed(take, index, time)
            carrier[TAKEN] = float(placed is not None)
            if placed is not None:
                carrier.location, carrier.rotation_quaternion = placed
            carrier.update_tag()

    def sample(self, frame: int, depsgraph: Depsgraph) -> None:
        self._frames.append(frame)

    def commit(self) -> None:
        """Key the sampled frames, and between them each bounce and cut."""
        take = self._take
        if take is None:
            return
        for index, carrier in enumerate(self._carriers):
            set_keys(carrier, self._curves(take, index))
        _note_results(self._scene, {result.shot: str(result) for result in results_of(self._scene, take)})

    def _enable(self, value: float) -> None:
        for carrier in self._carriers:
            carrier[ENABLED] = value
            carrier.update_tag()

    def _trail(self, take: Take, index: int) -> Trail:
        props = take.simulation.world.props
        assert props is not None and props.trails is not None
        return props.trails.of(self._rows[index])

    def _placed(self, take: Take, index: int, time: float) -> tuple[Floats, Floats] | None:
        """The object's location and quaternion, or None while it follows its own animation."""
        trail, row = self._trail(take, index), self._rows[index]
        if found := trail.at(time):
            centre, rotation = found[0], from_quaternion(found[1])
        elif time > 0 and _is_simulated(self._balls[index]):
            # Blender cannot go back in a simulation that we have disturbed, so we replay its first part too.
            own = take.samples(time)
            centre, rotation = own.position[0, row], unit(own.axes[0, row].T).T
        else:
            return None
        if index not in self._offsets:
            self._offsets[index] = ball_box(self._scene, self._balls[index])[0]
        return (centre - rotation @ self._offsets[index]) / self._unit, to_quaternion(rotation)

    def _curves(self, take: Take, index: int) -> list[keys.Curve]:
        trail, fps, start = self._trail(take, index), frames_per_second(self._scene), self._scene.frame_start
        cuts = start + np.array(trail.cuts) * fps
        corners = np.concatenate([cuts, cuts - _CUT, start + np.array(trail.times[:1] + trail.impacts) * fps])
        frames = [float(frame) for frame in self._frames]
        for corner in corners[corners < self._frames[-1]]:
            if not any(math.isclose(corner, frame, abs_tol=0.6 * _CUT) for frame in frames):
                frames.append(corner)
        poses = {frame: pose for frame in sorted(frames) if (pose := self._placed(take, index, (frame - start) / fps))}
        if not poses:
            return [keys.Curve(_TAKEN_PATH, 0, np.array([start]), np.zeros(1), "CONSTANT")]
        keyed = np.array(list(poses))
        location, turn = (np.array(column) for column in zip(*poses.values(), strict=True))
        turn[1:] *= np.cumprod(np.where(np.einsum("ij,ij->i", turn[1:], turn[:-1]) < 0, -1, 1))[:, None]
        return [
            keys.Curve(_TAKEN_PATH, 0, keyed[0] - np.array([1, 0]), np.array([keyed[0] == start, 1]), "CONSTANT"),
            *_moving_curves("location", keyed, location),
            *_moving_curves("rotation_quaternion", keyed, turn),
        ]


def flown_balls(scene: Scene, stimuli: Sequence[Object]) -> list[Object]:
    kicked = {shot.ava_shot.ball for shot in played_shots(scene)}
    return [obj for obj in stimuli if takes_over(obj) or (obj in kicked and not is_agent(obj))]


def go_live(scene: Scene) -> None:
    """Remove the balls' bakes."""
    for ball in flown_balls(scene, stimuli_in(scene)):
        if carrier := carrier_of(ball):
            set_keys(carrier, [])
            carrier[TAKEN] = 0.0
    _note_results(scene, {})


def release(scene: Scene) -> None:
    """Take our layer off every ball."""
    if any(map(is_generated, scene.objects)):
        lay_layers(scene, [])
    _note_results(scene, {})


def _is_simulated(ball: Any) -> bool:
    return ball.rigid_body is not None and ball.rigid_body.type == "ACTIVE" and takes_over(ball)


def _note_results(scene: Scene, results: dict[Any, str]) -> None:
    for shot in shots_in(scene):
        if not shot.library and shot.ava_shot.baked_result != results.get(shot, ""):
            shot.ava_shot.baked_result = results.get(shot, "")


def _flight_curves(carrier: Any) -> list[Any]:
    action = carrier.animation_data and carrier.animation_data.action
    return keys.curves_of(action) if action else []


def _moving_curves(path: str, frames: Floats, values: Floats) -> list[keys.Curve]:
    """A curve for each column of `values`, with no keys inside a stretch of rest."""
    moves = (np.abs(np.diff(values, axis=0)) > 1e-9).any(axis=1)
    needed = np.append(True, moves) | np.append(moves, False)
    return [
        keys.Curve(path, axis, frames[needed], column[needed], group="Flight") for axis, column in enumerate(values.T)
    ]
