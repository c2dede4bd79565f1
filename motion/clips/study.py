"""What an action holds for a walker: its loop, speed, direction and contacts, or why it is of no use.

Lengths and times are in the body's own units, unless they are named otherwise.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, select
from ...basics.geometry import UP, heading_of, length, unit
from ..body.build import Build
from ..body.skeleton import HANDS, THIGHS, Body, Joint, Pose
from .clip import Clip
from .footfalls import Footfalls, runs_of, smoothed
from .frames import PATH_TIMES, PELVIS, Frames, frames_of
from .retarget import untucked

MOVING_SPEED = 0.25
_PLAY_IT = "Use a Play beat for it instead"
_SMALL_SCALE_RANGE = (0.4, 0.75)  # Of children and cartoons.
_CONTEXT_TIME = 2.5  # By which a loop is unrolled to each side.
# The gap between a loop's ends, against the way that its joints go in a frame: if it repeats its first, and if not.
_CLOSED_SHARE = 0.5
_OPEN_SHARE = 1.7
_LOOP_GAP = 0.008
_STRAIGHT_DISTANCE = 0.35  # A loop's pelvis keeps this near to a steady line.
_SQUARE_RADIANS = np.radians(60)  # A loop whose head faces so nearly forward was made to face forward.
_ROOT_SMOOTHING_TIME = 0.22

_LOWEST_PELVIS = 0.4
_STOOP_DEPTH = 0.16  # Under the usual height of a take's pelvis, as in picking something up.
_UPRIGHT_COSINE = 0.35
_OFF_BALANCE_DISTANCE = 0.3  # From between the feet of one who stands.
_LONGEST_FLIGHT_TIME = 0.7
_LONGEST_SWING_TIME = 1.6
_SLOW_MOTION_SWING_TIME = 1.2
_LEAST_USABLE_SHARE = 0.25
_USABLE_LOOP_SHARE = 0.8  # A loop is played whole or not at all.
# What does not loop must go so far, or last so long.
_LEAST_TRAVEL = 0.7
_SHORTEST_STAND_TIME = 2.0
_QUIET_HAND_SPEED = 1.6
_LEAST_TURN_RADIANS = 1.2


@dataclass(frozen=True)
class Study:
    """Of one clip, on the body that it was made for. It never changes."""

    clip: Clip
    body: Body = field(compare=False)
    is_own: bool  # That body is the walker's. If not, the clip is carried over.
    fps: float  # In the body's own time.
    loops: bool
    is_in_place: bool
    poses: Pose = field(compare=False)  # A loop has each of its frames once.
    frames: Frames = field(compare=False)
    is_usable: Bools = field(compare=False)  # (F,)
    flaw: str  # Why it is of no use, and what to do; or empty.

    def __deepcopy__(self, memo: Any) -> "Study":
        return self

    @property
    def velocity(self) -> Floats:
        """(n, 2) On each usable frame on which it goes anywhere."""
        velocity = self.frames.path[self.is_usable, 0, :2] / PATH_TIMES[0]
        return velocity[length(velocity) > MOVING_SPEED]

    @property
    def contacts(self) -> int:
        """How often a foot lands."""
        down = self.frames.is_down
        return int((down & ~np.roll(down, 1, axis=0))[0 if self.loops else 1 :].sum())

    @property
    def walks_in_place(self) -> bool:
        return self.loops and self.is_in_place and not self.flaw and len(self.velocity) > 0


def study_of(clip: Clip, body: Body, is_own: bool) -> Study:
    scale = float(Build.of(body).scale[0])
    # Steps are judged at the tempo that their maker meant, which a rig in the wrong unit does not tell.
    fps = clip.fps * (scale if _SMALL_SCALE_RANGE[0] < scale < _SMALL_SCALE_RANGE[1] else 1.0) ** 0.5
    played_fps = clip.fps * scale**0.5 if is_own else fps
    period = _period(clip.poses, scale)
    poses, kept = _unrolled(clip.poses, period, round(_CONTEXT_TIME * fps)) if period else (clip.poses, slice(None))
    poses = poses if is_own else untucked(poses, body)
    pelvis = poses.position[:, THIGHS].mean(axis=1) / scale
    feet = Footfalls.of(poses, body, scale, fps, pelvis[:, :2], bool(period))
    pelvis += np.column_stack([feet.travel, -feet.floor])
    if period:
        root = _steady_root(pelvis[:, :2], poses, kept, feet.travel)
    else:
        heading = np.unwrap(heading_of(poses.rotation[:, Joint.HIPS, :, 0]) + np.pi / 2)
        root = smoothed(np.column_stack([pelvis[:, :2], heading]), _ROOT_SMOOTHING_TIME * fps)
    frames = frames_of(poses, body, feet, pelvis, root, played_fps)
    is_usable = _usable(frames, poses, fps)[kept]
    is_usable |= bool(period) and is_usable.mean() > _USABLE_LOOP_SHARE
    frames, hand_speed = select(frames, kept), _hand_speed(poses, scale, fps)[kept]
    flaw = _flaw(clip, frames, is_usable, root[kept], hand_speed, fps, bool(period))
    in_place = bool(feet.travel.any())
    return Study(clip, body, is_own, played_fps, bool(period), in_place, select(poses, kept), frames, is_usable, flaw)


def _period(poses: Pose, scale: float) -> int:
    """The frames of one cycle, or 0 if it does not loop. Many loops end on a copy of their first frame."""
    count, hips = len(poses.position), poses.position[:, Joint.HIPS] / scale * (1 - UP)
    if count < 3:
        return 1
    shapes = poses.position / scale - hips[:, None]
    gap, leaving, coming = length(shapes[[0, 1, -1]] - shapes[[-1, 0, -2]]).mean(axis=1)
    is_straight = length(hips - np.linspace(hips[0], hips[-1], count)).max() < _STRAIGHT_DISTANCE
    if not is_straight or gap > _OPEN_SHARE * max(leaving, coming) + _LOOP_GAP:
        return 0
    return count - 1 if gap <= _CLOSED_SHARE * min(leaving, coming) else count


def _unrolled(poses: Pose, period: int, context: int) -> tuple[Pose, slice]:
    """Several cycles, and where the first of them lies."""
    hips, margin = poses.position[:, Joint.HIPS] * (1 - UP), max(context, period)
    gain = (hips[-1] - hips[0]) * period / max(len(hips) - 1, 1)
    cycle, frame = np.divmod(np.arange(-margin, period + margin), period)
    unrolled = select(poses, frame)
    unrolled.position += cycle[:, None, None] * gain
    return unrolled, slice(margin, margin + period)


def _steady_root(pelvis: Floats, poses: Pose, cycle: slice, travel: Floats) -> Floats:
    """(F, 3) A loop goes straight on at one speed. One that stays by the rig's origin keeps its place about that."""
    frames = np.arange(len(pelvis))
    root = np.outer(frames, (pelvis[cycle.stop] - pelvis[cycle.start]) / (cycle.stop - cycle.start))
    root += (pelvis - root)[cycle].mean(axis=0)
    facing = float(heading_of(poses.rotation[cycle, Joint.HEAD, :, 1].mean(axis=0)))
    is_about_origin = length(root - travel).max() < _OFF_BALANCE_DISTANCE
    return np.column_stack(
        [travel if is_about_origin else root, np.full(len(frames), facing * (abs(facing) > _SQUARE_RADIANS))]
    )


