"""Root motion: a smooth, level frame on the ground under each body, worked out from the pose alone.

It is kept in the frame of the root as the character's own animation has it. So an object that is keyed along a path, or
carried, takes its root along, and the root adds only what the body does besides.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import DECISION, TICKS_PER_DECISION
from ...basics.geometry import (
    UP,
    about,
    clamp,
    direction_of,
    dot,
    from_quaternion,
    heading_of,
    length,
    limit_length,
    reject,
    rotate,
    smoothstep,
    turned_by,
    wrapped,
)
from ...basics.springs import Spring, lag
from ...motion.body.ground import Surfaces
from ...motion.body.skeleton import FEET, THIGHS, Body, Joint, Pose
from ..scene.source import BODY, OwnRoots, SceneSample

# A root's shift: along x, y and z in metres, and about z in radians.
_PLACE = slice(0, 2)
_LEVEL = 2
_HEADING = 3

# Lengths and speeds are an adult's, and grow with the body.
_SWAY_METRES = 0.12  # So far the hips may be from between the feet, and take no root along.
_SWAY_METRES_PER_SECOND = 0.5  # Hips that go faster across the way are not swaying, but leaping.
_SWAY_RADIANS = np.radians(10)  # So far they may turn from the way that the feet point.
_SLACK_METRES = 0.1  # A root that stands stays until the body is this far off.
_WEAVE_METRES = 0.015  # On its way it keeps straight on, while the body is no further to the side.
_SLACK_RADIANS = np.radians(25)
_SLACK_HEIGHT_METRES = 0.02
_TRAVEL_METRES_PER_SECOND = 0.25  # From about this speed a body is on its way.
_TRAVEL_RADIANS_PER_SECOND = 0.5
_STRIDE_METRES_PER_SECOND = 0.3  # Feet that pass each other at about this speed are walking.
_STRIDE_HALF_LIFE_SECONDS = 0.173
_VELOCITY_HALF_LIFE_SECONDS = 0.0693
_LEAD_SECONDS = 0.08  # Makes up most of what the spring trails by.
_SLACK_POWER = 3  # Keeps the leash tight through the slow end of a move.
_TIGHTENING_HALF_LIFE_SECONDS = 0.208  # A root that is pulled takes up its slack.
_LOOSENING_HALF_LIFE_SECONDS = 0.347
_HALF_LIFE_SECONDS = np.array([0.0932, 0.0932, 0.21, 0.168])  # For each part of the shift.
# Between these tilts the hips stop telling a heading.
_TUMBLED_COSINE = np.cos(np.radians(55))
_UPRIGHT_COSINE = np.cos(np.radians(30))
_ON_LEVEL_METRES = 0.004  # A sole this near the root's level needs no ray.
_RAY_ABOVE_METRES = 0.15  # Over the sole.
_RAY_BELOW_METRES = 1.0
_LEAST_INFLUENCE = 0.1  # Under this the root fades back to its own animation.


@dataclass(frozen=True)
class Roots:
    """The ground under each body, in the world."""

    rows: Ints  # (R,) The agents whose roots we drive.
    position: Floats  # (R, 3)
    rotation: Floats  # (R, 3, 3)


class RootMotion:
    """Of the R agents whose roots we drive. It is worked out at each decision, and mixed between."""

    def __init__(self, body: Body, rows: Ints) -> None:
        count = len(rows)
        self._rows, self._size = rows, body.size[rows]
        self._hips_at_rest = body.rest[rows][:, THIGHS, :2].mean(axis=1)
        self._feet_at_rest = body.rest[rows][:, FEET, :2].mean(axis=1)
        self._soles = (body.toe * [0.5, 0.5, 1.0])[rows]  # From the ankles to their middles.
        self._goal, self._start, self._end = np.zeros((3, count, 4))
        self._spring = Spring(self._goal.copy(), half_life=_HALF_LIFE_SECONDS)
        self._hips, self._velocity, self._stance = np.zeros((3, count, 2))
        self._stride: Floats = np.zeros((count, 2, 2))  # The mean outer product of the velocity at which the feet pass.
        self._tightness: Floats = np.zeros((2, count))  # Of place and heading: 0 is slack, and 1 tight.

    def step(self, tick: int, pose: Pose, sample: SceneSample, own: OwnRoots) -> Floats:
        """(R, 4) The shifts at this tick."""
        done = tick % TICKS_PER_DECISION
        if not done:
            self._pull(self._under(pose, own, sample.surfaces, is_first=not tick))
            if not tick:
                self._spring.value = self._goal.copy()
            weight = smoothstep(sample.influence[self._rows, BODY, None] / _LEAST_INFLUENCE)
            end = self._spring.follow(self._goal, DECISION) * weight
            self._start, self._end = self._end if tick else end, end
        return self._start + (self._end - self._start) * (done / TICKS_PER_DECISION)

    def _under(self, pose: Pose, own: OwnRoots, surfaces: Surfaces | None, is_first: bool) -> Floats:
        """(R, 4) The shift that would put each root under its body just now."""
        frame, position, rotation = from_quaternion(own.turn), pose.position[self._rows], pose.rotation[self._rows]
        pelvis, feet = (frame.swapaxes(1, 2)[:, None] @ rotation[:, joints] for joints in (slice(1), FEET))
        heading = self._heading(pelvis[:, Joint.HIPS], feet)
        joints = (position - own.position[:, None]) @ frame
        hips = joints[:, THIGHS, :2].mean(axis=1) - turned_by(self._hips_at_rest, heading)
        between = joints[:, FEET, :2].mean(axis=1) - turned_by(self._feet_at_rest, heading)
        self._note_gait(hips, joints[:, Joint.FOOT_L, :2] - joints[:, Joint.FOOT_R, :2], is_first)
        soles = position[:, FEET] + rotate(rotation[:, FEET], self._soles)
        return np.column_stack([self._place(hips, between), self._level(soles, own, frame, surfaces), heading])

    def _heading(self, pelvis: Floats, feet: Floats) -> Floats:
        """The hips swing with each stride, and the two feet together do not."""
        last = self._goal[:, _HEADING]
        of_hips = heading_of(pelvis[:, :, 0]) + np.pi / 2
        to_feet = wrapped(heading_of(feet[..., 0].sum(axis=1)) + np.pi / 2 - of_hips)
        turn = wrapped(of_hips + clamp(to_feet, -_SWAY_RADIANS, _SWAY_RADIANS) - last)
        return last + turn * smoothstep((pelvis[:, 2, 2] - _TUMBLED_COSINE) / (_UPRIGHT_COSINE - _TUMBLED_COSINE))

    def _note_gait(self, hips: Floats, stance: Floats, is_first: bool) -> None:
        """The feet pass each other along the way that it walks, whatever carries it and however its object is keyed."""
        if not is_first:
            passing = (stance - self._stance) / (DECISION * _STRIDE_METRES_PER_SECOND * self._size[:, None])
            self._stride = lag(
                self._stride, passing[:, :, None] * passing[:, None], DECISION, half_life=_STRIDE_HALF_LIFE_SECONDS
            )
            self._velocity = lag(
                self._velocity, (hips - self._hips) / DECISION, DECISION, half_life=_VELOCITY_HALF_LIFE_SECONDS
            )
        self._hips, self._stance = hips, stance

    def _place(self, hips: Floats, between: Floats) -> Floats:
        """The hips go smoothly along the way but sway across it, and the point `between` the feet does the reverse."""
        along = self._stride / (1 + self._stride.trace(axis1=1, axis2=2))[:, None, None]
        lean, lead = hips - between, self._velocity * _LEAD_SECONDS
        sway, swaying = (one - np.einsum("rij,rj->ri", along, one) for one in (lean, lead))
        lead -= limit_length(swaying, _SWAY_METRES_PER_SECOND * _LEAD_SECONDS * self._size)
        return hips + lead - limit_length(sway, _SWAY_METRES * self._size)

    def _level(self, soles: Floats, own: OwnRoots, frame: Floats, surfaces: Surfaces | None) -> Floats:
        """That of the ground under both feet, so that a jump or a lifted foot leaves it as it is."""
        last, size = self._goal[:, _LEVEL], self._size
        heights = dot(soles - own.position[:, None], frame[:, None, :, 2])
        ground = np.minimum(last[:, None], heights + _RAY_ABOVE_METRES * size[:, None])
        rows, _ = off_level = np.nonzero(np.abs(heights - last[:, None]) > _ON_LEVEL_METRES * size[:, None])
        if surfaces is not None and len(rows):
            above, below = _RAY_ABOVE_METRES * size[rows], _RAY_BELOW_METRES * size[rows]
            start, end = soles[off_level] + UP * above[:, None], soles[off_level] - UP * below[:, None]
            drop = surfaces.cast(start, end, footing=True)[0] * (above + below) - above
            # A foot that swings out over an edge does not take the root down there.
            found = np.maximum(heights[off_level] - drop, np.minimum(last, heights.min(axis=1))[rows])
            ground[off_level] = np.where(np.isfinite(drop), found, ground[off_level])
        return ground.mean(axis=1)

    def _pull(self, under: Floats) -> None:
        """Draw the goal after `under` on a leash, which is slack while the root stands and tight on its way."""
        gap, (slack, turn_slack) = under - self._goal, (1 - self._tightness) ** _SLACK_POWER
        height, turn = slack * _SLACK_HEIGHT_METRES * self._size, turn_slack * _SLACK_RADIANS
        moved = gap - np.column_stack(
            [
                limit_length(gap[:, _PLACE], slack * _SLACK_METRES * self._size),
                clamp(gap[:, _LEVEL], -height, height),
                clamp(gap[:, _HEADING], -turn, turn),
            ]
        )
        aside = reject(moved[:, _PLACE], direction_of(self._goal[:, _HEADING]))
        moved[:, _PLACE] -= limit_length(aside, (1 - slack) * _WEAVE_METRES * self._size)
        self._goal = self._goal + moved
        travel = length(moved[:, :3]) / (_TRAVEL_METRES_PER_SECOND * self._size)
        # A turn on the spot leaves the slack in its place.
        turning = travel + np.abs(moved[:, _HEADING]) / _TRAVEL_RADIANS_PER_SECOND
        pace = np.minimum(np.array([travel, turning]) / DECISION, 1.0)
        half_life = np.where(pace > self._tightness, _TIGHTENING_HALF_LIFE_SECONDS, _LOOSENING_HALF_LIFE_SECONDS)
        self._tightness = lag(self._tightness, pace, DECISION, half_life=half_life)


def shifted(own: OwnRoots, shift: Floats) -> Roots:
    frame = from_quaternion(own.turn)
    return Roots(own.rows, own.position + rotate(frame, shift[:, :3]), frame @ about(UP, shift[:, _HEADING]))
