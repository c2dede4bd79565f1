"""Giving way to what the body is about to touch: the hips shift, the back bends, and a hand goes round.

It lies over all other controls. At each decision it finds the least change that leaves every gap open a moment from
now, and follows that on a spring, so it cannot pop. In metres and seconds; named lengths are an adult's.
"""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, clamp, cross, dot, length, limit_length, reject, smoothstep, turned_by, unit
from ...basics.springs import LimitedSpring, Spring
from ..body.controls import BEND, GROUND, HOLD, PROPPED, REACH
from ..body.figure import TRUNK_AND_HEAD, Piece
from ..body.limbs import palm_centres
from ..body.parts import ARMS, Part
from ..body.skeleton import Joint
from ..requests.kinds import Movement
from ..requests.vicinity import Closeness
from .mechanics import Mechanics

_TRUNK_HALF_LIVES = np.array([0.12, 0.12, 0.06, 0.06])  # Straight knees make much of a quick pelvis.
_HAND_HALF_LIFE = 0.06
_FASTEST_HAND_SPEED = 1.0
_MOST_HAND_ACCELERATION = 7.0
_FORESIGHT_SECONDS = 0.16
_ROOM_METRES = np.array([0.03, 0.005])  # That it leaves to a person, and to a thing.
_HEAD_ROOM_SHARE = 0.33  # Of its radius, besides: hair sticks out, and the gaze turns it without warning.
_OWN_SHARE = np.array([0.7, 1.0])  # Of a gap that is too small. Another person does the rest.
_PASSES = 3
_AT_REST_METRES = 1e-5

# The trunk's ways of yielding are the pelvis along x and y, and the roll and pitch of the back in radians.
_MOST_YIELD = np.array([0.1, 0.2, 0.45, 1.3])
_READINESS = np.array([1.0, 1.0, 9.0, 6.0])
_HEMMED_IN_RADIANS = 0.1
_LEAST_LEVERAGE = 0.3  # It does not strain at a gap that it can hardly open.
_DRAWING_BACK_SHARE = np.array([[0.0], [2.0]])
_BENDS_WITH_THE_BACK = np.array([0.0, 0.5, 1.0, 0.85])  # Of each piece. The neck rights the head.

_MOST_HAND_METRES = 0.35
_HOMEWARD_SHARE = np.array([[0.0], [0.9]])  # A hand also draws back beside its body, and so gets round an edge.
_NEAR_AIM_METRES = (0.05, 0.2)  # Between these, a hand that reaches comes to mind nothing.
_RESTING_EXPONENT = 4  # It minds things again as soon as it begins to lift.
_LEAST_FREEDOM = 0.02
_BESIDE_METRES = np.array([(-0.36, -0.2, 0.0), (0.36, -0.2, 0.0)])  # From the hips.
_ARM_PIECES = np.array([[Piece.FOREARM_L, Piece.HAND_L], [Piece.FOREARM_R, Piece.HAND_R]])


