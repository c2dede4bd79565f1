"""Giving a shot its kicker, and timing it to a kick that the user has animated."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ...basics.geometry import UP, length, rotate, unit
from ...motion.body.skeleton import FEET
from .. import rig
from ..agents import add_stimuli, check_editable, make_agents, switch_overlays_off
from ..capture.characters import character_fit
from ..capture.timeline import frame_kept, step_to
from ..data.clock import SceneClock
from ..data.members import is_agent, traits_of_agent
from ..data.units import metres_per_unit
from ..data.visibility import layer_with
from ..props.balls import ball_box
from ..rig.joints import joints_of
from ..session.states import session_of
from .kickers import kicker_of
from .objects import metres_of, put_at

_RUN_UP_SECONDS = 1.5
_JOGGING_SPEED = 2.5
# Both are for an adult.
_LEAST_KICKING_FOOT_SPEED = 4.0
_HIGHEST_KICKING_FOOT_METRES = 1.1


def check_kicker(scene: Scene, kicker: Any) -> None:
    if not isinstance(kicker, Object) or kicker.type != "ARMATURE":
        raise AvaError(f"{getattr(kicker, 'name', kicker)!r} cannot kick. Choose a character's armature.")
    check_editable(scene, [kicker], "a kicker")
    if is_agent(kicker) and traits_of_agent(kicker).keeps_goal:
        raise AvaError(f"'{kicker.name}' keeps goal, so it cannot also kick. Choose another character.")
    if not rig.detect(kicker).has_legs:
        raise AvaError(f"'{kicker.name}' cannot kick: no pair of human legs was found. Name them in the Rig panel.")


def set_kicker(scene: Scene, shot: Any, kicker: Object) -> None:
    """It becomes an agent, so that it can run up, and a stimulus, so that the keeper can see that."""
    if not is_agent(kicker):
        make_agents(scene, [kicker])
        switch_overlays_off(kicker)
    add_stimuli(scene, [kicker])
    shot.ava_shot.kicker = kicker


def time_to_run_up(scene: Scene, kicker: Object, start: Sequence[float]) -> float:
    way = np.array(start) * metres_per_unit(scene) - metres_of(scene, kicker)
    return _RUN_UP_SECONDS + float(length(way[:2])) / _JOGGING_SPEED


def sync_to_clip(scene: Scene, shot: Any) -> str:
    """The kick is where a foot of the kicker's own animation is at its fastest."""
    kicker, settings, scale = kicker_of(scene, shot), shot.ava_shot, metres_per_unit(scene)
    check_editable(scene, [shot], "a shot")
    if not (kicker and settings.ball):
        raise AvaError(f"'{shot.name}' needs a ball and a kicker. Choose the character that has the clip.")
    fit, clock = character_fit(kicker, scale), SceneClock.of(scene)
    if fit is None or not fit.rig_map.has_legs:
        raise AvaError(f"'{kicker.name}' cannot kick: no pair of human legs was found. Choose a humanoid.")
    keys, layer, toes = (
        range(round(clock.first_key), round(clock.key_of(scene.frame_end)) + 1),
        layer_with(scene, [kicker]),
        [],
    )
    rigs = session_of(scene).rigs if is_agent(kicker) else None
    with frame_kept(scene), rigs.suspended() if rigs else nullcontext():
        for key in keys:
            pose = joints_of(kicker.evaluated_get(step_to(scene, layer, key)[0]), fit, scale)
            toes.append(pose.position[0, FEET] + rotate(pose.rotation[0, FEET], fit.body.toe[0] * [0.75, 0.75, 0.5]))
    path, size = np.array(toes), float(fit.body.size[0])
    # Each frame's step is the one that led to it.
    velocity = np.diff(path, axis=0, prepend=path[:1]) * (1 - UP) * clock.fps
    speed = length(velocity) * (path[..., 2] - path[..., 2].min() < _HIGHEST_KICKING_FOOT_METRES * size)
    best = np.unravel_index(speed.argmax(), speed.shape)
    if speed[best] < _LEAST_KICKING_FOOT_SPEED * np.sqrt(size):
        raise AvaError(f"No kick was found in the animation of '{kicker.name}'. Put its clip within the frame range.")
    radius = ball_box(scene, settings.ball)[1]
    start = path[best] + unit(velocity[best]) * radius
    start[2] = max(start[2] - radius, metres_of(scene, shot)[2])
    add_stimuli(scene, [kicker])
    settings.kick, settings.frame = "own_clip", keys[best[0]]
    put_at(scene, shot, start)
    return f"'{shot.name}' is now struck on frame {settings.frame}"