def _usable(frames: Frames, poses: Pose, fps: float) -> Bools:
    """(F,) It is on its feet, and each that is aloft is seen to land."""
    pelvis, trunk = frames.trunk[:, PELVIS], unit(poses.position[:, Joint.NECK] - poses.position[:, Joint.HIPS])
    usable = (pelvis[:, 2] > _LOWEST_PELVIS) & (trunk[:, 2] > _UPRIGHT_COSINE)
    usable &= (pelvis[:, 2] > np.median(pelvis[:, 2]) - _STOOP_DEPTH) | (frames.flight > 0.05)
    off_balance = length(frames.place[..., :2].mean(axis=1) - pelvis[:, :2]) > _OFF_BALANCE_DISTANCE
    usable &= ~(frames.stands & off_balance) & (frames.to_land < _LONGEST_SWING_TIME).all(axis=1)
    for start, end in runs_of(frames.is_down.sum(axis=1) == 0):
        is_a_hop = length(frames.path[start, 0, :2]) < MOVING_SPEED * PATH_TIMES[0]
        usable[start:end] &= end - start < _LONGEST_FLIGHT_TIME * fps and not is_a_hop
    return usable


def _hand_speed(poses: Pose, scale: float, fps: float) -> Floats:
    return length(np.gradient(poses.position[:, HANDS], axis=0)).max(axis=1) * fps / scale


def _flaw(clip: Clip, frames: Frames, is_usable: Bools, root: Floats, hands: Floats, fps: float, loops: bool) -> str:
    if not clip.moves.any():
        return "it leaves the body at rest. Choose another"
    swings = [end - start for side in range(2) for start, end in runs_of(~frames.is_down[:, side])]
    is_far = length(np.ptp(root[:, :2], axis=0)) > _LEAST_TRAVEL
    if (
        is_far
        and swings
        and np.median(swings) > _SLOW_MOTION_SWING_TIME * fps
        and frames.is_down.any(axis=1).mean() > 1 / 2
    ):
        return "it steps in slow motion. If it is a capture, import it again with Scale FPS"
    if is_usable.mean() < (1.0 if loops else _LEAST_USABLE_SHARE):
        return f"it is not on its feet, as in sitting, lying, jumping or swimming. {_PLAY_IT}"
    if loops:
        goes = length(frames.path[0, -1, :2]) > MOVING_SPEED * PATH_TIMES[-1]
    else:
        extent = np.ptp(root[is_usable], axis=0)
        goes = length(extent[:2]) > _LEAST_TRAVEL or (extent[2] > _LEAST_TURN_RADIANS and _is_long(is_usable, fps))
    if goes and not frames.is_down.all():
        return ""
    if hands.max() > _QUIET_HAND_SPEED or not frames.stands.any():
        return f"it goes nowhere, and is too lively to stand by. {_PLAY_IT}"
    return "" if loops or _is_long(is_usable, fps) else f"it is short, goes nowhere, and does not loop. {_PLAY_IT}"


def _is_long(is_usable: Bools, fps: float) -> bool:
    return bool(is_usable.sum() > _SHORTEST_STAND_TIME * fps)