class KeepOut:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics, tempo = mechanics, mechanics.build.tempo[:, None]
        self._trunk_goal: Floats = np.zeros((mechanics.agents, 4))
        self._hand_goal: Floats = np.zeros((mechanics.agents, 2, 3))
        self._trunk = Spring(self._trunk_goal.copy(), half_life=_TRUNK_HALF_LIVES * tempo)
        self._hands = LimitedSpring(
            self._hand_goal.copy(),
            half_life=_HAND_HALF_LIFE * np.maximum(tempo[..., None], mechanics.build.interval[0] / 2),
            most_speed=_FASTEST_HAND_SPEED * tempo,
            most_acceleration=np.array(_MOST_HAND_ACCELERATION),
        )
        self._shown: Floats = self._hand_goal.copy()
        self._is_at_work = False

    @property
    def minds(self) -> Bools:
        """(A,) One who goes for a ball, or is getting up, takes the knock."""
        return ~self._mechanics.charges & (self._mechanics.rig.claims.owner[:, Part.LEGS] < Movement.KICK)

    def hands(self, weight: Floats) -> tuple[Floats, Bools]:
        """(A, 2) How far a thing may stop each, and whether it does more than hang, and so may meet its own body."""
        rig = self._mechanics.rig
        is_busy = (rig.claims.owner[:, ARMS] > Movement.POSTURE) | rig.holding | self._shown.any(axis=-1)
        # The trunk leans after one hand, and brings the other along.
        is_busy |= (rig.controls[:, REACH[:, 0]] > 0).any(axis=1, keepdims=True)
        return weight[:, ARMS] * (1 - rig.controls[:, HOLD]) * (self.minds & ~rig.has_hold_with_both)[:, None], is_busy

    def feel(self, near: Closeness | None, weight: Floats) -> None:
        """At a decision. `weight` (A, PARTS) is how far each part is ours."""
        if self._is_at_work:
            self._trunk_goal[:], self._hand_goal[:], self._mechanics.is_hemmed_in[:] = 0.0, 0.0, False
        if near is None:
            return
        mechanics = self._mechanics
        scale, tempo = mechanics.build.scale[:, None, None], mechanics.build.tempo[:, None, None]
        # What is felt is up to a decision old.
        lack = _ROOM_METRES * scale - near.gap + np.maximum(near.closing, 0.0) * _FORESIGHT_SECONDS * tempo
        lack[:, Piece.HEAD] += _HEAD_ROOM_SHARE * mechanics.figure.head_radius[:, None]
        if not (self._is_at_work or (lack > 0).any()):
            return
        self._is_at_work, lack = True, np.maximum(lack, -scale) * _OWN_SHARE
        self._trunk_goal = self._for_trunk(near, lack[:, TRUNK_AND_HEAD], weight)
        mechanics.is_hemmed_in = self._trunk_goal[:, -1] < -_HEMMED_IN_RADIANS
        is_free = (weight[:, ARMS, None] > 0) & (self._freedom(mechanics.rig.controls) > _LEAST_FREEDOM)
        self._hand_goal = self._for_hands(near, lack) * is_free

    def add_to(self, controls: Floats) -> tuple[Floats, Floats | None]:
        """At each step. Returns other controls, and how far (A, 2, 3) each wrist is to be moved in the world."""
        if not self._is_at_work:
            return controls, None
        build, controls = self._mechanics.build, controls.copy()
        trunk = self._trunk.follow(self._trunk_goal, build.seconds[:, None])
        hands = self._hands.follow(self._hand_goal, float(build.seconds[0]))
        for spring, goal in ((self._trunk, self._trunk_goal), (self._hands, self._hand_goal)):
            is_still = np.abs(spring.value) + np.abs(spring.rate) + np.abs(goal) < _AT_REST_METRES
            spring.value[is_still] = spring.rate[is_still] = 0.0
        controls[:, GROUND] += trunk[:, :2] / build.scale[:, None]
        controls[:, BEND[1:]] += np.degrees(trunk[:, 2:])
        self._shown, self._is_at_work = hands * self._freedom(controls), bool(trunk.any() or hands.any())
        return controls, self._shown if self._shown.any() else None

    def _freedom(self, controls: Floats) -> Floats:
        """(A, 2, 1) A hand is left on what it rests on, or is meant to touch."""
        mechanics, (near, far) = self._mechanics, _NEAR_AIM_METRES
        reach, aim, scale = controls[:, REACH], mechanics.reach.aim, mechanics.build.scale[:, None]
        free = 1 - controls[:, PROPPED] ** _RESTING_EXPONENT
        if np.count_nonzero(reach):
            left = length(palm_centres(mechanics.body, mechanics.pose) - self._shown - aim.point[:, None])
            is_there = 1 - smoothstep(((left - aim.radius[:, None]) / scale - near) / (far - near))
            free = free * (1 - is_there[..., None] * smoothstep(2 * reach))
        return np.asarray(free)

    def _for_trunk(self, near: Closeness, lack: Floats, weight: Floats) -> Floats:
        mechanics, pose, rig = self._mechanics, self._mechanics.pose, self._mechanics.rig
        is_seated = rig.holds_posture | rig.claims.running(Movement.POSTURE)
        outward, point = near.outward[:, TRUNK_AND_HEAD], near.point[:, TRUNK_AND_HEAD]
        # From under or over a thing, it draws back. Ducking would trap it there.
        home = unit((pose.position[:, None, None, Joint.HIPS] - point) * (1 - UP))
        outward = unit(outward + home * np.abs(outward[..., 2:]) * _DRAWING_BACK_SHARE)
        pivot = pose.position[:, Joint.SPINE : Joint.NECK].mean(axis=1)[:, None, None]
        # What is under the pivot goes with the hips, and does not swing back as the chest comes forward.
        spine, lever = pose.rotation[:, None, None, Joint.SPINE, :, 2], point - pivot
        lever -= spine * np.minimum(dot(lever, spine), 0.0)[..., None]
        torque = cross(lever, outward) @ pose.rotation[:, None, Joint.SPINE] * _BENDS_WITH_THE_BACK[:, None, None]
        # How far each way of yielding opens each gap.
        shift = turned_by(outward[..., :2], -rig.root.heading[:, None, None])
        shift *= (weight[:, Part.LEGS] * ~is_seated)[:, None, None, None]
        bend = torque[..., [1, 0]] * (1.0, -1.0) * weight[:, Part.SPINE, None, None, None]
        opening = np.concatenate([shift, bend], axis=-1).reshape(len(lack), -1, 4)
        lack = lack.copy()
        lack[is_seated, Piece.HIPS] = -np.inf
        units = np.where([True, True, False, False], mechanics.build.scale[:, None], 1.0)
        ways = opening * (_READINESS * units**2)[:, None]
        gain = dot(ways, opening) + (_LEAST_LEVERAGE * mechanics.build.scale[:, None]) ** 2
        wanted = lack.reshape(len(lack), -1) + dot(opening, self._trunk.value[:, None])
        return _least_change(opening, ways / gain[..., None], wanted, _MOST_YIELD * units)

    def _for_hands(self, near: Closeness, lack: Floats) -> Floats:
        mechanics, agents = self._mechanics, len(lack)
        rig, pose, scale = mechanics.rig, mechanics.pose, mechanics.build.scale[:, None, None]
        outward, lack = near.outward[:, _ARM_PIECES], lack[:, _ARM_PIECES]
        # What it carries is kept off people. The grip keeps it off furniture.
        lack[:, :, 1, 0] += rig.holding * (1 - rig.controls[:, HOLD]) * mechanics.carry.radius[:, None]
        beside = turned_by(_BESIDE_METRES * scale, rig.root.heading[:, None])
        home = pose.position[:, None, Joint.HIPS] + beside
        home = unit((home[:, :, None, None] - near.point[:, _ARM_PIECES]) * (1 - UP))
        ways = outward + _HOMEWARD_SHARE * reject(home, outward) * (1 + np.maximum(-outward[..., 2:], 0.0))
        # Only the hand's own move opens a gap for sure, so a forearm minds people alone.
        lack[:, :, 0, 1] = -np.inf
        outward, ways = outward.reshape(2 * agents, -1, 3), ways.reshape(2 * agents, -1, 3)
        wanted = lack.reshape(2 * agents, -1) + dot(outward, self._shown.reshape(-1, 1, 3))
        goal = _least_change(outward, ways, wanted, np.inf).reshape(agents, 2, 3)
        return limit_length(goal, _MOST_HAND_METRES * scale[..., 0])


def _least_change(opening: Floats, ways: Floats, wanted: Floats, most: Floats | float) -> Floats:
    """(n, d) By which each gap opens as `wanted` (n, k), going along its own of the `ways` (n, k, d) to do so."""
    change, each = np.zeros(ways[:, 0].shape), np.arange(len(ways))
    for _ in range(_PASSES if (wanted > 0).any() else 0):
        lack = wanted - dot(opening, change[:, None])
        worst = each, lack.argmax(axis=1)
        change = clamp(change + ways[worst] * np.maximum(lack[worst], 0.0)[:, None], -most, most)
    return change
