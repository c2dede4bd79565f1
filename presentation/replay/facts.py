"""What overlays and explainers need to know of a take's agents and stimuli, none of which changes during it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from ...basics.arrays import Floats, Ints
from ...perception.senses.percepts import Sense
from ...simulation.physics.contact import part_radii
from ...simulation.scene_setup import Profile
from ...simulation.take.take import Take


@dataclass(frozen=True)
class Facts:
    identity: Ints  # (A,)
    names: Floats  # (A,)
    size: Floats  # (A,) Its stature as a multiple of an adult's.
    stature: Floats  # (A,)
    part_radius: Floats  # (A, P) See `physics.contact`.
    activities: Floats  # (A, K) Names, by `Record.activity`.
    memory_span: Floats  # (A,)
    voxel_size: Floats  # (A,)
    vision_blur: Floats  # (A,)
    vision_lag: Floats  # (A,)
    field_width: Floats  # (A,)
    field_height: Floats  # (A,)
    hidden_verdict: Ints  # (A,) The verdict of sight that means that something stands in the way.
    vision_filters: Floats  # (A, K) Names, by verdict.
    hearing_filters: Floats  # (A, K)
    predictor: Floats  # (A,)
    stimulus_identity: Ints  # (S,)
    stimulus_names: Floats  # (S,)
    owner: Ints  # (S,) The agent whose body it is, or -1.

    @classmethod
    def of(cls, take: Take) -> "Facts":
        setup = take.setup
        (agents, stimuli), memory, vision = setup.shape, setup.settings.memory, setup.settings.vision
        return cls(
            identity=setup.identity,
            names=np.broadcast_to(setup.names, agents),
            size=setup.body.size,
            stature=setup.body.stature,
            part_radius=part_radii(setup.body),
            activities=_table(take.activities),
            memory_span=memory.memory_span,
            voxel_size=memory.voxel_size,
            vision_blur=vision.vision_blur,
            vision_lag=vision.lag,
            field_width=vision.field_width,
            field_height=vision.field_height,
            hidden_verdict=np.array([_place_of_occlusion(profile) for profile in setup.profiles]),
            vision_filters=_table(_filters_of(profile, Sense.VISION) for profile in setup.profiles),
            hearing_filters=_table(_filters_of(profile, Sense.HEARING) for profile in setup.profiles),
            predictor=np.array(memory.predictor, str),
            stimulus_identity=setup.stimuli.identity,
            stimulus_names=np.broadcast_to(setup.stimuli.names, stimuli),
            owner=setup.stimuli.owner,
        )

    def nameless(self) -> "Facts":
        """For a file, in which things are renamed and deleted. Readers find the present names by identity."""
        return replace(
            self, names=_numbered("Agent", self.names), stimulus_names=_numbered("Stimulus", self.stimulus_names)
        )


def _numbered(word: str, names: Floats) -> Floats:
    """The stand-in of a scene without stimuli keeps its empty name."""
    return np.array([name and f"{word} {number}" for number, name in enumerate(names.tolist(), 1)])


def _table(rows: Iterable[Sequence[str]]) -> Floats:
    return np.array(list(zip_longest(*([*row, ""] for row in rows), fillvalue=""))).T


def _filters_of(profile: Profile, sense: Sense) -> list[str]:
    return [use.kind for use in profile.pipelines[sense]]


def _place_of_occlusion(profile: Profile) -> int:
    """Past the end of the pipeline if it has no such filter."""
    return [*_filters_of(profile, Sense.VISION), "occlusion"].index("occlusion")
