"""Catching what flies, and reaching for what is slow: from the belief about the focus to a meeting with it."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.geometry import UP, clamp, direction_of, heading_of, length, smoothstep, turned_by, unit, wrapped
from ..body.parts import UPPER_BODY, Part, mask_of
from ..body.skeleton import UPPER_ARMS
from ..control.control_rig import act
from ..moves.intercept import AHEAD, Choice, Workspace, choose_intercept
from ..moves.mechanics import Mechanics
from ..requests.kinds import Movement, Stance
from ..requests.knowledge import Knowledge
from ..requests.requests import Catch, Intercept
from .skill import Situation, Skill

# Shares are of the arm's reach.
_LARGEST_RADIUS_SHARE = 0.6
_TRIES_OUT_OF_REACH_SHARE = 0.1
_GIVES_UP_OUT_OF_REACH_SHARE = 0.4
_TRIES_LATE_SECONDS = 0.1
_GIVES_UP_LATE_SECONDS = 0.3
# What is faster is met, and what is slower is followed by a hand.
_QUICK_SPEED = 1.8
_FOLLOWING_LAG_SECONDS = 0.07
# What has only just been noticed may be still, or may have only begun to fall.
_JUDGING_SECONDS = 0.27
_TOO_LATE_TO_CORRECT_SECONDS = 0.05
# The hands stay ready after a meeting.
_WARY_SECONDS = 0.5
# A new meeting point is trusted wholly only when it is this near in time.
_TRUSTED_WITHIN_SECONDS = 0.2
# It steps until the point is within these bounds, to the side and ahead; further ahead when low and less when high.
_COMFORT_MIN_METRES = np.array([-0.12, 0.36])
_COMFORT_MAX_METRES = np.array([0.12, 0.5])
_DEPTH_BY_HEIGHT = ((0.4, 1.0, 1.5, 2.0), (0.08, 0.06, 0.0, -0.17))
# The further off its place is, the more it turns to run there.
_STARTS_RUNNING_METRES = 0.7
_FULLY_RUNNING_METRES = 1.5
_MOST_RUNNING_TURN_RADIANS = 1.25
_HEAD_ON_SHARE = 0.6


class Catching(Skill):
    takes = (Catch,)
    parts = UPPER_BODY

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        agents, self._reach, self._interceptor = mechanics.agents, mechanics.reach, mechanics.interceptor
        self._lean = 0.7 * self._build.trunk * np.sin(mechanics.setup.settings.torso_lean)
        self._noticed, self._wary_until = np.zeros(agents), np.full(agents, -np.inf)
        self._stimulus: Ints = np.full(agents, -1)
        self._planned = np.full((agents, 3), np.nan)
        self._quick_at = np.full(agents, -np.inf)
        self._asked, self._was_asked, self._may_step, self._slow_things = np.zeros((4, agents), bool)
        self.going: Bools = np.zeros(agents, bool)  # For a thing.
        self.wary: Bools = np.zeros(agents, bool)  # It has gone for one of late.
        self._quick = np.zeros(agents, bool)  # That one flew.

    def start(self, who: Bools, request: Catch) -> None:
        self._asked[who], self._slow_things[who] = True, request.slow_things
        np.copyto(self._may_step, request.may_step, where=who)

    def cancel(self, who: Bools) -> None:
        act(self._reach.withdraw, self.going & who)
        self._interceptor.stop_stepping(self.going & who)
        self.going[who] = self.wary[who] = self._was_asked[who] = self._mechanics.intent.ready[who] = False

    def decide(self, situation: Situation) -> None:
        mechanics, concerned, now = self._mechanics, self._asked | self._was_asked | self.going, situation.now
        focus = situation.knowledge.focus
        self._noticed[focus.stimulus != self._stimulus], self._stimulus = now, focus.stimulus
        if not np.count_nonzero(concerned):
            return
        who = self._asked & mechanics.body.has_arms
        self._pursue(now, who, situation.knowledge, self._may_step & mechanics.can_step)
        alert = self.wary & (now < self._quick_at + _WARY_SECONDS) & ~self._rig.has_hold
        self._rig.take_stance(concerned, np.where(alert, Stance.ALERT, Stance.AT_EASE))
        self._was_asked, self._asked = self._asked, np.zeros_like(who)

    def _pursue(self, now: float, who: Bools, knowledge: Knowledge, steps: Bools) -> None:
        """Go for the focus, if it is worth it. Only those that may take `steps` (A,) crouch, run or jump."""
        reach, focus, build = self._reach, knowledge.focus, self._rig.build
        arm = build.arm_reach * build.scale
        worthwhile = who & (focus.stimulus >= 0) & (focus.radius < _LARGEST_RADIUS_SHARE * arm) & (focus.spread < arm)
        worthwhile &= ~focus.is_character
        self._mechanics.intent.ready = (
            who
            & (knowledge.held < 0)
            & ((focus.stimulus < 0) | (focus.radius < _LARGEST_RADIUS_SHARE * arm) | focus.is_character)
        )
        worthwhile &= (knowledge.held < 0) & (focus.moving | self.going | (now - self._noticed > _JUDGING_SECONDS))
        worthwhile &= self._slow_things | (length(focus.velocity) > _QUICK_SPEED * build.tempo) | self.going
        closing = (
            self.going
            & self._quick
            & reach.hands.any(axis=1)
            & (reach.aim.due < _TOO_LATE_TO_CORRECT_SECONDS)
            & (knowledge.held < 0)
        )
        act(reach.close_fingers, closing | (self.going & (now - focus.felt_at < _FOLLOWING_LAG_SECONDS)))
        # Hands that the thing has not come to go on to a later point.
        closing &= length(focus.position + focus.velocity * reach.aim.due[:, None] - reach.aim.point) < 0.3 * arm
        going = np.zeros_like(who)
        if (worthwhile := worthwhile & ~closing).any():
            going = self._go_for(now, worthwhile, knowledge, steps)
        act(reach.withdraw, self.going & ~going & ~closing & (knowledge.held < 0))
        self._interceptor.stop_stepping(self.going & ~going & ~closing)
        self.going = going | closing
        self._planned[~self.going] = np.nan
        self._quick_at[self.going & self._quick] = now
        self._wary_until[self.going] = now + _WARY_SECONDS
        self.wary = who & (now < self._wary_until)

    def _go_for(self, now: float, who: Bools, knowledge: Knowledge, steps: Bools) -> Bools:
        rig, focus, build = self._rig, knowledge.focus, self._rig.build
        scale, tempo, heading = build.scale[:, None], build.tempo[:, None], rig.root.heading
        is_seated = (rig.holds_posture & rig.legs_keyed)[:, None]
        pelvis = np.where(is_seated, rig.root.world(rig.rest.pelvis), rig.root.origin + UP * 0.93)
        own = self._mechanics.own.position[:, UPPER_ARMS].mean(axis=1) / scale
        shoulders = np.where(steps[:, None] | is_seated, pelvis + UP * build.trunk[:, None], own)
        path = focus.position[:, None].repeat(len(AHEAD), 1)
        # A belief at rest still drifts a little, and a second of that would lead the hand astray.
        if (moving := who & focus.moving).any():
            path[moving] = knowledge.forecast(np.tile(now + AHEAD, (len(who), 1))).position[moving]
        path = turned_by(path / scale[..., None] - shoulders[:, None], -heading[:, None])
        speed = length(np.diff(path[:, :12], axis=1)) / np.diff(AHEAD[:12]) * tempo
        quick = speed.max(axis=1) > _QUICK_SPEED
        self._quick[who] = quick[who]
        path[~quick] = turned_by(focus.position / scale - shoulders, -heading)[~quick, None]

        height = shoulders[:, 2] - rig.root.origin[:, 2]
        measures = build.arm_reach, build.shoulder, self._lean, height, steps & quick
        planned = turned_by(self._planned / scale - shoulders, -heading)
        choice = choose_intercept(path, AHEAD / tempo, Workspace(*(one[:, None] for one in measures)), planned)
        going = who & (
            choice.excess
            < build.arm_reach * np.where(self.going, _GIVES_UP_OUT_OF_REACH_SHARE, _TRIES_OUT_OF_REACH_SHARE)
        )
        going &= choice.late < np.where(self.going, _GIVES_UP_LATE_SECONDS, _TRIES_LATE_SECONDS)
        point = (shoulders + turned_by(choice.point, heading)) * scale
        if (going & quick).any():
            self._meet(now, going & quick, point, choice, knowledge, steps)
        if (going & ~quick).any():
            self._follow(now, going & ~quick, knowledge, unit(point - shoulders * scale))
        return going

    def _meet(self, now: float, who: Bools, point: Floats, choice: Choice, knowledge: Knowledge, steps: Bools) -> None:
        rig, focus, build = self._rig, knowledge.focus, self._rig.build
        trust = clamp(_TRUSTED_WITHIN_SECONDS / choice.ahead, 0.35, 1.0)[:, None]
        point = np.where(np.isnan(self._planned), point, self._planned + (point - self._planned) * trust)
        self._planned[who] = point[who]

        place, target = rig.root.origin[:, :2], point / build.scale[:, None]
        coming_from = focus.position[:, :2] / build.scale[:, None] - place
        far_off = smoothstep(length(coming_from) / 1.5 - 0.5) * steps
        heading = rig.root.heading + wrapped(heading_of(coming_from) - rig.root.heading) * far_off
        depth = columns(0.0, np.interp(target[:, 2] - rig.root.origin[:, 2], *_DEPTH_BY_HEIGHT))
        offset = turned_by(target[:, :2] - place, -heading)
        way = turned_by(offset - clamp(offset, _COMFORT_MIN_METRES + depth, _COMFORT_MAX_METRES + depth), heading)
        running = (
            smoothstep((length(way) - _STARTS_RUNNING_METRES) / (_FULLY_RUNNING_METRES - _STARTS_RUNNING_METRES))
            * steps
        )
        heading += running * clamp(
            wrapped(heading_of(way) - heading), -_MOST_RUNNING_TURN_RADIANS, _MOST_RUNNING_TURN_RADIANS
        )

        ahead = columns(*direction_of(rig.root.heading).T, 0.0)
        facing = unit(
            (1 - _HEAD_ON_SHARE) * ahead - _HEAD_ON_SHARE * turned_by(unit(choice.velocity), rig.root.heading)
        )
        stand = (place + way) * build.scale[:, None]
        time = now + choice.ahead * build.tempo
        intercept = Intercept(point, time, focus.radius, np.zeros(len(who)), heading, facing, stand)
        self._interceptor.aim(now, who, intercept)
        self._interceptor.choose(who, steps, dives=np.zeros_like(who))

    def _follow(self, now: float, who: Bools, knowledge: Knowledge, facing: Floats) -> None:
        rig, reach, focus, rows = self._rig, self._reach, knowledge.focus, np.flatnonzero(who)
        drift = focus.velocity * focus.moving[:, None]
        point = focus.position + drift * _FOLLOWING_LAG_SECONDS
        reach.aim_at(now, who, point, now + _FOLLOWING_LAG_SECONDS, focus.radius, facing, wrap=0.7, drift=drift)
        target = rig.local(np.arange(len(who)), point)
        hands = reach.hands_for(target[:, 0], focus.radius)[rows]
        reach.extend(rows, hands, 0.0, 0.55)
        rig.claim(rows, Movement.REACH, mask_of(Part.SPINE), 0.3)
        reach.lean(rows, target[rows], hands, np.zeros(len(rows), bool), np.full(len(rows), 0.3))
