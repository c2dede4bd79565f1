"""From the solved pose to the one that is shown, at every tick: transitions, the Influence, and then the feet."""

import numpy as np

from ...basics.arrays import Bools, Floats, assign, select
from ...basics.clock import TICK
from ...basics.geometry import clamp, rotate, slerp, smoothstep
from ..body.controls import FOOT_GROUND
from ..body.limbs import Limbs
from ..body.parts import ARMS, Part
from ..body.skeleton import ARM_JOINTS, HANDS, Body, Joint, Pose, blend, bones_of, repose
from ..control.control_rig import ControlRig
from ..locomotion.home import Home
from ..locomotion.locomotion import Locomotion
from ..requests.kinds import Movement
from ..requests.plays import Plays, Shown
from .foot_lock import FootLock
from .sources import Sources
from .transition import Feet, Transition

_BLENDING_SHARE = 0.1  # Of a blend, at either end, over which feet are put back on the ground.
_FULL_LIFT_INFLUENCE = 0.35  # From here up, a foot is lifted as high as it would be at 1.
_STANDING = np.array([Movement.NONE, Movement.POSTURE, Movement.HANDLE, Movement.THROW])
_TIED_WEIGHT = 0.9
_TYING_SECONDS = 0.3


class Finishing:
    def __init__(self, body: Body, rig: ControlRig, home: Home, locomotion: Locomotion, sources: Sources) -> None:
        self._body, self._rig, self._home, self._locomotion, self._sources = body, rig, home, locomotion, sources
        self._transition, self._lock = Transition(rig.build.scale), FootLock(body, rig.build)
        self._arms = Limbs.arms(body)
        self._tied: Floats = np.zeros((len(body.rest), 2))
        self._pull = np.zeros((len(body.rest), 2, 3))  # From each hand to where it is tied.
        self._is_busy = False  # With a transition, or with a foot.
        self._last: tuple[Pose, Floats | None] | None = None

    def step(self, pose: Pose, base: Pose, shown: Shown, legs_weight: Floats) -> Pose:
        """`pose` lies on `base`, and is left as it is. `legs_weight` (A,) is how far the solver had the legs."""
        is_blended = shown.influence is not None or np.count_nonzero(legs_weight % 1)
        if not (self._is_busy or self._sources.is_in_use or is_blended):
            self._transition.remember(pose, None, shown.plays)
            self._last = pose, shown.carrier
            return pose
        if self._sources.is_in_use and (played := self._sources.played > 0)[:, Joint.SPINE : ARM_JOINTS.start].any():
            pose = _with_back_of(base, pose, played)
        pose, feet = self._transition.step(pose, shown.plays, self._sources.switched)
        blending = np.maximum(_midway(self._transition.legs_share), _midway(legs_weight))
        influence: Floats = np.ones(len(blending))
        if shown.influence is not None:
            is_ours = (legs_weight > 0) | self._sources.placement.follows | (feet is not None)
            influence = np.where(is_ours, shown.influence[:, Joint.HIPS], 1.0)
        if (influence < 1).any() or blending.any() or self._lock.is_at_work.any():
            pose = self._on_its_feet(pose, feet or Feet.of(pose), shown, legs_weight, blending, influence)
        elif shown.influence is not None:
            pose = _faded(shown.own, pose, shown.influence)
        self._last, self._is_busy = (pose, shown.carrier), feet is not None or bool(self._lock.is_at_work.any())
        return pose

    def keep_ties(self, pose: Pose, own: Pose, plays: Plays) -> None:
        """Last of all, in place: a hand that the user has tied to an object stays on it, however the trunk moves."""
        is_tied = plays.is_tied[:, ARMS] & (plays.weight[:, ARMS] > _TIED_WEIGHT) & self._body.has_arms[:, None]
        is_tied &= ~(self._rig.holding | (self._rig.claims.owner[:, ARMS] > 0) | self._sources.played_parts[:, ARMS])
        step = TICK / _TYING_SECONDS if self._rig.now.any() else 1.0
        self._tied = clamp(is_tied * 1.0, self._tied - step, self._tied + step)
        if len(rows := np.flatnonzero(self._tied.any(axis=1))):
            is_known = is_tied & ~plays.is_cut[:, ARMS]
            self._pull[is_known] = (own.position[:, HANDS] - pose.position[:, HANDS])[is_known]
            posed = select(pose, rows)
            hands = posed.rotation[:, HANDS].copy()
            self._arms.bend_to(
                posed, posed.position[:, HANDS] + (self._pull * smoothstep(self._tied)[..., None])[rows], rows
            )
            posed.rotation[:, HANDS] = hands
            assign(pose, rows, posed)

    def _on_its_feet(
        self, pose: Pose, feet: Feet, shown: Shown, legs_weight: Floats, blending: Floats, influence: Floats
    ) -> Pose:
        floor, feet = self._floor(legs_weight), Feet(feet.ankle.copy(), feet.rotation.copy())
        if shown.influence is None:
            pose = pose.copy()
        else:
            pose, floor = _faded(shown.own, pose, shown.influence), self._fade_feet(feet, floor, shown.own, influence)
        has_feet = self._body.has_legs & (influence > 0)
        is_blended = (blending > 0) | (influence < 1)
        rows = np.flatnonzero((has_feet & is_blended) | self._lock.is_at_work)
        if len(rows):
            # A dive or a kick drags and swings its feet as it must.
            stands = (self._rig.claims.owner[:, Part.LEGS, None] == _STANDING).any(
                axis=1
            ) | self._sources.rising.keeps_feet
            blending = np.maximum(blending, _midway(influence)) * stands
            self._lock.keep(pose, rows, feet, self._last_feet(shown.carrier) or feet, floor, blending, influence)
        return pose

    def _floor(self, legs_weight: Floats) -> Floats:
        """(A, 2) The height of the ground under each foot."""
        rig, home, scale = self._rig, self._home, self._rig.build.scale
        theirs = np.where(home.follows, home.floor, home.place[:, 2] * scale)
        ours = self._locomotion.footsteps.feet.place[..., 2] * scale[:, None]
        keyed = (rig.root.origin[:, 2:] + rig.controls[:, FOOT_GROUND[:, 0]]) * scale[:, None]
        ours = np.where(rig.legs_keyed[:, None], keyed, ours)
        return np.where(legs_weight[:, None] > 0, ours, theirs[:, None])

    def _fade_feet(self, feet: Feet, floor: Floats, own: Pose, influence: Floats) -> Floats:
        """In place, and returns their floor. Two feet that stand still give one that does, unlike two legs' angles."""
        theirs, share = Feet.of(own), influence[:, None]
        own_soles = self._lock.clearance(theirs, 0 * floor)
        own_floor = own_soles.min(axis=1, keepdims=True)
        lifts = np.array([self._lock.clearance(feet, floor), own_soles - own_floor])
        shares = np.array([share, 1 - share])
        feet.ankle += (theirs.ankle - feet.ankle) * (1 - share[..., None])
        feet.rotation = slerp(feet.rotation, theirs.rotation, 1 - share)
        lift = (np.maximum(lifts, 0.0) * np.minimum(shares / _FULL_LIFT_INFLUENCE, 1.0)).max(axis=0)
        feet.ankle[..., 2] += np.maximum(lift - (np.maximum(lifts, 0.0) * shares).sum(axis=0), 0.0)
        return floor + (own_floor - floor) * (1 - share)

    def _last_feet(self, carrier: Floats | None) -> Feet | None:
        """As they were shown, and have been carried since."""
        if self._last is None:
            return None
        feet, before = Feet.of(self._last[0]), self._last[1]
        if carrier is None or before is None:
            return feet
        motion = (carrier @ np.linalg.pinv(before))[:, None]
        turn = motion[..., :3, :3]
        return Feet(rotate(turn, feet.ankle) + motion[..., :3, 3], turn @ feet.rotation)


