"""Who strikes each shot, as a take needs it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Scene

from ...football.kickers import kick_beats
from ...football.pitch import Pitch
from ...motion.requests.kinds import Technique
from ...simulation.direction.beats import Beat
from ..data.members import stored
from .properties import played_shots

_SIDES = {"right": 1.0, "left": -1.0, "own_clip": 0.0}


def kicker_of(scene: Scene, shot: Any) -> Any:
    """None also for one that has been deleted, which lingers for as long as the shot points at it."""
    kicker = shot.ava_shot.kicker
    return kicker if kicker and scene in kicker.users_scene else None


def note_kickers(scene: Scene, agents: Sequence[Any]) -> None:
    """Mark the agents whose whole bodies a shot needs, which decides how their rigs are driven."""
    kickers = {shot.ava_shot.kicker for shot in played_shots(scene) if _SIDES[shot.ava_shot.kick]}
    kickers |= {shot.ava_shot.blocker for shot in played_shots(scene)}
    for agent in agents:
        direction = stored(agent, "ava_direction")
        if bool(direction and direction.kicks) != (agent in kickers):
            agent.ava_direction.kicks = agent in kickers


def kicks_of(scene: Scene, pitch: Pitch) -> tuple[Beat, ...]:
    shots = [shot.ava_shot for shot in played_shots(scene)]
    techniques = np.array([Technique[shot.technique.upper()] for shot in shots], int)
    return kick_beats(pitch.shots, np.array([_SIDES[shot.kick] for shot in shots]), techniques)
