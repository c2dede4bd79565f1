"""Poses the helper armatures and targets of many agents at once."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import (
    FORWARD,
    IDENTITY,
    inverse,
    length,
    rotate,
    rotation_between,
    unit,
    unrotate,
)
from ...basics.rotations import packed_joints
from ...motion.body.skeleton import Joint, Pose
from ...simulation.take.root_motion import Roots
from .armature import names
from .fitting.amounts import amounts_of
from .fitting.links import ROOT
from .flex_batch import FlexBatch
from .helper_objects import HelperObjects
from .layer_batch import Clipping, LayerBatch
from .plan import GAZE, NO_PARENT, NOTHING, Plan


class HelperPoser:
    """The helpers start at the answer, so their IK has nothing to get wrong. All bones lie in one flat array."""

    def __init__(
        self,
        rows: Sequence[int],
        plans: Sequence[Plan],
        helpers_by_row: Sequence[HelperObjects],
        layers: LayerBatch,
        rest: Floats,
        metres_per_unit: float,
    ) -> None:
        """`rest` (A, J, 3) is of all agents, of which `rows` are the live ones."""
        self._unit, self._layers = metres_per_unit, layers
        firsts = list(accumulate((len(plan.struts) for plan in plans), initial=0))
        struts = [
            (row, first, one) for row, first, plan in zip(rows, firsts, plans, strict=False) for one in plan.struts
        ]
        self._agent = np.array([row for row, _, _ in struts])
        joints = np.array([one.joint for _, _, one in struts])
        self._on_roots, self._joint = np.flatnonzero(joints == ROOT), np.where(joints == ROOT, Joint.HIPS, joints)
        self._turn, self._shift = (
            np.array([one.turn for *_, one in struts]),
            np.array([one.shift for *_, one in struts]),
        )
        parents = np.array([NO_PARENT if one.parent == NO_PARENT else first + one.parent for _, first, one in struts])
        self._children = np.flatnonzero(parents != NO_PARENT)
        self._parents = parents[self._children]
        toward = np.array([one.toward for _, _, one in struts])
        self._pointing = np.flatnonzero(toward != NOTHING)
        self._toward = toward[self._pointing]

        self._rest = rest
        self._rolled = np.array([at for at, (*_, one) in enumerate(struts) if one.roll], int)
        self._rolls = FlexBatch(
            [
                (row, plan.fit, one.roll)
                for row, plan in zip(rows, plans, strict=True)
                for one in plan.struts
                if one.roll
            ]
        )
        self._flexes = FlexBatch(
            [(row, plan.fit, one) for row, plan in zip(rows, plans, strict=True) for one in plan.flexes]
        )
        self._is_twisted = any(plan.drive.twisted for plan in plans)

        order, self._helpers, flexed = list[int](), [], len(struts)
        self._copied: list[Ints] = []
        for first, plan, helpers in zip(firsts, plans, helpers_by_row, strict=False):
            places = [*range(first, first + len(plan.struts)), *range(flexed, flexed + len(plan.flexes))]
            flexed += len(plan.flexes)
            self._copied.append(np.array(places[len(plan.struts) - len(plan.links) :]))
            place_of = {name: place for (name, _), place in zip(plan.layout, places, strict=True)}
            helper = helpers[names.HELPER]
            self._helpers.append((helper, len(order), len(order) + len(places), bool(plan.targets)))
            order += [place_of[bone.name] for bone in helper.pose.bones]
        self._order = np.array(order)

        self._rows, self._gaze_targets = list(rows), [helpers[names.GAZE_TARGET] for helpers in helpers_by_row]
        aims = [(row, plan.targets, helpers) for row, plan, helpers in zip(rows, plans, helpers_by_row, strict=True)]
        self._targets = [helpers[part] for _, targets, helpers in aims for part in targets]
        self._aimed = tuple(
            np.array([(row, j) for row, targets, _ in aims for j in targets.values()], int).reshape(-1, 2).T
        )

    def pose(self, pose: Pose, own: Pose, gaze_points: Floats, roots: Roots | None, clipping: Clipping | None) -> None:
        amounts = amounts_of(pose, own if self._is_twisted else None, self._rest)
        location, rotation, scale = self._struts(
            pose, roots, gaze_points, self._rolls.transforms(amounts, pose, own)[1]
        )
        shift, flex = self._flexes.transforms(amounts, pose, own)
        growth = self._layers.lay_over(shift, flex, clipping)
        location = np.concatenate([location, shift], dtype=np.float32).take(self._order, 0).ravel()
        rotation = packed_joints(np.concatenate([rotation, flex])[None]).take(self._order, 1).astype(np.float32).ravel()
        scale = np.concatenate([scale[:, None].repeat(3, 1), growth], dtype=np.float32).take(self._order, 0).ravel()
        for helper, first, end, has_limbs in self._helpers:
            put = helper.pose.bones.foreach_set
            put("location", location[3 * first : 3 * end])
            put("rotation_quaternion", rotation[4 * first : 4 * end])
            if has_limbs:
                put("scale", scale[3 * first : 3 * end])
            helper.update_tag(refresh={"OBJECT"})

        for target, point in zip(self._gaze_targets, (gaze_points[self._rows] / self._unit).tolist(), strict=True):
            target.location = point
        if self._targets:
            points, turns = pose.position[self._aimed] / self._unit, packed_joints(pose.rotation[self._aimed][None])[0]
            for target, point, turn in zip(self._targets, points.tolist(), turns.tolist(), strict=True):
                target.location, target.rotation_quaternion = point, turn

    def copied(self, pose: Pose, own: Pose, roots: Roots | None, clipping: Clipping | None) -> list[Floats]:
        """For each agent, (n, 4, 4): its links in the world, and then what its flexes add."""
        amounts = amounts_of(pose, own if self._is_twisted else None, self._rest)
        struts = self._in_world(pose, roots, self._rolls.transforms(amounts, pose, own)[1])
        shift, flex = self._flexes.transforms(amounts, pose, own)
        flex *= self._layers.lay_over(shift, flex, clipping)[:, None]
        location, rotation = map(np.concatenate, zip(struts, (shift, flex), strict=True))
        matrices = np.zeros((len(location), 4, 4), np.float32)
        matrices[:, :3, :3], matrices[:, :3, 3], matrices[:, 3, 3] = rotation, location, 1.0
        return [matrices.take(places, 0) for places in self._copied]

    def _in_world(self, pose: Pose, roots: Roots | None, rolls: Floats) -> tuple[Floats, Floats]:
        """The location and rotation of each strut, before any is pointed."""
        place, joint = pose.position[self._agent, self._joint], pose.rotation[self._agent, self._joint]
        if roots:
            rows = np.searchsorted(roots.rows, self._agent[self._on_roots])
            place[self._on_roots], joint[self._on_roots] = roots.position[rows], roots.rotation[rows]
        location = (place + rotate(joint, self._shift)) / self._unit
        rotation = joint @ self._turn
        if len(rolls):
            rotation[self._rolled] = rotation[self._rolled] @ rolls
        return location, rotation

    def _struts(
        self, pose: Pose, roots: Roots | None, gaze_points: Floats, rolls: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """The location, rotation and even scale of each, in its parent's space."""
        location, rotation = self._in_world(pose, roots, rolls)
        scale = np.ones(len(location))
        at, gazing = self._pointing, self._toward == GAZE
        goal = np.where(gazing[:, None], gaze_points[self._agent[at]], pose.position[self._agent[at], self._toward])
        line = goal / self._unit - location[at]
        local = unit(unrotate(rotation[at], line))
        # Turning round first keeps the shortest rotation well defined for a point behind the head.
        about_face = np.where(local[:, 1, None, None] < 0, np.diag([-1.0, -1.0, 1.0]), IDENTITY)
        rotation[at] = rotation[at] @ about_face @ rotation_between(FORWARD, rotate(about_face, local))
        scale[at] = np.where(gazing, 1.0, np.maximum(length(line), 1e-6))

        at, parent = self._children, self._parents
        location[at] = unrotate(rotation[parent], location[at] - location[parent]) / scale[parent, None]
        rotation[at], scale[at] = inverse(rotation[parent]) @ rotation[at], scale[at] / scale[parent]
        return location, rotation, scale
