"""All that skills work with: the controls, the gait, and the moves that several of them share."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ..body.build import Build
from ..body.controls import Root
from ..body.figure import Figure
from ..body.parts import Part
from ..body.skeleton import FEET, Joint, Pose
from ..clips.layers import Layer
from ..control.control_rig import ControlRig
from ..handover.sources import Sources
from ..locomotion.home import Home
from ..locomotion.locomotion import Locomotion
from ..requests.knowledge import Intent
from ..requests.settings import BodySetup
from .carry import Carry
from .diving import Diving
from .interceptor import Interceptor
from .reach import Reach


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
        self.has_a_task = np.zeros(self.agents, bool)  # Besides an aside, for whose sake alone this is kept.
        self.now = 0.0  # The time of the last decision, in seconds.
        self.own = self.pose = first  # The base pose, and the last pose, before gaze.
        self.liveliness: Floats = np.zeros(self.agents)
        self.layers: list[Layer] = []  # Whatever plays a clip adds it at each step.

    @property
    def usable_parts(self) -> Bools:
        return self.free_parts | self.takable_parts

    @property
    def can_walk(self) -> Bools:
        """(A,) Skills may move its legs, though it may have to get up first."""
        return self.usable_parts[:, Part.LEGS] & (self.home.stands | self.kept_parts[:, Part.LEGS])

    @property
    def can_step(self) -> Bools:
        """(A,) It can do so now."""
        return self.can_walk & ~self.rig.holds_posture

    @property
    def stands_free(self) -> Bools:
        """(A,) It stands on legs that are not the user's."""
        return self.can_step & (self.free_parts[:, Part.LEGS] | ~self.locomotion.stays_home)

    @property
    def is_seated_by_user(self) -> Bools:
        return self.rig.holds_posture & ~self.rig.legs_keyed

    @property
    def position(self) -> Floats:
        """(A, 3) In metres: on the ground, between its feet or under its seat."""
        seat = self.rig.rest.pelvis * self.rig.holds_posture[:, None] * [1.0, 1.0, 0.0]
        return self.rig.root.world(seat) * self.build.scale[:, None]

    @property
    def standing_place(self) -> Floats:
        """(A, 2) In metres: where it stands, or will when it has got up."""
        if not (is_seated := self.is_seated_by_user).any():
            return self.locomotion.place
        return np.where(is_seated[:, None], self.own.position[:, FEET, :2].mean(axis=1), self.locomotion.place)

    def only(self, row: int) -> Bools:
        return np.arange(self.agents) == row
