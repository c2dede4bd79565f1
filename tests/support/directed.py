"""Beats without Blender. Each agent has a world of its own, on the same ground."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.geometry import spherical_frame
from ava_perception.motion.body.skeleton import rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.direction.beats import Beat
from ava_perception.simulation.scene.source import SceneSample, still
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation

from .moving import FAR_BELOW


def beat(kind, time, place=None, facing=None, agent=0):
    place, facing = (None if one is None else tuple(map(float, one)) for one in (place, facing))
    return Beat(kind, agent, 0, time, np.inf, np.inf, place=place, facing_place=facing)


def directed(beats, ground=None, body=None, starts=None, headings=None, reactions=(), things=(FAR_BELOW,), **values):
    """Unless told otherwise, adults that stand at the origin and face +Y."""
    agents = 1 + max((one.agent for one in beats), default=0)
    body = body or standard_body(agents)
    starts = np.zeros((agents, 3)) if starts is None else np.array(starts, float)
    headings = np.zeros(agents) if headings is None else np.array(headings, float)
    base = rest_pose(body, starts, spherical_frame(headings, 0 * headings))
    sample = replace(SceneSample.plain(base, np.array([things], float), 0.11), surfaces=ground)
    stimuli = replace(Stimuli.plain(len(things)), names=np.arange(len(things)).astype(str), take_over=True)
    setup = SceneSetup(
        body,
        [Profile(values)] * agents,
        np.arange(agents),
        stimuli,
        apart=True,
        beats=tuple(sorted(beats, key=lambda one: one.time)),
        reactions=tuple(reactions),
        directed=True,
    )
    return Simulation(setup, still(sample))


def outcomes(simulation):
    """For each beat, in order of time: the seconds by which it was late, or inf, and its problem."""
    landings = {one.beat: one for one in simulation.director.landings}
    found = [landings.get(one) for one in simulation.setup.beats]
    late = np.array([one.time - one.beat.time if one else np.inf for one in found])
    return late, [one and one.problem for one in found]


def chair(height, y=2.0, x=0.0, back=True):
    """Boxes for `terrain`: a seat 45 cm square, which faces -Y."""
    boxes = [((x - 0.225, y - 0.225, height - 0.04), (x + 0.225, y + 0.225, height))]
    return boxes + [((x - 0.225, y + 0.185, height + 0.2), (x + 0.225, y + 0.225, height + 0.45))] * back
