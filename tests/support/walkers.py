"""Bodies with nothing but locomotion and the solver, for tests that send them goals directly."""

import numpy as np
from ava_perception.basics.clock import TICK
from ava_perception.motion.body.arms import Aim
from ava_perception.motion.body.build import Build
from ava_perception.motion.body.controls import Root
from ava_perception.motion.body.parts import PARTS, Part
from ava_perception.motion.body.skeleton import rest_pose
from ava_perception.motion.body.solve import Solver
from ava_perception.motion.control.control_rig import ControlRig
from ava_perception.motion.locomotion.home import Home
from ava_perception.motion.locomotion.locomotion import Locomotion

from .moving import Film


def walk(body, direct, seconds, surfaces=None, start=(0.0, 0.0, 0.0), first=None):
    """A `Film` with a frame for each solved pose. `direct(locomotion, time)` is called before each but the first.

    `first(locomotion)` is called before that.

    The bodies begin at `start` (A, 3), facing +Y. Their arms are left at rest.
    """
    agents, build = len(body.size), Build.of(body)
    everyone, ones = np.ones(agents, bool), np.ones(agents)
    own = rest_pose(body, np.zeros((agents, 3)) + start, np.tile(np.eye(3), (agents, 1, 1)))
    home = Home(body, build.scale, build.step, own, everyone)
    rig = ControlRig(build, Root.level(home.place, home.heading))
    locomotion, solver = Locomotion(body, rig, home, np.arange(agents)), Solver(body, build, ones, ~everyone)
    weight = np.tile(np.isin(np.arange(PARTS), (Part.LEGS, Part.SPINE)), (agents, 1)).astype(float)
    aim, poses = Aim(np.zeros((agents, 3)), ones, ones, np.zeros((agents, 3)), ones), []
    if first:
        first(locomotion)
    for time in np.arange(0.0, seconds, build.interval[0] * TICK):
        rig.curves.advance(time / build.tempo)
        if time:
            direct(locomotion, time)
        locomotion.advance(everyone, ones, None, surfaces)
        controls = rig.curves.value.copy()
        locomotion.add_to(controls, np.zeros((agents, 2)))
        pose = solver.solve(own, controls, rig.root, weight, aim, ones)
        poses.append((pose.position, pose.rotation, pose.toes))
    return Film(body, *map(np.array, zip(*poses, strict=True)), *[None] * 5)
