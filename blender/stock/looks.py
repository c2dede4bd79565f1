"""Makes one mannequin unlike the next: its build, its hair, its sleeves and the number on its shirt."""

from dataclasses import dataclass, replace
from typing import Any

import bmesh
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc

from ...basics.noise import name_key
from ..data.creation import Colour
from ..overlays import font
from .mannequin import Colours, paints_of

SKINS: tuple[Colour, ...] = (
    (0.76, 0.5, 0.37),
    (0.62, 0.36, 0.23),
    (0.46, 0.25, 0.14),
    (0.27, 0.13, 0.07),
    (0.14, 0.068, 0.04),
)
# The darkest first.
HAIRS: tuple[Colour, ...] = ((0.012, 0.01, 0.01), (0.045, 0.025, 0.015), (0.16, 0.07, 0.025), (0.5, 0.33, 0.11))
_BOOTS: tuple[Colour, ...] = ((0.02, 0.02, 0.025), (0.85, 0.85, 0.85), (0.9, 0.7, 0.03), (0.9, 0.1, 0.25))
# For each haircut, in metres: how far it swells, and how far it falls at the nape.
_HAIRCUTS = {"short": (0.0, 0.0), "cropped": (-0.003, 0.0), "curly": (0.024, 0.0), "long": (0.008, 0.085)}
_GIRTH_RANGE_METRES = (-0.007, 0.014)
_STATURE_RANGE = (0.95, 1.05)
# Places on the mannequin at rest, where it faces -Y.
_SKULL_MIDDLE = np.array([0.0, 0.0, 1.69])
_BROW_TOP_METRES = 1.73
_FACE_DEPTH_METRES = -0.05
_NAPE_METRES = (1.63, 1.71)
_SLEEVE_END_METRES = 0.36
# From the ankles to the collar: heights, and the share of a change of girth that each takes.
_GIRTH_BY_HEIGHT = ((0.12, 0.35, 0.7, 1.45, 1.55), (0.0, 0.5, 1.0, 1.0, 0.0))
_GIRTH_BY_REACH = ((0.2, 0.7), (1.0, 0.0))
# Each is the side of the body along Y, the middle's x and z, and the height.
_NUMBERS = ((1, 0.0, 1.29, 0.2), (-1, 0.0, 1.33, 0.085))
_NARROWING = 0.72
_PRINT_LIFT_METRES = 0.005
_PRINT_GRID_METRES = 0.04


@dataclass(frozen=True)
class Look:
    skin: Colour
    hair: Colour
    boots: Colour
    haircut: str
    girth: float  # In metres, added all round.
    stature: float  # As a share of the standard body's.

    @classmethod
    def drawn_for(cls, name: str) -> "Look":
        """Made up, and always the same for one name."""
        draw = np.random.default_rng(name_key(name))
        tone = int(draw.integers(len(SKINS)))
        hair = HAIRS[draw.integers(max(len(HAIRS) - tone, 1))]
        boots, haircut = _BOOTS[draw.integers(len(_BOOTS))], list(_HAIRCUTS)[draw.integers(len(_HAIRCUTS))]
        return cls(SKINS[tone], hair, boots, haircut, draw.uniform(*_GIRTH_RANGE_METRES), draw.uniform(*_STATURE_RANGE))

    def wearing(self, kit: Colours) -> Colours:
        gloves = self.skin if kit.gloves == kit.skin else kit.gloves
        return replace(kit, skin=self.skin, hair=self.hair, boots=self.boots, gloves=gloves)


def restyle(mesh: Any, look: Look, number: int | None, bare_arms: bool) -> None:
    """Of a new mannequin that shares it with none."""
    slots = list(paints_of(Colours()))
    surface = bmesh.new()
    surface.from_mesh(mesh)
    _reshape(surface, look, slots.index("hair"))
    for face in surface.faces if bare_arms else ():
        if abs(face.calc_center_median().x) > _SLEEVE_END_METRES:
            face.material_index = slots.index("skin")
    if number is not None:
        _print_number(surface, str(number), slots.index("trim"))
    surface.to_mesh(mesh)
    surface.free()


def _reshape(surface: Any, look: Look, hair_slot: int) -> None:
    places, normals = (np.array([getattr(one, name)[:] for one in surface.verts]) for name in ("co", "normal"))
    x, y, z = places.T
    is_hair = np.array([one.link_faces[0].material_index == hair_slot for one in surface.verts])
    is_hair &= (z > _BROW_TOP_METRES) | (y > _FACE_DEPTH_METRES)
    swell, fall = _HAIRCUTS[look.haircut]
    outward = (places - _SKULL_MIDDLE) / np.linalg.norm(places - _SKULL_MIDDLE, axis=1, keepdims=True)
    moves = normals * (look.girth * np.interp(z, *_GIRTH_BY_HEIGHT) * np.interp(abs(x), *_GIRTH_BY_REACH))[:, None]
    moves[is_hair] = swell * outward[is_hair]
    moves[:, 2] -= is_hair * fall * np.interp(z, _NAPE_METRES, (1, 0))
    for vertex, place in zip(surface.verts, (places + moves).tolist(), strict=True):
        vertex.co = place


def _print_number(surface: Any, digits: str, slot: int) -> None:
    """Each vertex lies just off the shirt, and has the weights of the shirt there."""
    surface.faces.ensure_lookup_table()
    shirt: Any = BVHTree.FromBMesh(surface)
    faces, weights = list(surface.faces), surface.verts.layers.deform.active
    for side, across, up, height in _NUMBERS:
        flat, made = _lettering(digits, height), {}
        for point in flat.verts:
            start = Vector((across - side * point.co.x, side, up + point.co.y))
            place, normal, index, _ = shirt.ray_cast(start, Vector((0, -side, 0)))
            vertex = made[point] = surface.verts.new(place + normal * _PRINT_LIFT_METRES)
            corners = faces[index].verts
            for corner, share in zip(corners, poly_3d_calc([one.co for one in corners], place), strict=True):
                for group, weight in corner[weights].items():
                    vertex[weights][group] = vertex[weights].get(group, 0.0) + share * weight
        for face in flat.faces:
            printed = surface.faces.new([made[point] for point in face.verts])
            printed.material_index, printed.smooth = slot, True
        flat.free()


def _lettering(digits: str, height: float) -> Any:
    """Flat, about the origin, and cut finely enough to follow a back."""
    points, triangles = font.outline(digits)
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * height * (_NARROWING, 1)
    # However many digits it has, it stays on the shirt.
    points[:, 0] *= min(1.0, 0.6 * height / points[:, 0].max())
    flat: Any = bmesh.new()
    corners = [flat.verts.new((*point, 0.0)) for point in points.tolist()]
    for triangle in triangles.tolist():
        flat.faces.new([corners[corner] for corner in triangle])
    for axis in np.eye(3)[:2]:
        for offset in np.arange(-height / 2, height / 2, _PRINT_GRID_METRES)[1:]:
            everything = [*flat.verts, *flat.edges, *flat.faces]
            bmesh.ops.bisect_plane(flat, geom=everything, plane_co=(axis * offset).tolist(), plane_no=axis.tolist())
    return flat
