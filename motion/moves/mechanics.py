"""All that skills work with: the controls, the gait, and the moves that several of them share."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ..body.build import Build
from ..body.controls import REACH, Root
from ..body.figure import Figure
from ..body.parts import Part
from ..body.skeleton import FEET, Joint, Pose
from ..clips.layers import Layer
from ..control.control_rig import ControlRig
from ..handover.sources import Sources
from ..locomotion.home import Home
from ..locomotion.locomotion import Locomotion
from ..requests.kinds import Movement
from ..requests.knowledge import Intent
from ..requests.settings import BodySetup
from .carry import Carry
from .diving import Diving
from .interceptor import Interceptor
from .reach import Reach

if not cython.compiled:
    from math import isnan

    from ...basics.vectors import ZERO, bool_at, float_at, int_at, put, put_vec, vec_at
    from ..body.controls import limb_value, to_world

_LEGS = int(Part.LEGS)
_FIRST_ARM = int(Part.ARM_L)
_THROW = int(Movement.THROW)


class Mechanics:
    def __init__(self, setup: BodySetup, first: Pose) -> None:
        self.setup, self.body, self.build = setup, setup.body, Build.of(setup.body)
        body, self.agents = setup.body, len(setup.keys)
        self.figure = Figure(body)
        has_spine = body.present[:, Joint.SPINE : Joint.NECK].any(axis=1)
        has = np.column_stack([body.has_legs, has_spine, body.has_arms, body.has_arms])
        self.kept_parts, self.takable_parts = has & setup.always[:, None], has & setup.may_take
        # Not the user's on the whole, and just now.
        self.lent_parts = self.free_parts = has & ~(setup.theirs & ~setup.timed)
        self.home = home = Home(body, self.build.scale, self.build.step, first, self.free_parts[:, Part.LEGS])
        self.rig = rig = ControlRig(self.build, Root.level(home.place, home.heading))
        self.locomotion = Locomotion(body, rig, home, setup.keys, setup.clips)
        self.sources = Sources(body, rig, home, self.locomotion, setup.timed)
        self.reach = Reach(rig, setup.settings, self.figure)
        self.is_hemmed_in: Bools = np.zeros(self.agents, bool)  # Its back is giving way to something.
        self.diving = Diving(rig, self.reach)
        self.interceptor = Interceptor(rig, self.locomotion, self.reach, self.diving)
        self.carry = Carry(body, self.figure, rig, self.reach)
        self.intent = Intent.idle(self.agents, len(setup.loose))
        self.charges = np.zeros(self.agents, bool)  # It is going for a ball, and gives way to nobody.
        self.has_a_task: Bools = np.zeros(self.agents, bool)  # Besides an aside, for whose sake alone this is kept.
        self.now = 0.0  # The time of the last decision, in seconds.
        self.own = self.pose = first  # The base pose, and the last pose, before gaze.
        self.liveliness: Floats = np.zeros(self.agents)
        self.layers: list[Layer] = []  # Whatever plays a clip adds it at each step.

    @property
    def can_walk(self) -> Bools:
        """(A,) Skills may move its legs, though it may have to get up first."""
        free, takable, kept, stands = self.free_parts, self.takable_parts, self.kept_parts, self.home.stands
        can_walk = np.empty(len(free), bool)
        for row in range(len(free)):
            has_legs = bool_at(free, row, _LEGS) or bool_at(takable, row, _LEGS)
            put(has_legs and (bool_at(stands, row) or bool_at(kept, row, _LEGS)), can_walk, row)
        return can_walk

    @property
    def can_step(self) -> Bools:
        """(A,) It can do so now."""
        return self.can_walk & ~self.rig.holds_posture

    @property
    def stands_free(self) -> Bools:
        """(A,) It stands on legs that are not the user's."""
        stands, in_posture, stays_home = self.can_walk, self.rig.holds_posture, self.locomotion.stays_home
        for row in range(len(stands)):
            if bool_at(in_posture, row) or (bool_at(stays_home, row) and not bool_at(self.free_parts, row, _LEGS)):
                put(False, stands, row)
        return stands

    @property
    def is_seated_by_user(self) -> Bools:
        return self.rig.holds_posture & ~self.rig.legs_keyed

    @property
    def position(self) -> Floats:
        """(A, 3) In metres: on the ground, between its feet or under its seat."""
        rig, scale, position = self.rig, self.build.scale, np.empty((self.agents, 3))
        for row in range(len(scale)):
            seat = vec_at(rig.rest.pelvis, row).level() if bool_at(rig.holds_posture, row) else ZERO
            put_vec(to_world(rig.root, row, seat) * float_at(scale, row), position, row)
        return position

    @property
    def standing_place(self) -> Floats:
        """(A, 2) In metres: where it stands, or will when it has got up."""
        if not np.count_nonzero(is_seated := self.is_seated_by_user):
            return self.locomotion.place
        return np.where(is_seated[:, None], self.own.position[:, FEET, :2].mean(axis=1), self.locomotion.place)

    def tell_of_hands(self, controls: Floats, shares: Floats) -> None:
        """Put in the intent what they are doing at this step. `shares` (A, PARTS) is how far each part is ours."""
        intent, holding, hands, owner = self.intent, self.rig.holding, self.reach.hands, self.rig.claims.owner
        grasping, reaching, steadying = np.empty_like(holding), np.zeros(holding.shape), np.empty(holding.shape)
        for row in range(len(hands)):
            for side in range(2):
                share, grasps = float_at(shares, row, _FIRST_ARM + side), bool_at(holding, row, side)
                if bool_at(hands, row, side):
                    # One hand at full stretch parries.
                    parries = bool_at(self.diving.one_hand, row) or not isnan(float_at(intent.strike, row, 0))
                    grasps = grasps or not parries
                    put(limb_value(controls, row, REACH, side) * share, reaching, row, side)
                put(grasps, grasping, row, side)
                put(0.0 if int_at(owner, row, _FIRST_ARM + side) == _THROW else share, steadying, row, side)
        intent.grasping, intent.reaching, intent.steadying = grasping, reaching, steadying
        intent.release = self.carry.release

    def only(self, row: int) -> Bools:
        return np.arange(self.agents) == row
