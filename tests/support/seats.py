"""Furniture, and how an evaluated skin meets it."""

import bpy
import numpy as np
from mathutils import Matrix

from .skins import skin_points

# A point of the skin that is nearer than this to the floor is planted.
_TOUCHING = 0.012
# Each box of a piece is its middle and size, with the seat's top at height 0 and its front toward -Y.
_LEGS = [((x * 0.2, y * 0.2, -0.5), (0.04, 0.04, 0.92)) for x in (-1, 1) for y in (-1, 1)]
_PIECES = {
    "chair": [((0, 0, -0.02), (0.45, 0.45, 0.04)), ((0, 0.21, 0.33), (0.45, 0.03, 0.2)), *_LEGS],
    "block": [((0, 0, -0.5), (0.45, 0.45, 1))],
    "bench": [((0, y, -0.02), (2, 0.09, 0.04)) for y in (-0.18, -0.06, 0.06, 0.18)]
    + [((0, 0.25, 0.25), (2, 0.03, 0.3))],
    "bed": [((0, 0, -0.5), (2, 1.4, 1)), ((1.03, 0, 0), (0.06, 1.4, 1))],
}
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def add_seat(scene, piece, place, height, turn=0.0):
    """One mesh that stands on the floor, with its origin there."""
    boxes = _PIECES[piece]
    points = np.concatenate([middle + _CORNERS * size + (0, 0, height) for middle, size in boxes])
    points[:, 2] = np.maximum(points[:, 2], 0.0)
    mesh = bpy.data.meshes.new(piece)
    mesh.from_pydata(points.tolist(), [], np.concatenate([_FACES + 8 * box for box in range(len(boxes))]).tolist())
    seat = bpy.data.objects.new(piece.title(), mesh)
    seat.matrix_world = Matrix.Translation((*place[:2], 0)) @ Matrix.Rotation(turn, 4, "Z")
    scene.collection.objects.link(seat)
    return seat


def skin_over(scene, rig, frames):
    """(frames, n, 3)"""
    return np.array([scene.frame_set(frame) or skin_points(rig) for frame in frames])


def seat_gaps(skin, seat, height, half=0.225):
    """(frames,) From a square seat up to the lowest skin over it, which is negative for skin that has sunk in."""
    local = (skin - seat.location) @ np.array(seat.matrix_world.to_3x3())
    is_over = (np.abs(local[..., :2]) < half).all(axis=-1) & (skin[..., 2] > height - 0.1)
    return np.where(is_over, skin[..., 2] - height, np.inf).min(axis=1)


def slide_of(skin):
    """The furthest that any point of a sole gets from where it came down, while it stays down."""
    skin = skin[:, skin[..., 2].min(axis=0) < _TOUCHING]
    down, frames = skin[..., 2] < _TOUCHING, np.arange(len(skin))[:, None]
    landed = np.minimum(np.maximum.accumulate(np.where(down, 0, frames + 1), axis=0), len(skin) - 1)
    moved = skin[..., :2] - np.take_along_axis(skin[..., :2], landed[..., None], axis=0)
    return (np.linalg.norm(moved, axis=-1) * down).max()
