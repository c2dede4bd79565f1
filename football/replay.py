"""A scene's keeper many times over, each in a world of its own, where the other players are a recording."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, select
from ..basics.geometry import length
from ..basics.progress import Work
from ..simulation.body_occluders import BodyOccluders
from ..simulation.scene.source import SceneSample, SceneSource
from ..simulation.scene_setup import SceneSetup
from ..simulation.shared_start import SharedStart
from ..simulation.take.take import Take
from .pitch import Pitch
from .shots import NOBODY, UNSIMULATED

# A tick reads its own sample, and the next for the bodies.
_SAMPLES_KEPT = 4


class KeeperCopies:
    def __init__(self, take: Take, keeper: int, until: float) -> None:
        """The others are seen, and in the way, as in the take up to the time `until`, and then stand still."""
        self._take, self._keeper, self._until = take, keeper, min(until, take.simulation.time)

    def share(self, start: SharedStart, until: float) -> Work[None]:
        """Play their `start` up to that time, from the take's last checkpoint before it."""
        return start.play(until, self._take.rewound(until).simulation, self._keeper)

    def batch(self, worlds: int) -> tuple[SceneSetup, SceneSource]:
        """Each world has all of the shots, which are in the order of the worlds."""
        setup, pitch, rows = self._take.setup, self._take.setup.pitch, np.full(worlds, self._keeper)
        assert isinstance(pitch, Pitch)
        count = len(pitch.shots.time)
        shots = replace(select(pitch.shots, np.tile(np.arange(count), worlds)), world=np.arange(worlds).repeat(count))
        shots = replace(shots, kicker=np.where(shots.kicker == NOBODY, NOBODY, UNSIMULATED))
        shots = replace(shots, blocker=np.where(shots.blocker == NOBODY, NOBODY, UNSIMULATED))
        pitch = replace(pitch, kept=select(pitch.kept, rows), cues=pitch.cues[rows], shots=shots)
        stimuli = replace(setup.stimuli, owner=np.full(setup.shape[1], -1))
        theirs = None if setup.theirs is None else setup.theirs[rows]
        profiles = [setup.profiles[self._keeper]] * worlds
        batch = SceneSetup(
            select(setup.body, rows), profiles, setup.identity[rows], stimuli, pitch, apart=True, theirs=theirs
        )
        return batch, lru_cache(_SAMPLES_KEPT)(lambda time: self._sample_at(time).for_copies_of(self._keeper, worlds))

    def _sample_at(self, time: float) -> SceneSample:
        take, sample, then = self._take, self._take.samples(time), min(time, self._until)
        if take.setup.shape[0] == 1:
            return sample
        owner, places = take.setup.stimuli.owner, take.stimuli_at(then)

        def blocked(start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
            radius = length(sample.axes[0].swapaxes(-1, -2)).max(axis=-1)
            bodies = BodyOccluders(take.setup.body, take.pose_at(then), places, radius, owner)
            return sample.blocked(start, end, viewer, target) | bodies.block(start, end, viewer, target)

        is_player = ((owner >= 0) & (owner != self._keeper))[:, None]
        return replace(sample, position=np.where(is_player, places, sample.position), blocked=blocked)