def _midway(share: Floats) -> Floats:
    """From 0 at either end of a blend to 1 between."""
    return clamp(np.minimum(share, 1 - share) / _BLENDING_SHARE, 0.0, 1.0)


def _faded(own: Pose, pose: Pose, weight: Floats) -> Pose:
    rows, faded = np.flatnonzero(weight.min(axis=1) < 1), pose.copy()
    own, pose, weight = select(own, rows), select(pose, rows), weight[rows]
    mixed, bones = blend(own, pose, weight), bones_of(own)
    bones += (bones_of(pose) - bones) * weight[..., None]
    assign(faded, rows, repose(mixed, mixed.position[:, Joint.HIPS], mixed.local_rotations(), bones))
    return faded


def _with_back_of(base: Pose, pose: Pose, played: Bools) -> Pose:
    """The solver rights the head of whom it stands up, and replaces a goalkeeper's spine, which an action must not."""
    rows = np.flatnonzero(played[:, Joint.SPINE : ARM_JOINTS.start].any(axis=1))
    posed, pose, back = select(pose, rows), pose.copy(), played[rows]
    back[:, Joint.HIPS] = back[:, ARM_JOINTS.start :] = False
    local = np.where(back[..., None, None], select(base, rows).local_rotations(), posed.local_rotations())
    assign(pose, rows, repose(posed, posed.position[:, Joint.HIPS], local))
    return pose
