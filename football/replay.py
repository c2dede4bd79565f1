"""The other players as a recording, for a keeper who is tried many times over without them."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.clock import TICK
from ..basics.geometry import length
from ..basics.progress import Work
from ..simulation.body_occluders import BodyOccluders
from ..simulation.scene.source import SceneSample, SceneSource
from ..simulation.scene_setup import SceneSetup
from ..simulation.simulation import Simulation


def with_players_replayed(setup: SceneSetup, source: SceneSource, keeper: int, until: float) -> Work[SceneSource]:
    """`source`, with the other agents seen, and in the way, just as they are in the scene's own take up to then."""
    simulation, owner, moments = Simulation(setup, source), setup.stimuli.owner, []
    while True:
        moments.append((simulation.pose, simulation.world.position[0]))
        if simulation.time >= until:
            break
        simulation.step()
        yield simulation.time / (until + TICK)
    is_player = ((owner >= 0) & (owner != keeper))[:, None]

    def sample_at(time: float) -> SceneSample:
        sample, (pose, places) = source(time), moments[min(round(time / TICK), len(moments) - 1)]

        def blocked(start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
            bodies = BodyOccluders(
                setup.body, pose, places, length(sample.axes[0].swapaxes(-1, -2)).max(axis=-1), owner
            )
            return sample.blocked(start, end, viewer, target) | bodies.block(start, end, viewer, target)

        return replace(sample, position=np.where(is_player, places, sample.position), blocked=blocked)

    return sample_at
