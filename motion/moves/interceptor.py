"""The one interceptor: it picks the cheapest skill that is on time for an intercept, and picks again while it can.

In rising order of cost: steps and a lean, a jump, a foot block, a collapse and a dive.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, columns, select
from ...basics.geometry import clamp, length, smoothstep, turned_by
from ..body.controls import FOOT_TARGET
from ..body.parts import WHOLE_BODY, Part, mask_of
from ..control.control_rig import ControlRig, act
from ..locomotion.locomotion import Locomotion
from ..requests.kinds import URGENT, Movement, Save
from ..requests.requests import Intercept
from . import jump
from .diving import Diving
from .push import lead_time
from .reach import Reach

# Ranges are to the side. Lengths and times are for an adult.
_SCOOP_RANGE_METRES = 0.5
_CATCH_RANGE_METRES = 0.95
_COLLAPSE_RANGE_METRES = 1.45
_SCOOP_HEIGHT_METRES = 0.4
_CATCH_HEIGHT_METRES = 1.0
_ADULT_REACH_METRES = 1.2
_BLOCK_RANGE_METRES = 1.05
_BLOCK_HEIGHT_METRES = 0.4
_BLOCK_WITHIN_SECONDS = 0.34
# A lead is how long before the intercept a part sets out.
_TRUNK_LEAD_SECONDS = 0.5
_HAND_LEAD_SECONDS = 0.45
_JUMP_EXTRA_LEAD_SECONDS = 0.05
# One who is unsure of the ball's height watches it for longer, and then jumps higher by its doubt.
_JUMP_DELAY_SECONDS_PER_METRE = 0.4
_LONGEST_JUMP_DELAY_SECONDS = 0.12
_MOST_SPARE_JUMP_METRES = 0.12
_TRUNK_EARLY_SECONDS = 0.02  # The trunk is in place just before the ball.
_TRUNK_RECOVERY_SECONDS = 0.28
_SHORTEST_REACH_SECONDS = 0.06
_LONGEST_REACH_SECONDS = 0.25
# A ball that flies is taken at this share of the arms' reach, which leaves room to correct and to give.
_CATCHING_REACH_SHARE = 0.78
_WORTH_A_STEP_METRES = 0.06
_LATEST_STEP_SECONDS = 0.1
# Time beyond this adds to the range on its feet, at 1 m/s.
_STEP_START_SECONDS = 0.25
_MOST_STEP_GAIN_METRES = 0.4
# It stops stepping this long before it must set out.
_SETTLE_BEFORE_JUMP_SECONDS = 0.3
_SETTLE_BEFORE_SAVE_SECONDS = 0.12
_GROUNDED_FOOT_METRES = 0.01
# A save may begin this long before a hop lands.
_DIVE_BEFORE_LANDING_SECONDS = 0.3
_JUMP_BEFORE_LANDING_SECONDS = 0.15
_LEAST_DIVE_LEAD_SECONDS = 0.05
_LEAST_JUMP_LEAD_SECONDS = 0.2
_UNDER_THE_BALL_METRES = 0.45
_KEEPER_UNDER_THE_BALL_METRES = 0.2
_DELAYED_JUMP_LEAD_SECONDS = 0.46
_SHUFFLING_SPEED = 2.2
_RUNNING_SPEED = 4.2
# With this long before it must dive, and twice this far to go, it turns its hips this far and runs across.
_RUN_ACROSS_SECONDS = 0.2
_RUN_ACROSS_METRES = 1.0
_RUN_ACROSS_TURN_RADIANS = np.radians(45)
_RUN_ACROSS_SPEED = 3.1
_LONGEST_DIVE_SECONDS = 0.68  # From a run to the ball.
_MAKES_SAVES = np.isin(list(Movement), (Movement.REACH, Movement.JUMP, Movement.DIVE))
_SPINE = mask_of(Part.SPINE)


class Interceptor:
    def __init__(self, rig: ControlRig, locomotion: Locomotion, reach: Reach, diving: Diving) -> None:
        agents = len(rig.step)
        self._rig, self._locomotion, self._reach, self._diving = rig, locomotion, reach, diving
        point, facing = np.zeros((2, agents, 3))
        time, radius, doubt, heading = np.zeros((4, agents))
        self.intercept = Intercept(point, time, radius, doubt, heading, facing, np.zeros((agents, 2)))
        self._save = np.zeros(agents, int)
        self.two_handed = np.zeros(agents, bool)  # It uses both hands whatever the ball.

    @property
    def save(self) -> Ints:
        """(A,) The `Save` that it is making."""
        return self._save * _MAKES_SAVES[self._rig.claims.owner[:, Part.SPINE]]

    @property
    def offset(self) -> Floats:
        """(A, 3) The intercept's point in the body's units: right and ahead of the pelvis, and above the ground."""
        rig = self._rig
        offset = turned_by((self.intercept.point - rig.pelvis) / rig.build.scale[:, None], -self.intercept.heading)
        offset[:, 2] = self.intercept.point[:, 2] / rig.build.scale - rig.root.origin[:, 2]
        return offset

    @property
    def _speed_across(self) -> Floats:
        """(A,) To the right, as it will face the intercept."""
        return turned_by(self._locomotion.trajectory.velocity, -self.intercept.heading)[:, 0]

    def aim(self, now: float, who: Bools, intercept: Intercept) -> None:
        rows = np.flatnonzero(who)
        assign(self.intercept, rows, select(intercept, rows))
        self._reach.aim_at(now, who, intercept.point, intercept.time, intercept.radius, intercept.facing)

    def choose(self, who: Bools, steps: Bools, dives: Bools, rooted: Bools | bool = False) -> None:
        """Begin or correct a save. The `rooted` stay on their spot, though they may go down beside it."""
        rig, build, intercept, due = self._rig, self._rig.build, self.intercept, self._reach.due
        upright = who & rig.claims.available(Movement.REACH, WHOLE_BODY)
        across, _, height = self.offset.T
        distance, doubt = np.abs(across), intercept.doubt / build.scale
        # A step brings more into reach, when there is time for one.
        on_feet = (
            np.interp(height, (_SCOOP_HEIGHT_METRES, _CATCH_HEIGHT_METRES), (_SCOOP_RANGE_METRES, _CATCH_RANGE_METRES))
            * build.reach
            / _ADULT_REACH_METRES
        )
        near = ~dives | (distance < on_feet + clamp(due - _STEP_START_SECONDS, 0.0, _MOST_STEP_GAIN_METRES))
        overhead = steps & (height > jump.standing_reach(build))
        unsure = np.minimum(_JUMP_DELAY_SECONDS_PER_METRE * doubt, _LONGEST_JUMP_DELAY_SECONDS)
        lead = np.where(
            near,
            np.where(overhead, jump.jump_lead(build, height) + _JUMP_EXTRA_LEAD_SECONDS - unsure, _TRUNK_LEAD_SECONDS),
            # It does not throw itself early at a ball that may yet prove nearer.
            lead_time(distance - doubt, height, self._speed_across * np.sign(across)),
        )
        # The start of a long dive is better spent running, which leaves it time to see where the ball is going.
        runs = ~self._locomotion.footsteps.settled | (due > _LONGEST_DIVE_SECONDS + _SETTLE_BEFORE_SAVE_SECONDS)
        lead = np.where(~near & runs & ~np.asarray(rooted), np.minimum(lead, _LONGEST_DIVE_SECONDS), lead)
        go = upright & (due <= lead)

        hopping = rig.claims.running(Movement.HOP)
        landing = np.where(hopping, rig.claims.until[:, Part.LEGS] - rig.now, 0.0)
        grounded = (rig.controls[:, FOOT_TARGET[:, 2]].min(axis=1) < _GROUNDED_FOOT_METRES) & (
            landing < _DIVE_BEFORE_LANDING_SECONDS
        )
        leaving = go & ~near & grounded & (distance > doubt) & (due > _LEAST_DIVE_LEAD_SECONDS)
        blocking = (
            leaving & (distance < _BLOCK_RANGE_METRES) & (height < _BLOCK_HEIGHT_METRES) & (due < _BLOCK_WITHIN_SECONDS)
        )
        collapsing = leaving & ~blocking & (distance < _COLLAPSE_RANGE_METRES) & (height < _CATCH_HEIGHT_METRES)
        # A jump that took over a foot about to land would skid it along the ground.
        stepping_down = self._locomotion.footsteps.feet.touching_down.any(axis=1)
        # One who is still on its way to get under the ball leaves the jump until late.
        to_go = length(intercept.stand - self._locomotion.place) / build.scale
        is_under = to_go < np.where(dives, _KEEPER_UNDER_THE_BALL_METRES, _UNDER_THE_BALL_METRES)
        jumping = (
            go
            & near
            & overhead
            & (is_under | (due < _DELAYED_JUMP_LEAD_SECONDS))
            & (landing < _JUMP_BEFORE_LANDING_SECONDS)
            & (due > _LEAST_JUMP_LEAD_SECONDS)
            & ~stepping_down
        )
        catching = go & near & ~jumping
        # One who is running across runs on into the dive, but no run begins that would be cut off in its first step.
        settles = np.where(near, is_under, self._locomotion.footsteps.settled)
        early = (
            upright
            & (
                due
                > lead
                + np.where(near & overhead, _SETTLE_BEFORE_JUMP_SECONDS, _SETTLE_BEFORE_SAVE_SECONDS)
                * (dives & settles)
            )
            & (np.maximum(distance, to_go) >= doubt)
            & ~np.asarray(rooted)
        )
        self.step_toward((early | catching) & steps & (due > _LATEST_STEP_SECONDS), spare=(due - lead) * ~near)
        act(self._block, blocking)
        act(lambda rows: self.dive(rows, collapse=True), collapsing)
        act(self.dive, leaving & ~blocking & ~collapsing & ~np.asarray(rooted))
        act(self._jump, jumping)
        act(lambda rows: self._catch(rows, steps[rows]), catching)
        save = self.save
        act(self.reach, who & (due <= lead) & ((save == int(Save.CATCH)) | (save == int(Save.JUMP))))
        act(self._diving.reach, go & (self.save == int(Save.DIVE)))

    def step_toward(self, who: Bools, spare: Floats | float = 0.0) -> None:
        """Hurry to where the intercept would have it stand. With time to `spare` before a dive, it turns and runs."""
        locomotion, intercept = self._locomotion, self.intercept
        way = (
            turned_by(intercept.stand - locomotion.place, -locomotion.trajectory.heading)
            / self._rig.build.scale[:, None]
        )
        distance = length(way)
        under_way = ~locomotion.footsteps.settled & ~locomotion.on_path
        forward = np.maximum(way[:, 1], 0.0) / np.maximum(distance, 1e-6)
        speed = _SHUFFLING_SPEED + (_RUNNING_SPEED - _SHUFFLING_SPEED) * forward
        speed = np.where(spare > 0, np.minimum(speed, _RUN_ACROSS_SPEED), speed)
        running = smoothstep(np.asarray(spare) / _RUN_ACROSS_SECONDS) * smoothstep(distance / _RUN_ACROSS_METRES - 1)
        heading = intercept.heading - np.sign(way[:, 0]) * _RUN_ACROSS_TURN_RADIANS * running
        locomotion.go(who & ((distance > _WORTH_A_STEP_METRES) | under_way), intercept.stand, heading, speed, URGENT)

    def stop_stepping(self, who: Bools) -> None:
        self._locomotion.halt(who & ~self._locomotion.stays_home)

    def dive(self, rows: Ints, collapse: bool = False) -> None:
        self._diving.begin(rows, self.intercept.heading[rows], collapse)
        self._save[rows] = Save.DIVE

    def smother(self, who: Bools) -> None:
        rig, offset = self._rig, self.offset
        is_due = self._reach.due <= lead_time(length(offset[:, :2]), offset[:, 2])
        if len(rows := np.flatnonzero(who & is_due & rig.claims.available(Movement.REACH, WHOLE_BODY))):
            self._diving.begin(rows, self._diving.heading_for(self.intercept.point)[rows], collapse=True)
            self._diving.reach(rows)
            self._save[rows] = Save.DIVE

    def reach(self, rows: Ints) -> None:
        due = self._reach.due[rows]
        self._reach.extend(
            rows,
            self._hands()[rows],
            np.maximum(due - _HAND_LEAD_SECONDS, 0.0),
            clamp(due / 2, _SHORTEST_REACH_SECONDS, _LONGEST_REACH_SECONDS),
        )

    def _hands(self) -> Bools:
        return self._reach.hands_for(self._from_stand()[:, 0], self.intercept.radius) | self.two_handed[:, None]

    def _from_stand(self) -> Floats:
        """(A, 3) The intercept's point from where the body will have got to by then."""
        rig, rows = self._rig, np.arange(len(self._save))
        place, _, heading = self._locomotion.trajectory.ahead(rows, np.maximum(self._reach.due, 0.0))
        point = self.intercept.point / rig.build.scale[:, None]
        return turned_by(point - columns(*place.T, rig.root.origin[:, 2]), -heading)

    def _catch(self, rows: Ints, crouches: Bools) -> None:
        due = self._reach.due[rows]
        self._rig.claim(rows, Movement.REACH, _SPINE, due + _TRUNK_RECOVERY_SECONDS)
        self._reach.lean(
            rows,
            self._from_stand()[rows],
            self._hands()[rows],
            crouches,
            due - _TRUNK_EARLY_SECONDS,
            _CATCHING_REACH_SHARE,
            # Feet that are set apart leave room to drop between them.
            squats=np.minimum(self._rig.rest.spread[rows], 1.0),
        )
        self._save[rows] = Save.CATCH

    def _jump(self, rows: Ints) -> None:
        self._keyed(rows, Save.JUMP)
        self.reach(rows)

    def _block(self, rows: Ints) -> None:
        self._reach.withdraw(rows)
        self._keyed(rows, Save.BLOCK)

    def _keyed(self, rows: Ints, save: Save) -> None:
        rig = self._rig
        rig.claim(rows, Movement.JUMP, WHOLE_BODY, np.inf, self.intercept.heading[rows] if save == Save.BLOCK else None)
        move, target = rig.move_toward(rows, self.intercept.point[rows])
        build, due = select(rig.build, rows), self._reach.due[rows]
        if save == Save.JUMP:
            target[:, 2] += np.minimum(self.intercept.doubt[rows] / build.scale, _MOST_SPARE_JUMP_METRES)
        lasts = jump.jump(move, build, target, due) if save == Save.JUMP else jump.block_with_foot(move, build, target)
        rig.claim(rows, Movement.JUMP, WHOLE_BODY, lasts)
        self._save[rows] = save
