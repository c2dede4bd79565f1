"""Who and what is in a take: all that stays the same from its first tick to its last."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats, Ints
from ..basics.equality import Equality
from ..basics.settings import Value
from ..behaviours.registered import is_users_behaviour
from ..behaviours.routes import Route
from ..behaviours.traits import Traits, traits_of
from ..files import q_tables
from ..motion.body.skeleton import Body
from ..motion.clips.library import ClipSet
from ..perception.attention.priorities import PRIORITY, PriorityRule
from ..perception.senses.fall_off import FallOff
from ..perception.senses.filters import is_users_filter
from ..perception.senses.percepts import Sense
from ..perception.senses.pipeline import DEFAULT_PIPELINES, FilterUse
from . import limits
from .direction.beats import BODY_KINDS, Beat, first_change
from .direction.reactions import Reaction
from .game import GameSetup
from .physics.state import are_balls
from .scene.prop_mesh import PropMesh
from .settings import Settings, keeps_usual_pace


@dataclass(frozen=True)
class Profile:
    """One agent's whole set-up, as a preset holds it. Values are in declared units; those omitted are defaults."""

    values: Mapping[str, Value] = field(default_factory=dict)
    pipelines: Mapping[Sense, tuple[FilterUse, ...]] = field(default_factory=DEFAULT_PIPELINES.copy)
    priorities: tuple[PriorityRule, ...] = ()
    q_table: Floats | None = None

    def __post_init__(self) -> None:
        for sense, filters in self.pipelines.items():
            limits.check_filters(sense.name.lower(), len(filters))

    @property
    def q_table_in_use(self) -> Floats | None:
        """Its own, or the shipped one if it regulates and has none."""
        return q_tables.shipped() if self.q_table is None and self.values.get("regulation") else self.q_table


@dataclass(frozen=True)
class Stimuli:
    identity: Ints  # (S,) Addresses its noise.
    group: Floats  # (S,) Names.
    priority: Floats  # (S,)
    owner: Ints  # (S,) The agent whose body it is, or -1.
    fall_off: FallOff = field(default_factory=FallOff)
    take_over: Bools | bool = False  # (S,) It leaves its script when a body meets it or takes it.
    rounded: Bools | bool = True  # (S,) It has no corners. If its sides are about equal too, it moves as a ball.
    names: Floats | str = ""  # (S,)
    has_face: Bools | bool = False  # (S,) It is a character, though it may be no agent.
    meshes: Mapping[int, PropMesh] = field(default_factory=dict)  # Of those that it may take over, on the first frame.

    @cached_property
    def characters(self) -> Bools:
        return np.broadcast_to(self.has_face, self.owner.shape)

    @classmethod
    def plain(cls, count: int) -> "Stimuli":
        return cls(np.arange(count), np.full(count, ""), np.full(count, PRIORITY.default), np.full(count, -1))


