"""Where in a bake to show a ball's jump to its next start: out of hand, and out of the camera's view.

The take does not depend on the camera. Only the ball's keys do, on frames when nobody has it.
"""

import math
from typing import Any

import numpy as np
from bpy.types import Object, Scene
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from ...basics.arrays import Floats
from ...basics.geometry import length
from ...football.match import Match
from ...football.pitch import Pitch
from ...motion.body.skeleton import HANDS
from ...simulation.physics.trail import Trail
from ...simulation.take.take import Take
from ..capture.timeline import step_to
from ..data import notices
from ..data.clock import SceneClock
from ..data.units import metres_per_unit

# A shot is seen to be over before its ball jumps, and the next is in place before its kick.
_AFTER_SHOT_SECONDS = 0.3
_BEFORE_KICK_SECONDS = 0.3
# From a wrist.
_IN_HAND_METRES = 0.4
_OFF_SCREEN_MARGIN_SHARE = 0.04
_JUST_BEFORE_SECONDS = 1e-3
_AT_REST_METRES_PER_FRAME = 0.01


def hidden_cuts(scene: Scene, layer: Any, take: Take, ball: Object, stimulus: int) -> dict[float, float]:
    """From the key frame of each cut in the take to a better one. It tells of those that have none."""
    pitch, match, props = take.setup.pitch, take.simulation.world.game, take.simulation.world.props
    if not (isinstance(pitch, Pitch) and isinstance(match, Match) and props and props.trails):
        return {}
    trail, clock, shots, moved = props.trails.of(stimulus), SceneClock.of(scene), pitch.shots, {}
    for cut in (cut for cut in trail.cuts if clock.frame_at(cut) <= scene.frame_end):
        shot = np.where(
            (shots.stimulus == stimulus) & (shots.time >= cut - _JUST_BEFORE_SECONDS), shots.time, np.inf
        ).argmin()
        over = match.referee.results.settled_at[shots.previous()[shot]] + _AFTER_SHOT_SECONDS
        keys = _free_keys(take, trail, clock, cut, over, shots.time[shot] - _BEFORE_KICK_SECONDS)
        ends = (
            (key, (_centre(trail, min(clock.time_of_key(key), cut - _JUST_BEFORE_SECONDS)), shots.start[shot]))
            for key in keys
        )
        if (key := next((key for key, places in ends if _is_unseen(scene, layer, key, places)), None)) is None:
            how = "in view of the camera" if keys else "while it is still in play"
            notices.tell(
                f"'{ball.name}' jumps to its next start on frame {math.ceil(clock.frame_at(cut))}, {how}. "
                "Leave more time between the shots, cut the camera away, or use another ball."
            )
        elif key != math.ceil(clock.key_at(cut)):
            moved[clock.key_at(cut)] = float(key)
    return moved


def _free_keys(take: Take, trail: Trail, clock: SceneClock, cut: float, first: float, last: float) -> list[int]:
    """Those on which it could jump, nearest to the `cut` first. Only a ball that lies still can be left for longer."""

    def is_in_hand(time: float) -> bool:
        return bool(length(take.pose_at(time).position[:, HANDS] - _centre(trail, time)).min() < _IN_HAND_METRES)

    if is_in_hand(cut - _JUST_BEFORE_SECONDS):
        return []
    keys = [usual := math.ceil(clock.key_at(cut))]
    while (time := clock.time_of_key(keys[-1] - 1)) > first and not is_in_hand(time):
        keys.append(keys[-1] - 1)
    if (
        length(_centre(trail, cut - _JUST_BEFORE_SECONDS) - _centre(trail, cut - 1 / clock.fps))
        < _AT_REST_METRES_PER_FRAME
    ):
        keys += range(usual + 1, math.floor(clock.key_at(last)))
    return sorted(keys, key=lambda key: abs(key - usual))


def _centre(trail: Trail, time: float) -> Floats:
    found = trail.at(time)
    assert found
    return found[0]


def _is_unseen(scene: Scene, layer: Any, key: int, places: tuple[Floats, Floats]) -> bool:
    """Whether it may leave the first of those places after the frame before `key`, and be at the second on it."""
    if scene.camera is None:
        return True
    cameras, seen = [], []
    for frame, place in zip((key - 1, key), places, strict=True):
        depsgraph, _ = step_to(scene, layer, frame)
        point = Vector((place / metres_per_unit(scene)).tolist())
        x, y, depth = world_to_camera_view(scene, scene.camera.evaluated_get(depsgraph), point).to_tuple()
        cameras.append(scene.camera)
        seen.append(depth > 0 and max(abs(x - 0.5), abs(y - 0.5)) < 0.5 + _OFF_SCREEN_MARGIN_SHARE)
    return cameras[0] != cameras[1] or not any(seen)
