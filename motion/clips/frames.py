"""What a walker needs of each frame of a clip. It is in the body's own units, and so serves a body of any size.

The root is the clip's own trajectory: under the pelvis, less its sway. Places are in the root's frame.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import (
    TINY,
    UP,
    arctan2,
    clamp,
    cross,
    dot,
    inverse,
    length,
    reject,
    rotate,
    smoothstep,
    spherical_frame,
    turned_by,
    unit,
    wrapped,
)
from ..body.legs import TRAVEL_FROM, TRAVEL_TO, knee_hinges
from ..body.skeleton import FEET, SHINS, SIDES, THIGHS, Body, Joint, Pose
from .footfalls import Footfalls, runs_of, smoothed

PATH_TIMES = np.array([1 / 3, 2 / 3, 1.0])  # Ahead, at which a path is compared.
# The columns of `Frames.trunk` and of `Frames.feet`.
PELVIS = slice(0, 3)
TURN = slice(3, 6)
SPLAY = slice(6, 8)
ASIDE = slice(0, 2)
YAW = 2
LIFT = 3
PITCH = 4
NEVER = 1e6

_LONGEST_LEAD_TIME = 0.35
_LONGEST_STEP_TIME = 1.2
_STANDING_TIME = 0.3  # With both feet down for longer than this to come, it stands.
_FLIGHT_SMOOTHING_TIME = 0.4
_MOST_SPLAY = 1.5
_CLEARING_SHARE = 0.15  # Of a swing, at each end.
_STRAIGHT_KNEE_SHARE = 0.05  # Of the thigh. A knee that is less far out of line goes by its hinge.


@dataclass
class Frames:
    """F counts frames. What lasts, such as `is_down`, holds from a frame until the next. Pairs are left then right."""

    trunk: Floats  # (F, 8) The controls `PELVIS`, `TURN` and `SPLAY`.
    feet: Floats  # (F, 2, 5) How each departs from a plain swing between its prints; and its lift and pitch.
    place: Floats  # (F, 2, 3) Of each foot, and its yaw.
    is_down: Bools  # (F, 2)
    stands: Bools  # (F,)
    swing: Floats  # (F, 2) From 0 at lift-off to 1 on the ground.
    to_lift: Floats  # (F, 2) The time until a foot that is down lifts.
    to_land: Floats  # (F, 2) The time until a foot that is aloft lands, or `NEVER` if the clip ends first.
    lead: Floats  # (F, 2) From then until the body is over its print.
    target: Floats  # (F, 2, 3) That print and its yaw, from the root at that later time.
    step_time: Floats  # (F,)
    flight: Floats  # (F,) The share of the time, about now, for which both feet are aloft.
    path: Floats  # (F, 3, 3) The root's place and heading at each of `PATH_TIMES`.


def frames_of(poses: Pose, body: Body, feet: Footfalls, pelvis: Floats, root: Floats, fps: float) -> Frames:
    """`pelvis` (F, 3) is above the floor. `root` (F, 3) is a place and a heading."""
    count, heading = len(root), root[:, 2]
    is_down = feet.is_down & np.roll(feet.is_down, -1, axis=0)
    is_down[-1] = feet.is_down[-1]
    prints = np.dstack([feet.place, feet.yaw])
    frames = Frames(
        trunk=np.column_stack(
            [turned_by(pelvis - root * (1.0, 1.0, 0.0), -heading), _turn(poses, heading), _splay(poses, body)]
        ),
        feet=np.dstack([np.zeros((count, 2, 4)), feet.pitch]),
        place=_seen_from(root[:, None], prints),
        is_down=is_down,
        stands=np.zeros(count, bool),
        swing=np.ones((count, 2)),
        to_lift=np.zeros((count, 2)),
        to_land=np.where(is_down, 0.0, NEVER),
        lead=np.zeros((count, 2)),
        target=np.zeros((count, 2, 3)),
        step_time=_step_times(is_down, fps),
        flight=smoothed(1.0 * ~is_down.any(axis=1), _FLIGHT_SMOOTHING_TIME * fps),
        path=_seen_from(root[:, None], _later(root, PATH_TIMES * fps)),
    )
    for start, end in runs_of(is_down.all(axis=1)):
        frames.stands[start : end if end == count else max(end - round(_STANDING_TIME * fps), start)] = True
    for side in range(2):
        for start, end in runs_of(is_down[:, side]):
            frames.to_lift[start:end, side] = np.arange(end - start, 0, -1) / fps
        for start, end in runs_of(~is_down[:, side]):
            if feet.is_down[start, side] and end < count:
                _describe_swing(frames, side, np.arange(start, end + 1), prints[:, side], feet.lift[:, side], root, fps)
    return frames


def _describe_swing(
    frames: Frames, side: int, swing: Floats, prints: Floats, lift: Floats, root: Floats, fps: float
) -> None:
    """Over the frames `swing`, from the last on which that foot is down to the first on which it is down again."""
    start, end, aloft = swing[0], swing[-1], swing[:-1]
    share = (aloft - start) / (end - start)
    travelled = smoothstep((share - TRAVEL_FROM) / (TRAVEL_TO - TRAVEL_FROM))
    departure = prints[aloft] - prints[start] - np.outer(travelled, prints[end] - prints[start])
    # A swing leaves and meets its prints gently and on the floor, though the clip may skid or hover there.
    clearing = smoothstep(np.minimum(share, 1 - share) / _CLEARING_SHARE)
    frames.feet[aloft, side, :LIFT] = turned_by(departure * clearing[:, None], -root[aloft, 2])
    ends = np.interp(share, (0, 1), np.maximum(lift[[start, end]], 0.0))
    frames.feet[aloft, side, LIFT] = np.maximum(lift[aloft] - ends * (1 - clearing), 0.0)
    stance = np.append(frames.is_down[end:, side][: round(2 * _LONGEST_LEAD_TIME * fps)], False).argmin()
    borne = np.arange(end, min(end + stance + 1, len(root)))
    over = (root[borne[(len(borne) - 1) // 2]] + root[borne[len(borne) // 2]]) / 2
    frames.swing[aloft, side], frames.to_land[aloft, side] = share, (end - aloft) / fps
    frames.lead[aloft, side] = (len(borne) - 1) / 2 / fps
    frames.target[aloft, side] = _seen_from(over, prints[borne].mean(axis=0))


def _seen_from(root: Floats, places: Floats) -> Floats:
    """Both are (..., 3): a place and a heading."""
    seen = turned_by(places - root, -root[..., 2])
    seen[..., 2] = wrapped(seen[..., 2])
    return seen


def _later(root: Floats, ahead: Floats) -> Floats:
    """(F, k, 3) The root so many frames `ahead` (k,). Past the end it goes on as it was going."""
    frames = np.arange(len(root))
    wanted = frames[:, None] + ahead
    within = np.stack([np.interp(wanted, frames, one) for one in root.T], axis=-1)
    return within + np.maximum(wanted - frames[-1], 0.0)[..., None] * (root[-1] - root[-2]) * (1.0, 1.0, 0.0)


def _step_times(is_down: Bools, fps: float) -> Floats:
    landings = np.flatnonzero((is_down[1:] & ~is_down[:-1]).any(axis=1))
    if len(landings) < 2:
        return np.full(len(is_down), _LONGEST_STEP_TIME)
    times = np.minimum(np.diff(landings) / fps, _LONGEST_STEP_TIME)
    return np.interp(np.arange(len(is_down)), (landings[1:] + landings[:-1]) / 2, times)


def _turn(poses: Pose, heading: Floats) -> Floats:
    """(F, 3) The pelvis's degrees of yaw, roll and pitch, as `turn_matrix` takes them."""
    hips = inverse(spherical_frame(heading, 0 * heading)) @ poses.rotation[:, Joint.HIPS]
    yaw, pitch = arctan2(hips[:, 1, 0], hips[:, 0, 0]), arctan2(-hips[:, 2, 1], hips[:, 2, 2])
    return np.degrees(np.column_stack([yaw, np.arcsin(clamp(-hips[:, 2, 0], -1.0, 1.0)), pitch]))


def _splay(poses: Pose, body: Body) -> Floats:
    """(F, 2) That which points each knee as the clip does."""
    leg = unit(poses.position[:, FEET] - poses.position[:, THIGHS])
    knee = reject(unit(poses.position[:, SHINS] - poses.position[:, THIGHS]), leg)
    knee = unit(knee + _STRAIGHT_KNEE_SHARE * cross(leg, rotate(poses.rotation[:, THIGHS], body.knee_axis)))
    across = unit(rotate(poses.rotation[:, FEET], cross(body.toe, UP)) * (1 - UP))
    hinge = knee_hinges(poses.rotation[:, Joint.HIPS], across)
    usual = cross(hinge, leg)
    outward = dot(knee, unit(cross(leg, usual))) / np.maximum(length(usual), TINY)
    return clamp(SIDES * outward / np.maximum(dot(knee, unit(usual)), TINY), -_MOST_SPLAY, _MOST_SPLAY)