@dataclass(frozen=True)
class SceneSetup:
    body: Body
    profiles: Sequence[Profile]
    identity: Ints  # (A,) With the agent's seed, addresses its noise.
    stimuli: Stimuli
    pitch: GameSetup | None = None
    apart: bool = False  # Each agent has a world of its own, as in a batch of trials.
    theirs: Bools | None = None  # (A, PARTS) Parts that the user has keyed, posed or constrained.
    lively: Bools | None = None  # (A,) Its liveliness is above 0 on some frame. Left out, the setting tells.
    names: Floats | str = ""  # (A,)
    beats: tuple[Beat, ...] = ()  # In order of time.
    reactions: tuple[Reaction, ...] = ()
    directed: Bools | bool = False  # (A,) Its beats, reactions or route may need its whole body.
    routes: tuple[Route, ...] = ()
    clips: Mapping[int, ClipSet] = field(default_factory=dict)  # By agent, for those that walk by their own.
    timed: Bools | None = None  # (A, PARTS) Those of `theirs` that are so only while the user's animation plays.

    @cached_property
    def settings(self) -> Settings:
        """One that walks by its own clips has their pace, unless it has been given another."""
        values = [profile.values for profile in self.profiles]
        for agent, clips in self.clips.items():
            if keeps_usual_pace(values[agent]) and np.isfinite(clips.pace):
                values[agent] = {**values[agent], "walk_speed": clips.pace}
        return Settings.of(values)

    @cached_property
    def traits(self) -> list[Traits]:
        """Of each agent's behaviour."""
        general = self.settings.general
        return list(
            map(
                traits_of,
                general.behaviour,
                general.custom_behaviour,
                np.broadcast_to(self.directed, self.shape[0]).tolist(),
                self.has_route.tolist(),
            )
        )

    @cached_property
    def has_route(self) -> Bools:
        return np.isin(np.arange(self.shape[0]), [route.agent for route in self.routes])

    @cached_property
    def may_be_led(self) -> Bools:
        """(A,) It has a route, or a reaction that takes it somewhere."""
        return self.has_route | np.isin(np.arange(self.shape[0]), [one.agent for one in self.reactions if one.response])

    def beats_of(self, kind: str) -> dict[int, list[Beat]]:
        """By agent. Those that take the whole body are all under "body", and those for one arm under "aside"."""
        return self._sorted_beats.get(kind, {})

    @cached_property
    def _sorted_beats(self) -> dict[str, dict[int, list[Beat]]]:
        found: dict[str, dict[int, list[Beat]]] = {}
        for beat in self.beats:
            kind = "body" if beat.strike or beat.kind in BODY_KINDS else beat.kind
            kind = "aside" if beat.kind in BODY_KINDS and BODY_KINDS[beat.kind].is_an_aside else kind
            found.setdefault(kind, {}).setdefault(beat.agent, []).append(beat)
        return found

    @cached_property
    def loose(self) -> Bools:
        """(S,) The stimuli that can be picked up or kicked."""
        return self.stimuli.take_over | np.isin(np.arange(self.shape[1]), self.pitch.balls if self.pitch else [])

    @cached_property
    def girths(self) -> Floats:
        """(A, S) See `PropMesh.girth`. NaN for a ball, and for what has no mesh."""
        girths, rounded = np.full(self.shape, np.nan), np.broadcast_to(self.stimuli.rounded, self.shape[1])
        for stimulus, mesh in self.stimuli.meshes.items():
            if not are_balls(mesh.half, rounded[stimulus]):
                girths[:, stimulus] = mesh.girth(self.body.size)
        return girths

    @cached_property
    def keys(self) -> Ints:
        """(A,) Each agent's noise key."""
        return noise.combine(self.identity, self.settings.general.seed)

    @cached_property
    def pair_keys(self) -> Ints:
        """(A, S) Likewise for each agent and stimulus."""
        return noise.combine(self.keys[:, None], self.stimuli.identity)

    @cached_property
    def runs_scripts(self) -> bool:
        """A user's behaviour or filter may keep state where no copy of a simulation has it, or change unnoticed."""
        uses = (use for profile in self.profiles for filters in profile.pipelines.values() for use in filters)
        names = self.settings.general.custom_behaviour.tolist()
        return any(map(is_users_behaviour, names)) or any(is_users_filter(use.kind) for use in uses)

    def first_change(self, earlier: "SceneSetup") -> float:
        """The time before which it plays just as `earlier` does, in the same scene."""
        ours, theirs = (replace(setup, pitch=None, beats=()) for setup in (self, earlier))
        if self.runs_scripts or not Equality().alike(ours, theirs):
            return 0.0
        directed = first_change(self.beats, earlier.beats)
        if self.pitch is None or earlier.pitch is None:
            return directed if self.pitch is earlier.pitch else 0.0
        return min(directed, self.pitch.first_change(earlier.pitch))

    @property
    def shape(self) -> tuple[int, int]:
        """Agents and stimuli."""
        return len(self.identity), len(self.stimuli.identity)
