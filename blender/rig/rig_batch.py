"""The rigs of a scene's agents as one batch: reads the core's pose from them, and shows it on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...basics.arrays import Floats, Ints, concatenate
from ...basics.errors import AvaError
from ...basics.geometry import inverse, rotate, to_quaternion
from ...motion.body.parts import Part
from ...motion.body.skeleton import JOINTS, Body, Pose
from ...simulation.scene.source import OwnRoots
from ...simulation.take.root_motion import Roots
from ..data import nla
from ..data.units import metres_per_unit
from . import helper_objects
from .armature import names
from .armature.bones import NO_BONE
from .armature.frames import as_matrices, is_solid, rotation_of
from .copy_constraints import CopyConstraints, constraints_fit
from .fitting.properties import shape_of
from .helper_poser import HelperPoser
from .joints import pose_on
from .layer_batch import Clipping, LayerBatch, read_bases
from .lifecycle import baked_data, current_plan, is_baked
from .plan import Plan, plan_of
from .skin import skins_of
from .uneven import bend_to_fit


class RigBatch:
    """In metres and world space. It holds Blender data, so make a new one after undo or an edit."""

    def __init__(self, scene: Scene, objects: Sequence[Object]) -> None:
        self.scene, self.objects = scene, list[Any](objects)
        self._unit = metres_per_unit(scene)
        self.plans = [current_plan(scene, obj) for obj in objects]
        self.body: Body = concatenate([plan.fit.body for plan in self.plans])
        self.theirs = np.array([[part in plan.drive.theirs for part in Part] for plan in self.plans])
        self.timed = np.array([[part in plan.drive.timed for part in Part] for plan in self.plans])
        self.lively = np.array([plan.drive.lively for plan in self.plans])
        self._offsets = np.array([plan.fit.offsets for plan in self.plans])
        self._turns = np.array([plan.fit.turns for plan in self.plans])
        self._rooted = np.flatnonzero([plan.root != NO_BONE for plan in self.plans])
        self._roots = [plan.root for plan in self.plans]
        self._root_rests = np.array([plan.fit.rests[plan.root] for plan in self.plans])[self._rooted]

        # All bones of all rigs are read into one buffer, after a first row that stands for the object itself.
        counts = [len(plan.fit.bones) for plan in self.plans]
        firsts = np.cumsum([1, *counts])
        self._buffer = np.tile(np.eye(4, dtype=np.float32).ravel(), (firsts[-1], 1))
        self._views = [
            self._buffer[first : first + count].ravel() for first, count in zip(firsts, counts, strict=False)
        ]
        self._carriers = np.zeros((len(counts), JOINTS), int)
        for row, (obj, plan) in enumerate(zip(objects, self.plans, strict=True)):
            places = pose_places(obj, plan, plan.fit.carriers.tolist())
            self._carriers[row] = np.where(plan.fit.carriers == NO_BONE, 0, firsts[row] + np.array(places))
        self._played = [
            (obj, [obj.pose.bones.find(name) for name in plan.drive.played])
            for obj, plan in zip(self.objects, self.plans, strict=True)
            if plan.drive.played
        ]
        self.bind()

    def bind(self) -> None:
        """Find the helpers, again if some have come or gone. A baked rig has none."""
        owned, meshes = helper_objects.generated_objects(), skins_of(self.objects, self.scene)
        self.helpers_by_row: dict[int, helper_objects.HelperObjects] = {}
        self.constraints: dict[int, CopyConstraints] = {}
        for row, (obj, plan) in enumerate(zip(self.objects, self.plans, strict=True)):
            helpers = helper_objects.as_helpers(owned.get(obj, []), plan)
            if helpers and constraints_fit(obj, plan, helpers[names.HELPER]):
                self.helpers_by_row[row], self.constraints[row] = helpers, CopyConstraints(obj, plan, meshes[row])
            elif not is_baked(obj):
                raise AvaError(f"The helpers of '{obj.name}' are missing. Select it and click Make Agent.")
        rows = list(self.helpers_by_row)
        plans = [self.plans[row] for row in rows]
        helper_sets = list(self.helpers_by_row.values())
        layers = LayerBatch(self.plans, rows)
        self._poser = HelperPoser(rows, plans, helper_sets, layers, self.body.rest, self._unit) if rows else None
        self._baked = baked_data(self.scene, [obj for obj in self.objects if is_baked(obj)])

    def leave_root(self, row: int) -> None:
        """For a baked rig that is about to be rigged again: its root will keep its own animation."""
        plan = self.plans[row]
        self.plans[row] = plan_of(plan.fit, replace(plan.drive, root=""))

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Within this, the rigs play only the characters' own animation."""
        awake = [constraints for constraints in self.constraints.values() if constraints.awake]
        try:
            for constraints in awake:
                constraints.sleep()
            with nla.track_muted(self._baked, names.BAKE_TRACK):
                yield
        finally:
            for constraints in awake:
                constraints.wake()

    def read(self, depsgraph: Depsgraph) -> Pose:
        worlds = np.empty((len(self.objects), 1, 4, 4))
        for row, obj in enumerate(self.objects):
            evaluated = obj.evaluated_get(depsgraph)
            worlds[row, 0] = evaluated.matrix_world
            if len(view := self._views[row]):
                evaluated.pose.bones.foreach_get("matrix", view)
        carriers = worlds @ as_matrices(self._buffer[self._carriers])
        collapsed = ~is_solid(carriers)
        for row in np.flatnonzero(collapsed.any(axis=1)).tolist():
            carriers[row, collapsed[row]] = self._at_rest(
                row, worlds[row, 0], self.plans[row].fit.carriers[collapsed[row]]
            )
        return pose_on(carriers, self._offsets, self._turns, self._unit)

    def read_roots(self, depsgraph: Depsgraph) -> OwnRoots | None:
        """None if we drive none."""
        if not len(self._rooted):
            return None
        carriers = np.empty((len(self._rooted), 4, 4))
        for at, row in enumerate(self._rooted.tolist()):
            evaluated, bones = self.objects[row].evaluated_get(depsgraph), self.plans[row].fit.bones
            carriers[at] = evaluated.matrix_world @ evaluated.pose.bones[bones.names[self._roots[row]]].matrix
        for at in np.flatnonzero(~is_solid(carriers)).tolist():
            row = int(self._rooted[at])
            world = np.array(self.objects[row].evaluated_get(depsgraph).matrix_world)
            carriers[at] = self._at_rest(row, world, self._roots[row])
        position = (carriers @ np.linalg.inv(self._root_rests))[:, :3, 3] * self._unit
        turn = rotation_of(carriers) @ inverse(rotation_of(self._root_rests))
        return OwnRoots(self._rooted, position, to_quaternion(turn))

    def read_rest(self, depsgraph: Depsgraph) -> tuple[Floats, Floats]:
        """See `Plays.origin` and `Plays.turn`."""
        worlds = (np.array(obj.evaluated_get(depsgraph).matrix_world) for obj in self.objects)
        hips = [self._at_rest(row, world, self.plans[row].fit.carriers[:1]) for row, world in enumerate(worlds)]
        rest = pose_on(np.array(hips), self._offsets[:, :1], self._turns[:, :1], self._unit)
        turn = rest.rotation[:, 0]
        return rest.position[:, 0] - rotate(turn, self.body.rest[:, 0]), to_quaternion(turn)

    def read_bases(self, depsgraph: Depsgraph) -> Floats | None:
        """See `SceneSample.own_bases`."""
        read = [read_bases(obj.evaluated_get(depsgraph), places) for obj, places in self._played]
        return np.concatenate(read, dtype=np.float32) if read else None

    def _at_rest(self, row: int, world: Floats, bones: Ints | int) -> Floats:
        """(..., 4, 4) Those bones at rest and at full size. One scaled to nothing cannot be solved."""
        fit, placed = self.plans[row].fit, world.copy()
        if not is_solid(world):
            placed[:3, :3] = shape_of(self.objects[row])
        return placed @ np.concatenate([fit.bones.matrices, np.eye(4)[None]])[bones]

    def show(
        self, pose: Pose, own: Pose, gaze_points: Floats, roots: Roots | None, clipping: Clipping | None = None
    ) -> None:
        """Pose the live rigs for the next evaluation. `own` is the pose that their own animation gives them."""
        if self._poser:
            self._poser.pose(self._fitted(pose, own), own, gaze_points, roots, clipping)
        for row, constraints in self.constraints.items():
            constraints.wake()
            if not constraints.face.is_empty:
                constraints.show_face(pose, row)

    def _fitted(self, pose: Pose, own: Pose) -> Pose:
        uneven = [row for row in self.helpers_by_row if self.plans[row].needs_space]
        pose = pose.copy() if uneven else pose
        for row in uneven:
            bend_to_fit(pose, own, row, self.plans[row])
        return pose

    def copied(self, pose: Pose, own: Pose, roots: Roots | None, clipping: Clipping) -> list[Floats]:
        """What `show` would have the constraints of each live rig copy. See `HelperPoser.copied`."""
        return self._poser.copied(pose, own, roots, clipping) if self._poser else []


def pose_places(obj: Any, plan: Plan, bones: Sequence[int]) -> list[int]:
    """Where those bones come in the pose, whose order may differ from the armature's. NO_BONE stays as it is."""
    places = {name: place for place, name in enumerate(obj.pose.bones.keys())} if obj.pose else {}
    return [NO_BONE if bone == NO_BONE else places.get(plan.fit.bones.names[bone], NO_BONE) for bone in bones]
