"""Samples the scene once per frame, as it would play with no agent acting in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene, ViewLayer

from ...basics.clock import TICKS_PER_SECOND
from ...basics.progress import Work
from ...motion.body.skeleton import Pose
from ...motion.gaze.aim import Direction
from ...simulation import limits
from ...simulation.direction.beats import NO_MARK
from ...simulation.scene.prop_mesh import PropMesh
from ...simulation.scene.samples import SceneSamples
from ...simulation.scene.source import Marks, SceneSample
from .. import props, rig
from ..data import other_add_ons
from ..data.clock import SceneClock
from ..data.games import Role, game
from ..data.marks import is_overlay
from ..data.members import is_marked_see_through, is_stimulus, objects_shown
from ..data.units import metres_per_unit
from ..data.visibility import layer_with, present_objects, rendered_objects, renders
from .bystanders import BystanderReader
from .carriers import CarrierReader
from .curves import CurveReader
from .impacts import Impacts
from .inputs import is_ours
from .keyed import KeyedReader
from .occluders import NOBODY
from .own_motion import last_moving_key
from .plays import PlaysReader
from .prop_meshes import mesh_of
from .roundness import is_rounded
from .scenery import Owner, SceneryReader, Shapes
from .scenery_size import ScenerySize
from .solids import SolidsReader
from .sounds import SoundReader, Source
from .stimuli import StimulusReader
from .switches import hidden, render_modifiers, revealed
from .timeline import step_to
from .voices import VoiceReader

# Hiding skins makes Blender rebuild its relations twice, which pays from about this many frames.
_WORTH_HIDING = 12
# Unseen and far below: a stimulus that is on no view layer, and the one that the core gets when the scene has none.
_NOWHERE = np.array([[0.0, 0.0, -1e4]])


class Capture:
    def __init__(
        self,
        scene: Scene,
        agents: Sequence[Object],
        stimuli: Sequence[Object],
        marks: Sequence[Any],
        shapes: Shapes,
        samples: SceneSamples | None,
    ) -> None:
        """`marks` are the objects at which direction points.

        `shapes` are an earlier capture's `first_shapes`. Given its `samples` too, this one only lengthens them.
        """
        self._scene, self._agents, self._stimuli, self._marks = scene, agents, stimuli, marks
        clock = SceneClock.of(scene)
        self._start, self._unit, fps = clock.first_key, metres_per_unit(scene), clock.fps
        self._layer_name = layer_with(scene, agents).name
        self.samples, self.frames_read = samples or SceneSamples(fps), 0
        # Each is given every frame that is read, in order, and the objects that were evaluated for it.
        self.readers: list[Callable[[Depsgraph, Mapping[int, bool]], None]] = []
        self.rigs, self.balls = rig.RigBatch(scene, agents), props.BallDriver(scene, stimuli)
        self.rounded = np.ones(len(stimuli), bool)
        self.meshes: dict[int, PropMesh] = {}  # Of the props, by stimulus.
        flown = [obj.session_uid in self.balls.driven for obj in stimuli]
        settings = [obj.ava_stimulus for obj in stimuli]  # type: ignore[attr-defined]
        self._impacts = Impacts(
            np.array(
                [one.impacts and (one.take_over or not ours) for one, ours in zip(settings, flown, strict=True)], bool
            ),
            fps,
        )
        self._idle_from = np.array(
            [last_moving_key(obj) if ours else np.inf for obj, ours in zip(stimuli, flown, strict=True)]
        )
        present = present_objects(scene)
        self._absent = np.array([obj not in present for obj in stimuli], bool)
        self._scenery = SceneryReader(self._unit, shapes)
        self._scenery_size = ScenerySize()
        self._bystanders, self._solids = BystanderReader(scene, agents, stimuli, self._unit), SolidsReader(fps)
        self._list_objects()
        self.owner, self.has_face = self._stimulus_reader.owner, self._stimulus_reader.face > 0
        self.sounds = SoundReader(scene, stimuli, self.has_face, agents)
        self._voices = VoiceReader(self._voice_sources(), self._start, fps)
        self._keyed = KeyedReader(agents, stimuli)
        looked_at = (agent.ava.look_at for agent in agents)  # type: ignore[attr-defined]
        self._looked_at = np.array([marks.index(target) if target else NO_MARK for target in looked_at])
        self._mark_stimuli = np.array([stimuli.index(obj) if obj in stimuli else NOBODY for obj in marks], int)
        self._carriers = CarrierReader(agents, self._unit)
        self._plays = PlaysReader(self.rigs)
        self._curves = CurveReader(marks, self._unit)
        self._characters: tuple[Pose, Any, Any, Any, Any, Direction, Any, Any] | None = None

    @property
    def layer(self) -> ViewLayer:
        """The one that we read. Within `focused` it holds all that we need."""
        return self._scene.view_layers[self._layer_name]

    @property
    def first_shapes(self) -> Shapes:
        return self._scenery.first_shapes

    def record(self, frames: int) -> Work[None]:
        """Lengthen the samples to that many key frames. The caller sets the scene's frame back."""
        first, shared = self.frames_read, other_add_ons.have_frame_handlers()
        with self.rigs.suspended(), self.balls.suspended(), self.focused(frames - first), self._as_rendered():
            if first and self._scene.rigidbody_world:
                # Rigid bodies only advance from the frame before.
                step_to(self._scene, self.layer, self._start + first - 1)
            for index in range(first, frames):
                self._check_size(frames)
                depsgraph, changes = step_to(self._scene, self.layer, self._start + index)
                if shared and (changes.regrouped or index == first):
                    self._list_objects()
                sample = self._sample(self._start + index, depsgraph, changes.objects)
                if index == len(self.samples):
                    self.samples.append(sample)
                for read in self.readers:
                    read(depsgraph, changes.objects)
                self.frames_read += 1
                yield (index + 1 - first) / (frames - first)

    @contextmanager
    def focused(self, frames: int) -> Iterator[None]:
        """For a run of that many frames: Blender evaluates all that we read, and if it pays, no skins or overlays."""
        if other_add_ons.have_frame_handlers():
            self._list_objects()
        with revealed(self.layer, self._needed), hidden(self._unneeded if frames >= _WORTH_HIDING else ()):
            yield

    def _check_size(self, frames: int) -> None:
        ticks = round((frames - 1) / self.samples.fps * TICKS_PER_SECOND)
        limits.check_take(len(self._agents), len(self._stimuli), frames, ticks, self._scenery_size.expected(frames))

    def _as_rendered(self) -> AbstractContextManager[None]:
        return render_modifiers([*self._occluders, *self._stimulus_reader.parts])

    def _list_objects(self) -> None:
        """Find all that is read besides the agents and stimuli. Other add-ons' handlers may change it on any frame."""
        scene, agents, stimuli = self._scene, self._agents, self._stimuli
        other_add_ons.check_alive([*agents, *stimuli, *self._marks])
        carried = {skin for skins in rig.skins_of(agents, scene) for skin in skins}
        skins = carried - {
            part for obj in (*stimuli, *self._marks) if not obj.pose for part in (obj, *obj.children_recursive)
        }
        # Agents block sight as capsules.
        rendered = rendered_objects(scene)
        self._occluders = self._occluders_among(rendered - skins)
        self._bystanders.watch({*self._occluders, *rendered.intersection(self._bystanders.armatures)})
        self._scenery.watch(self._occluders, self._owners())
        self._stimulus_reader = StimulusReader(stimuli, self.rigs, self._unit)
        self._mark_reader = StimulusReader(self._marks, self.rigs, self._unit)
        parts = {*self._stimulus_reader.parts, *self._mark_reader.parts}
        self._needed = {
            *agents,
            *stimuli,
            *self._occluders,
            *self._marks,
            *(parts - skins),
            *self._bystanders.armatures,
        }
        self._unneeded = (skins - self._needed) | set(filter(is_overlay, scene.objects))
        self._watched = {obj.session_uid for obj in agents}

    def _sample(self, frame: int, depsgraph: Depsgraph, changed: Mapping[int, bool]) -> SceneSample:
        if self._characters is None or not self._watched.isdisjoint(changed):
            rigs = self.rigs.read(depsgraph), self.rigs.read_roots(depsgraph), self.rigs.read_bases(depsgraph)
            self._characters = *rigs, self._carriers.read(depsgraph), *self._controls(depsgraph)
        base, roots, own_bases, carrier, influence, directed, context, liveliness = self._characters
        bystanders, carried = self._bystanders.read(depsgraph, changed)
        scenery = self._scenery.read(depsgraph, changed, carried)
        self._scenery_size.add(scenery)
        if not self.frames_read:
            self.rounded[:] = [
                obj.session_uid in self.balls.driven and is_rounded(obj, depsgraph) for obj in self._stimuli
            ]
            flown = ((row, obj) for row, obj in enumerate(self._stimuli) if obj.session_uid in self.balls.driven)
            self.meshes = {row: mesh for row, obj in flown if (mesh := mesh_of(obj, depsgraph, self._unit))}
        rides = look = None
        if self._stimuli:
            read = self._stimulus_reader.read(depsgraph, changed, base)
            position, axes, visible, rides = read.position.copy(), read.axes, read.visible.copy(), read.rides
            look = read.look if read.look.any() else None
            position[self._absent], visible[self._absent] = _NOWHERE, False
            loudness = np.maximum(self.sounds.read(frame, depsgraph), self._impacts.read(position, axes, scenery))
            loudness[self._absent] = -np.inf
        else:
            position, axes, visible, loudness = _NOWHERE, np.eye(3)[None], np.zeros(1, bool), np.full(1, -np.inf)
        return SceneSample(
            base,
            influence,
            directed,
            context,
            position[None],
            axes[None],
            visible[None],
            loudness[None],
            scenery,
            self._solids.read(scenery, self._scenery.moved, bystanders, axes),
            liveliness=liveliness,
            carrier=carrier,
            roots=roots,
            own_bases=own_bases,
            plays=self._plays.read(frame, depsgraph),
            rides=rides,
            look=look,
            speech=self._voices.read(frame, depsgraph),
            marks=self._read_marks(depsgraph, changed, base),
            looked_at=self._looked_at,
            age=0.0,
            hidden=self._hidden_props(depsgraph),
            adjacent=None,
            idle=self._idle_from <= frame if self.balls.driven else None,
            **self._keyed.read(depsgraph),
        )

    def _hidden_props(self, depsgraph: Depsgraph) -> Any:
        hidden = [
            obj.session_uid in self.balls.driven and (is_absent or not renders(obj.evaluated_get(depsgraph)))
            for obj, is_absent in zip(self._stimuli, self._absent, strict=True)
        ]
        return np.array(hidden) if any(hidden) else None

    def _read_marks(self, depsgraph: Depsgraph, changed: Mapping[int, bool], base: Pose) -> Marks | None:
        if not self._marks:
            return None
        read, face = self._mark_reader.read(depsgraph, changed, base), self._mark_reader.face
        half_size = np.abs(read.axes).sum(axis=-1) * self._mark_reader.has_extent[:, None]
        curves = self._curves.read(depsgraph, changed)
        return Marks(read.position, read.origin, half_size, face, self._mark_stimuli, read.rides, curves)

    def _voice_sources(self) -> list[list[Source]]:
        """For each agent, the sounds of all the stimuli that stand for it, and if it is none itself, its speakers."""
        own = [[] if is_stimulus(agent) else list(self.sounds.sources_of(agent)) for agent in self._agents]
        for row in np.flatnonzero(self.has_face & (self.owner != NOBODY)):
            own[self.owner[row]] += self.sounds.sources_of(self._stimuli[row])
        return own

    def _controls(self, depsgraph: Depsgraph) -> tuple[Any, Direction, Any, Any]:
        values, liveliness = np.zeros((len(self._agents), 5)), np.zeros(len(self._agents))
        for row, agent in enumerate(self._agents):
            keyed = agent.evaluated_get(depsgraph).ava  # type: ignore[attr-defined]
            values[row, :4] = keyed.influence_gaze, keyed.influence_arms, keyed.influence_body, keyed.context
            liveliness[row] = keyed.liveliness
            values[row, 4] = keyed.look_at_weight * (self._looked_at[row] != NO_MARK)
        # Where Look At points is among the marks.
        return values[:, :3], Direction(np.zeros((len(values), 3)), values[:, 4]), values[:, 3].astype(int), liveliness

    def _occluders_among(self, objects: set[Object]) -> list[Object]:
        # Where a ball that we fly will be is not known yet.
        left_out = self.balls.driven | {
            part.session_uid
            for obj in self._stimuli
            if obj.session_uid in self.balls.driven
            for part in obj.children_recursive
        }
        return [
            obj
            for obj in objects
            if obj.session_uid not in left_out
            and obj.type not in {"ARMATURE", "CAMERA", "LIGHT", "SPEAKER"}
            and not (is_ours(obj) or game().role_of(obj) is Role.DRESSING)
        ]

    def _owners(self) -> dict[int, Owner]:
        """What an agent or stimulus carries is a part of it, down to the next one."""
        agents, stimuli = (
            {obj.session_uid: row for row, obj in enumerate(group)} for group in (self._agents, self._stimuli)
        )
        owners = {}
        for obj in objects_shown(self._scene):
            line = [obj]
            while parent := line[-1].parent:
                line.append(parent)
            uids = [one.session_uid for one in line]
            agent, stimulus = (next((rows[uid] for uid in uids if uid in rows), NOBODY) for rows in (agents, stimuli))
            solid = agent == NOBODY and game().role_of(obj) is not Role.EQUIPMENT
            owner = Owner(agent, stimulus, not is_marked_see_through(obj), solid=solid)
            if owner != Owner():
                owners[obj.session_uid] = owner
        return owners
