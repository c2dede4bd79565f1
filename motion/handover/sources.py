"""The pose under the solver's: the user's own animation, with the actions that are played over it.

It settles which of those has each part at each step. Named lengths and speeds are in the body's own units.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.geometry import (
    IDENTITY,
    UP,
    about,
    clamp,
    inverse,
    length,
    rotate,
    smoothstep,
    wrapped,
)
from ..body.ground import Solids
from ..body.parts import ARMS, PART_OF_JOINT, PARTS, Part
from ..body.skeleton import FEET, GAZE_JOINTS, HANDS, JOINTS, PARENT, THIGHS, Body, Joint, Pose, bones_of, repose
from ..clips.clip import Clip, LocalPose
from ..clips.layers import AT_REST, Layer
from ..control.control_rig import ControlRig
from ..locomotion.home import Home
from ..locomotion.locomotion import Locomotion
from ..requests.kinds import Stance
from ..requests.plays import Plays
from .fades import fading_layers, unfade
from .frames import HEADING, PLACE, Frame, facing_of
from .placement import Placement
from .rising import STANDING_SHARE, TRANSITION_TIME, Rising

# How long the transitions take.
_ENTERING_SECONDS = 0.22
_LEAVING_SECONDS = 0.42
_LEAST_WEIGHT = 0.01
_RESTING_SECONDS = 0.4  # After it has come to a stand, an animation that plays on has its legs again.
# It has been sent somewhere when its goal is further off than these.
_SENT_DISTANCE = 0.1
_SENT_RADIANS = np.radians(10)
_UNDER_WAY_SPEED = 0.3
_NO_SOURCE = 0
_JOINT_OF_PART = [Joint.HIPS, Joint.SPINE, Joint.HAND_L, Joint.HAND_R]


@dataclass
class _Played:
    row: int
    clip: Clip
    start: float
    number: int  # From 1 up.
    joints: Bools = field(default_factory=lambda: np.zeros(JOINTS, bool))  # That it has now.
    fade: Floats = field(default_factory=lambda: np.zeros(JOINTS))  # Of the bones that each joint carries.


@dataclass(frozen=True)
class Demands:
    """What else wants each body."""

    barred: Bools  # (A, PARTS) A beat has it.
    has_task: Bools  # (A,) A behaviour's task has begun.


class Sources:
    def __init__(self, body: Body, rig: ControlRig, home: Home, locomotion: Locomotion, timed: Bools) -> None:
        """`timed` (A, PARTS) marks the parts that are the user's only while their animation plays."""
        self._body, self._rig, self._home, self._locomotion, self._timed = body, rig, home, locomotion, timed
        agents, self._is_timed = len(timed), bool(timed.any())
        self.placement = Placement(body, rig, home, locomotion)
        self.rising = Rising(body, rig, locomotion)
        self._base: Pose | None = None  # Of the last step.
        self._rest_bones = body.rest - body.rest[:, PARENT]
        self._played: list[_Played] = []
        self._count = 0
        self.is_in_use = False  # Otherwise the base pose is the character's own, and all that follows is zero.
        self.theirs = np.zeros((agents, PARTS))  # How far the user's animation has each of those parts.
        self.played = np.zeros((agents, JOINTS), int)  # The number of the action that has each joint.
        self.switched = np.zeros((agents, JOINTS))  # The seconds of the transition that each begins in this step.
        self.jumps = np.zeros(agents, bool)  # A part has begun or ceased to be theirs.
        self.holds_legs = np.zeros(agents, bool)  # A behaviour's walk must wait.
        self._source: Ints = np.zeros(agents, int)  # Of the legs: an action's number, or less than 0 for a strip.
        self._given_up = np.zeros(agents, int)  # The strip from which it last took its legs.
        self._is_sent, self._interrupts, self._was_cut = np.zeros((3, agents), bool)
        self._rests_from, self._held_at = np.zeros((2, agents))
        # Bones that we do not map are held through a cut, or put at rest under a walk that no longer counts.
        self._held, self._resting = np.zeros((2, agents, PARTS))
        self._held_bones = self._rest_bones.copy()
        self._fading: list[Layer] = []
        self._last: tuple[float, Pose] | None = None

    def play(self, row: int, clip: Clip, start: float) -> None:
        self._count += 1
        self._played.append(_Played(row, clip, start, self._count))

    @property
    def played_parts(self) -> Bools:
        """(A, PARTS)"""
        return self.played[:, _JOINT_OF_PART] > 0

    @property
    def switched_parts(self) -> Bools:
        return self.switched[:, _JOINT_OF_PART] > 0

    @property
    def head_share(self) -> Floats:
        """(A,) How far actions have the head."""
        share = np.zeros(len(self._source))
        for one in self._played:
            share[one.row] = max(share[one.row], smoothstep(one.fade)[Joint.HEAD] * one.clip.moves[Joint.HEAD])
        return share

    def seconds_to_rise(self) -> Floats | float:
        """(A,) From where an animation has it, or has left it."""
        if self._base is None:
            return 0.0
        return self.rising.seconds_needed(self._base, self._home.floor, self.placement.follows)

    def own_layers(self) -> list[Layer]:
        """Those that stand in for the character's own animation."""
        return self._fading + [
            Layer(row, None, float(time[row]), smoothstep(weight[row, PART_OF_JOINT]))
            for weight, time in ((self._held, self._held_at), (self._resting, np.full(len(self._held), AT_REST)))
            for row in np.flatnonzero(weight.any(axis=1)).tolist()
        ]

    def played_layers(self, now: float) -> list[Layer]:
        return [
            Layer(one.row, one.clip, (now - one.start) * one.clip.fps, smoothstep(one.fade)) for one in self._played
        ]

    def step(
        self, now: float, own: Pose, plays: Plays | None, asking: Callable[[], Demands], solids: Solids | None
    ) -> Pose:
        """Move on to `now`, and return the base pose."""
        if not (self._is_timed or self._played or self.is_in_use):
            return own
        agents, is_first, demands = len(self._source), now == 0, asking()
        frame, plays = Frame.of(plays, agents), plays or Plays.in_the_world(agents)
        self.switched[:] = 0.0
        is_sent = self._is_being_sent(demands)
        before = self.theirs
        self._note_strips(now, own, plays, is_sent)
        self._note_actions(now, demands)
        self._choose_legs(now, own, plays, frame, demands, is_sent, before[:, Part.LEGS], solids)

        self.jumps = ((self.theirs > 0) != (before > 0)).any(axis=1) | self.placement.is_placing
        rows = np.flatnonzero(self.placement.follows)
        source, end = np.zeros((2, agents, 3))
        if len(rows):
            local = self._local(rows, now, own, plays, frame)
            pose = repose(select(own, rows), local.hips, local.rotation, local.bones)
            source[rows, PLACE] = pose.position[:, THIGHS, PLACE].mean(axis=1)
            source[rows, HEADING], end[rows] = facing_of(pose.rotation[:, Joint.HIPS]), self.rising.spots(rows, pose)
        if is_first:
            self.placement.begin(self.placement.follows, source)
        is_cut = plays.is_cut[:, Part.LEGS] & (self._source < 0)
        is_placing = self.placement.is_placing & self.placement.follows
        self.placement.follow(source, end, is_cut, plays.is_tied[:, Part.LEGS] & (self._source < 0))
        is_whole = (self._source > 0) | (self.theirs[:, Part.LEGS] > 1 / 2)
        self._switch(is_placing & is_whole, Part.LEGS, _ENTERING_SECONDS)
        self._home.follows, self._last = self.placement.follows.copy(), (now, own)
        self._home.floor = frame.world(np.outer(self.placement.level, UP))[:, 2]
        self._home.at_rest = self._home.is_free & ~self.placement.follows
        self.is_in_use = self._is_timed or bool(self._played or self.switched.any())
        if is_first:
            self.switched[:] = 0.0
        self._base = self.pose_at(now, own, plays)
        return self._base

    def pose_at(self, now: float, own: Pose, plays: Plays | None) -> Pose:
        """At any tick of the present step. It is `own` itself if that needs no change."""
        if not self.is_in_use:
            return own
        placement, agents = self.placement, len(self._source)
        differs = placement.follows & (placement.motion.any(axis=1) | (placement.level != 0))
        differs |= self._held.any(axis=1) | self._resting.any(axis=1)
        differs[[one.row for one in self._played]] = True
        if plays is not None:
            differs |= ((plays.weight > 0) & ((plays.weight < 1) | (self.theirs == 0))).any(axis=1)
        if not differs.any():
            return own
        rows, frame = np.flatnonzero(differs), Frame.of(plays, agents)
        local = self._local(rows, now, own, plays or Plays.in_the_world(agents), frame)
        motion, level = (one[rows] for one in (placement.motion, placement.level))
        follows, frame = placement.follows[rows], select(frame, rows)
        turn = about(UP, motion[:, HEADING] * follows)
        hips = rotate(turn, local.hips) + np.column_stack([motion[:, PLACE], level]) * follows[:, None]
        local.rotation[:, Joint.HIPS] = frame.rotation @ turn @ local.rotation[:, Joint.HIPS]
        placed, base = repose(select(own, rows), frame.world(hips), local.rotation, local.bones), own.copy()
        placed.grip, placed.toes = local.grip, local.toes
        assign(base, rows, placed)
        return base

    def _is_being_sent(self, demands: Demands) -> Bools:
        locomotion, trajectory = self._locomotion, self._locomotion.trajectory
        has_goal = length(trajectory.goal.place - trajectory.place) > _SENT_DISTANCE
        has_goal |= np.abs(wrapped(trajectory.goal.heading - trajectory.heading)) > _SENT_RADIANS
        return ~locomotion.stays_home & (has_goal | demands.has_task | demands.barred[:, Part.LEGS])

    def _note_strips(self, now: float, own: Pose, plays: Plays, is_sent: Bools) -> None:
        before = self.theirs
        newly_sent, self._is_sent = is_sent & ~self._is_sent, self._is_sent | is_sent
        weight = np.where(self._is_sent[:, None], plays.played_once_sent, plays.played)
        self.theirs = weight * (weight > _LEAST_WEIGHT) * self._timed
        changes = plays.is_cut | (newly_sent[:, None] & (plays.played_once_sent < plays.played))
        for part in (Part.SPINE, Part.ARM_L, Part.ARM_R):
            plays_on = self.theirs[:, part] > 0
            self._switch(changes[:, part] & plays_on, part, _ENTERING_SECONDS)
            self._switch(changes[:, part] & ~plays_on & ((before[:, part] > 0) | self._was_cut), part, _LEAVING_SECONDS)
        is_cut, seconds = plays.is_cut.any(axis=1), self._rig.build.seconds[:, None]
        if self._last and (begins := is_cut & ~self._was_cut).any():
            self._held_at[begins], self._held_bones[begins] = self._last[0], bones_of(select(self._last[1], begins))
        self._held = np.where(plays.is_cut, 1.0, np.maximum(self._held - seconds / _LEAVING_SECONDS, 0.0))
        resting = (plays.played - plays.played_once_sent) * self._is_sent[:, None]
        step = seconds / _LEAVING_SECONDS if now else 1.0
        self._fading = fading_layers(plays)
        self._resting, self._was_cut = clamp(resting, self._resting - step, self._resting + step), is_cut

    def _note_actions(self, now: float, demands: Demands) -> None:
        rig, barred, follows = self._rig, demands.barred.copy(), self.placement.follows
        # Legs that the user's keys are taking somewhere walk on.
        is_led = self._locomotion.stays_home & (length(self._home.velocity) > _UNDER_WAY_SPEED) & ~follows
        is_keyed = rig.legs_keyed & ~self.rising.is_under_way
        barred[:, Part.LEGS] |= is_keyed | ((rig.holds_posture | is_led) & (self._source <= 0))
        barred[:, ARMS] |= rig.has_hold_with_both[:, None]
        played = np.zeros_like(self.played)
        for one in self._played:
            is_on, step = now < one.start + one.clip.seconds_played, rig.build.seconds[one.row]
            is_free = ~barred[one.row, PART_OF_JOINT]
            one.joints = one.clip.moves & is_free & is_on
            shows = (is_free | ~one.clip.moves) & is_on
            one.fade = clamp(shows * 1.0, one.fade - step / _LEAVING_SECONDS, one.fade + step / _ENTERING_SECONDS)
            played[one.row, one.joints] = one.number
        self._played = [one for one in self._played if one.fade.any() or now < one.start + one.clip.seconds_played]
        changed, self.played = played != self.played, played
        self.switched[changed] = np.where(played > 0, _ENTERING_SECONDS, _LEAVING_SECONDS)[changed]

    def _choose_legs(
        self,
        now: float,
        own: Pose,
        plays: Plays,
        frame: Frame,
        demands: Demands,
        is_sent: Bools,
        last_weight: Floats,
        solids: Solids | None,
    ) -> None:
        rig, locomotion, placement, action = self._rig, self._locomotion, self.placement, self.played[:, Joint.HIPS]
        has_strip, was_strip = self.theirs[:, Part.LEGS] > 0, self._source < 0
        is_cut = plays.is_cut[:, Part.LEGS]
        self._interrupts &= has_strip & plays.strip_runs & ~demands.barred[:, Part.LEGS]
        is_taken = was_strip & (rig.legs_keyed | (is_sent & ~self._interrupts))
        self._given_up[is_taken] = plays.strip[is_taken]

        is_busy = demands.barred[:, Part.LEGS] | rig.legs_keyed
        is_moving = ~locomotion.footsteps.settled | demands.has_task
        self._rests_from[is_busy | is_moving | (rig.stance != Stance.AT_EASE) | placement.follows] = now
        hips = frame.local(own.position[:, Joint.HIPS])
        stands = hips[:, 2] > STANDING_SHARE * self._body.rest[:, Joint.HIPS, 2]
        is_back = (stands & (now > self._rests_from + _RESTING_SECONDS)) | ~locomotion.away
        is_new = plays.strip != self._given_up
        is_busy &= ~(is_new & self.rising.is_under_way & ~demands.barred[:, Part.LEGS])
        begins = has_strip & ~is_busy & ~is_taken & (is_new | is_back)
        source = np.where(action > 0, action, -plays.strip * ((was_strip & has_strip & ~is_taken) | begins))

        follows = source != _NO_SOURCE
        goes_on = was_strip & (source < 0) & ~(is_cut & ~placement.is_placing)
        if (ends := ~follows & placement.follows).any():
            is_walking = was_strip & (last_weight < 1 / 2)
            placement.release(ends, is_walking, frame, now, solids)
            self._switch(ends & ~is_walking, Part.LEGS, _LEAVING_SECONDS)
            rises = self.rising.begin(ends & ~is_walking & ~rig.legs_keyed & self._body.has_legs, self._base or own)
            self.switched[rises] = (TRANSITION_TIME * rig.build.tempo)[rises, None]
        if now == 0:
            placement.follows |= follows
        elif (starts := follows & ~goes_on & ((source != self._source) | (source < 0))).any():
            is_under_way = demands.has_task | (length(locomotion.trajectory.velocity) > _UNDER_WAY_SPEED)
            self._interrupts |= starts & (source < 0) & is_new & is_under_way & ~locomotion.stays_home
            placement.take_over(starts, frame, now)
            self.switched[self.rising.cancel(starts)] = _LEAVING_SECONDS
        locomotion.stays_home |= follows
        self.theirs[:, Part.LEGS] *= source < 0
        self._source, self.holds_legs = source, (source > 0) | (self._interrupts & follows)

    def _switch(self, who: Bools, part: Part, seconds: float) -> None:
        self.switched[who[:, None] & (part == PART_OF_JOINT) & (self.switched == 0)] = seconds

    def _local(self, rows: Ints, now: float, own: Pose, plays: Plays, frame: Frame) -> LocalPose:
        """Those rows in their objects' frames, before they are placed."""
        own, frame = select(own, rows), select(frame, rows)
        local = LocalPose(
            frame.local(own.position[:, Joint.HIPS]), own.local_rotations(), bones_of(own), own.grip, own.toes
        )
        local.rotation[:, Joint.HIPS] = inverse(frame.rotation) @ local.rotation[:, Joint.HIPS]
        if self._is_timed:
            rest, rest_bones, plays = self._body.rest[rows, Joint.HIPS], self._rest_bones[rows], plays.of_rows(rows)
            unfade(local, rest, rest_bones, plays)
            rests = ((plays.weight > 0) & (self.theirs[rows] == 0))[:, PART_OF_JOINT]
            # Keys on the head alone make no part the user's, so the head is left as it is.
            rests[:, GAZE_JOINTS] &= self._resting[rows, Part.SPINE, None] > 0
            local.rotation[rests], local.hips[rests[:, Joint.HIPS]] = IDENTITY, rest[rests[:, Joint.HIPS]]
            for share, held in ((self._held, self._held_bones[rows]), (self._resting, rest_bones)):
                local.bones[:] += (held - local.bones) * smoothstep(share[rows][:, PART_OF_JOINT, None])
        for one in self._played:
            for at in np.flatnonzero(rows == one.row).tolist():
                _lay_over(local.row(at), one, now)
        return local


def _lay_over(local: LocalPose, played: _Played, now: float) -> None:
    """Of one body, in place."""
    clip, joints = played.clip, played.joints
    pose = clip.local_pose((now - played.start) * clip.fps)
    local.rotation[joints] = pose.rotation[joints]
    local.bones[:] += (pose.bones - local.bones) * (smoothstep(played.fade) * clip.moves)[:, None]
    if joints[Joint.HIPS]:
        local.hips[:] = pose.hips
    local.grip[joints[HANDS]], local.toes[joints[FEET]] = pose.grip[joints[HANDS]], pose.toes[joints[FEET]]
