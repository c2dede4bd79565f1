"""The ways of striking a ball that begin from a stand. `ball`, `due` and the units are as in `kick`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, columns
from ..body.build import Build
from ..body.controls import FAR, FOOT_TARGET, GROUND, NEAR, Move
from ..poses import acrobatics as poses
from ..poses.key_pose import play
from ..poses.step import stopping_place
from ..requests.kinds import Technique
from .keyed_feet import put_down, swing

# From the ball, at the strike.
_OVERHEAD_PELVIS = np.array([-0.08, 0.16, -0.8])
_BACKHEEL_STANDING_FOOT = np.array([-0.25, 0.08])
_HEEL_BEHIND_ANKLE = 0.06
_SOLE_CLEARANCE = 0.03
_PELVIS_HEIGHTS = (0.4, 1.15)


@dataclass(frozen=True)
class Feat:
    place: tuple[float, float]  # Where it begins, from the ball, as it faces.
    lead: float  # From then to the strike.
    is_backward: bool  # It faces away from where the ball goes.
    play: Callable[[Move, Build, Floats, Floats, Floats], Floats]  # Returns the time until it stands again.


def _overhead(move: Move, build: Build, ball: Floats, radius: Floats, due: Floats) -> Floats:
    play(move, poses.overhead(due, move.value(GROUND), _leapt(ball + _OVERHEAD_PELVIS), _feet(move)))
    return due + poses.STANDING


def _diving_header(move: Move, build: Build, ball: Floats, radius: Floats, due: Floats) -> Floats:
    lean, spine = np.radians(poses.DIVING_LEAN), build.trunk + build.neck
    pelvis = ball - columns(0.0, spine * np.sin(lean) + radius + build.head, spine * np.cos(lean))
    play(move, poses.diving_header(due, move.value(GROUND), _leapt(pelvis), _feet(move)))
    return due + poses.STANDING


def _backheel(move: Move, build: Build, ball: Floats, radius: Floats, due: Floats) -> Floats:
    strike, beside = (
        ball + columns(0.0, radius + _HEEL_BEHIND_ANKLE, _SOLE_CLEARANCE - radius),
        ball[:, :2] + _BACKHEEL_STANDING_FOOT,
    )
    put_down(move, NEAR)
    swing(move, FAR, beside, 0.0, 0.0, due / 3)
    play(move, poses.backheel(due, _feet(move)[NEAR], strike, beside))
    return due + poses.BACKHEEL_STANDING


def _leapt(pelvis: Floats) -> Floats:
    return columns(*pelvis[:, :2].T, np.clip(pelvis[:, 2], *_PELVIS_HEIGHTS))


def _feet(move: Move) -> list[Floats]:
    """Each (n, 2): where it is, or will come down."""
    return [stopping_place(move.value(FOOT_TARGET[foot]), move.rate(FOOT_TARGET[foot, :2])) for foot in (FAR, NEAR)]


FEATS = {
    Technique.OVERHEAD: Feat((-0.08, 0.45), 0.58, True, _overhead),
    Technique.DIVING_HEADER: Feat((0.0, -1.75), 0.56, False, _diving_header),
    Technique.BACKHEEL: Feat((-0.14, -0.05), 0.62, True, _backheel),
}
