"""A ball that the user has animated, taken as a shot so that the referee can judge it."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Floats, concatenate
from ..basics.geometry import length
from .keep_goal.briefing import OPEN_PLAY, Cues
from .launch import Kicks, Launch
from .pitch import Pitch
from .shots import Shots

_LEAST_STRUCK_SPEED = 1.0
_NEAR_GOAL_METRES = 8.0


def with_scripted_shot(pitch: Pitch, stimulus: int, path: Floats, fps: float) -> Pitch | None:
    """`path` (F, 3) is the ball's centre on each frame. None if it comes near no goal."""
    goals = pitch.goals
    x, y, _ = np.einsum("fgi,gij->jfg", path[:, None] - goals.centre, goals.facing)
    distance = np.hypot(np.maximum(np.abs(x) - goals.width / 2, 0.0), np.maximum(y, 0.0))
    if not distance.size or distance.min() > _NEAR_GOAL_METRES:
        return None
    last, goal = np.unravel_index(distance.argmin(), distance.shape)
    resting = np.flatnonzero(length(np.diff(path[: last + 1], axis=0)) * fps < _LEAST_STRUCK_SPEED)
    if (first := resting[-1] + 1 if len(resting) else 0) >= last:
        return None
    kicks, still = Kicks.plain(path[first], path[last, None], np.zeros(1)), np.zeros((1, 3))
    launch = Launch(
        kicks.start, kicks.aim, still, still, kicks.ground, np.array([(last - first) / fps]), still, np.ones(1, bool)
    )
    shots = concatenate([pitch.shots, Shots.of(kicks, launch, first / fps, 0, stimulus, int(goal), scripted=True)])
    if (np.isneginf(pitch.cues.time) & (pitch.cues.ball == stimulus)).any():
        return replace(pitch, shots=shots)
    cue = Cues.at(np.full((len(pitch.cues.time), 1), -np.inf), OPEN_PLAY)
    return replace(pitch, shots=shots, cues=replace(cue, ball=cue.ball + stimulus).before(pitch.cues))
