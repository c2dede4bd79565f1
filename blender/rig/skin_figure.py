"""Fits a rounded box to each piece of a skin at rest, with its costume, and a helmet that hangs from a bone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length
from ...motion.body.figure import JOINT_OF_PIECE, TRUNK, Piece, frames_at_rest
from ...motion.body.skeleton import CLAVICLES, HANDS, JOINTS, THIGHS, Joint
from .armature.bones import NO_BONE
from .fitting.fit import FigureShares, Fit
from .fitting.flexes import NO_JOINT
from .skin import is_eye_object, mount_of
from .skin_points import Measured, bones_carried, measure_skins, rest_points

_MOST_VERTICES = 6000  # That are read of one mesh.
_LEAST_VERTICES = 8  # Of a piece that is measured.
_ROUNDING_SHARES = np.linspace(1.0, 0.5, 6)  # Of a box's least half size.
# Lengths are an adult's.
_STICKING_OUT_METRES = 0.008  # A box is as round as leaves no more of the skin outside it.
_BAND_OVERLAP_METRES = 0.04
_BUTTOCKS_METRES = 0.06  # Under the hip joints.
_JAW_METRES = 0.1  # Under the head's joint. Hair that hangs lower is left out.
_TRUNK_JOINTS = (*range(Joint.HEAD), *range(JOINTS)[CLAVICLES], *range(JOINTS)[THIGHS])


def figure_of(obj: Any, fit: Fit, meshes: Sequence[Any], measured: Measured) -> FigureShares | None:
    """None if no piece has any skin."""
    skins = measure_skins(obj, fit, meshes, "figure", lambda mesh, place: _labelled(fit, mesh, place), measured)
    worn = [_worn(fit, mesh) for mesh in meshes if is_worn(obj, mesh)]
    points = np.concatenate([skins.reshape(-1, 4), *worn])
    if (known := (fit, "boxes", points.tobytes())) not in measured:
        measured[known] = _boxes(fit, points[:, :3], points[:, 3].astype(int))
    shares = (measured[known] / fit.height).round(4)
    return tuple(map(tuple, shares.tolist())) if shares.any() else None


def is_worn(obj: Any, mesh: Any) -> bool:
    """It hangs from a bone, and stays as it is there."""
    hangs = mesh.parent == obj and mesh.parent_type == "BONE" and mesh.parent_bone in obj.data.bones
    is_skinned = any(one.type == "ARMATURE" for one in mesh.modifiers)
    return bool(hangs and not (is_skinned or mesh.animation_data or mesh.constraints or is_eye_object(mesh)))


def joints_of_bones(fit: Fit) -> dict[str, int]:
    """By a bone's name, the joint with which it moves."""
    joints = (joint for joint in range(JOINTS) if fit.own_bones[joint] != NO_BONE)
    found = {fit.bones.names[bone]: joint for joint in joints for bone in bones_carried(fit, joint)}
    return {name: Joint.HEAD if joint in (Joint.EYE_L, Joint.EYE_R) else joint for name, joint in found.items()}


def joints_of_vertices(fit: Fit, mesh: Any, vertices: Sequence[int]) -> Ints:
    """(n,) The joint that has the most of each, or `NO_JOINT`."""
    by_name, points = joints_of_bones(fit), mesh.data.vertices
    by_group = {group.index: by_name[group.name] for group in mesh.vertex_groups if group.name in by_name}
    weights = np.zeros((len(vertices), JOINTS))
    for row, vertex in enumerate(vertices):
        for one in points[vertex].groups:
            if (joint := by_group.get(one.group)) is not None:
                weights[row, joint] += one.weight
    return np.where(weights.any(axis=1), weights.argmax(axis=1), NO_JOINT)


def _labelled(fit: Fit, mesh: Any, place: Floats) -> Floats:
    """(n, 4) Each point, and its joint."""
    points = rest_points(mesh, place)
    some = _spread(len(points))
    return np.column_stack([points[some], joints_of_vertices(fit, mesh, some.tolist())])


def _worn(fit: Fit, mesh: Any) -> Floats:
    """Likewise. What hangs from a hand is held, and is no part of it."""
    joint = joints_of_bones(fit).get(mesh.parent_bone, NO_JOINT)
    if joint in range(JOINTS)[HANDS]:
        return np.zeros((0, 4))
    points = rest_points(mesh, fit.rests[NO_BONE] @ mount_of(mesh) @ np.array(mesh.matrix_basis))
    points = points[_spread(len(points))]
    return np.column_stack([points, np.full(len(points), joint)])


def _spread(count: int) -> Ints:
    """An even stride would follow one line down a regular mesh."""
    if count <= _MOST_VERTICES:
        return np.arange(count)
    return (np.arange(_MOST_VERTICES) * (np.sqrt(5) - 1) / 2 % 1 * count).astype(int)


def _boxes(fit: Fit, points: Floats, joints: Ints) -> Floats:
    """As `Body.figure`, with zeros for a piece that has no skin."""
    body, height = fit.body, points[:, 2]
    rest, size, frames = body.rest[0], float(body.size[0]), frames_at_rest(body)[0]
    own = joints == JOINT_OF_PIECE[:, None]
    # Bones share out a trunk in all sorts of ways, so it is cut by height.
    crotch = rest[THIGHS, 2].mean() - _BUTTOCKS_METRES * size
    levels = np.array([crotch, rest[Joint.SPINE, 2], rest[Joint.CHEST, 2], np.inf])[:, None]
    overlap = _BAND_OVERLAP_METRES * size
    own[TRUNK] = np.isin(joints, _TRUNK_JOINTS) & (height > levels[:-1] - overlap) & (height < levels[1:] + overlap)
    own[Piece.CHEST] &= joints != Joint.NECK
    own[Piece.HEAD] &= height > rest[Joint.HEAD, 2] - _JAW_METRES * size
    boxes = np.zeros(body.figure.shape[1:])
    for piece, joint in zip(Piece, JOINT_OF_PIECE, strict=True):
        local = (points[own[piece]] - rest[joint]) @ frames[piece]
        if piece >= Piece.THIGH_L:
            past = local[:, 2] - length(rest[joint + 1] - rest[joint]) / 2
            local = local[past > -overlap if piece >= Piece.KNEE_L else past < overlap]
        if len(local) >= _LEAST_VERTICES:
            boxes[piece] = _box_round(local, _STICKING_OUT_METRES * size)
    return boxes


def _box_round(points: Floats, leeway: float) -> Floats:
    low, high = points.min(axis=0), points.max(axis=0)
    middle, half = (low + high) / 2, (high - low) / 2
    corners = half[:2].min() * _ROUNDING_SHARES
    across = length(np.maximum(np.abs(points - middle)[:, :2] - (half[:2] - corners[:, None])[:, None], 0.0))
    best = _first_or_last(across.max(axis=1) - corners < leeway)
    corner, roundings = corners[best], min(corners[best], half[2]) * _ROUNDING_SHARES[:, None]
    inside = across[best] - corner, np.abs(points - middle)[:, 2] - half[2]
    beyond = np.hypot(*(np.maximum(one + roundings, 0.0) for one in inside)) - roundings
    rounding = roundings[_first_or_last(beyond.max(axis=1) < leeway), 0]
    return np.array([*middle, *(half - (corner, corner, rounding)), corner - rounding, rounding])


def _first_or_last(holds: Bools) -> int:
    return int(holds.argmax()) if holds.any() else -1
