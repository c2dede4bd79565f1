"""The meshes of a goal, its net and a football. Lengths are metres times `scale`. A goal's mouth faces -Y."""

from itertools import combinations, pairwise
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh

from ...basics.arrays import Floats
from ...basics.geometry import cross, length, unit
from ...football.goal_frame import GOAL_DEPTH, GOAL_HEIGHT, GOAL_WIDTH, POST_RADIUS
from ...simulation.physics.flight import FOOTBALL_RADIUS
from ..data.creation import Colour, material

# A goal's first vertices are loose, and measure it even after its transform is applied: the middle of the goal line,
# and from there the inside of a post, the underside of the bar and the back of the net.
MARKS = np.array([[0, 0, 0], [GOAL_WIDTH / 2, 0, 0], [0, 0, GOAL_HEIGHT], [0, GOAL_DEPTH, 0]], float)
_POST_CENTRE_METRES = GOAL_WIDTH / 2 + POST_RADIUS
_BAR_CENTRE_METRES = GOAL_HEIGHT + POST_RADIUS
_STAY_RADIUS_METRES = 0.02
_CORD_RADIUS_METRES = 0.007
_MESH_SIZE_METRES = 0.18
# On a net's vertices: from 0 where it is tied, to 1 where it hangs free.
SLACK = "ava_slack"
_FULL_SLACK_METRES = 0.25
# Its foot is as free as if it were this high up.
_FOOT_SLACK_METRES = 0.2
_KNOT_SPACING_METRES = 0.2
_WHITE = (0.9, 0.9, 0.9)
_GREY = (0.4, 0.43, 0.48)
_BLACK = (0.015, 0.015, 0.02)


class _Tubes:
    def __init__(self, loose: Floats) -> None:
        self._points: list[Floats] = list(loose)
        self._faces: list[list[int]] = []

    def add(self, path: Floats, radius: float, sides: int) -> None:
        """A tube along a flat line of points (n, 3), mitred at its corners."""
        ways = unit(np.diff(path, axis=0))
        across = unit(cross(ways[0], ways[1] if ways[0] @ ways[-1] < 0.5 else np.array([0.48, 0.6, 0.64])))
        angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
        first = len(self._points)
        for point, before, after in zip(path, [ways[0], *ways], [*ways, ways[-1]], strict=True):
            outward = cross(before + after, across) / (1 + before @ after)
            self._points += list(point + radius * (np.cos(angle) * across + np.sin(angle) * outward))
        for ring in range(first, len(self._points) - sides, sides):
            edges = pairwise([*range(ring, ring + sides), ring])
            self._faces += [[one, other, other + sides, one + sides] for one, other in edges]

    def mesh(self, name: str, scale: float, colour: Colour) -> Mesh:
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata((np.array(self._points) * scale).tolist(), [], self._faces)
        mesh.shade_smooth()
        mesh.set_sharp_from_angle(angle=1.2)
        mesh.materials.append(material(name, colour, roughness=0.4))
        return mesh


def goal_mesh(scale: float) -> Mesh:
    tubes = _Tubes(MARKS)
    mouth = np.array(
        [
            [-_POST_CENTRE_METRES, 0, 0],
            [-_POST_CENTRE_METRES, 0, _BAR_CENTRE_METRES],
            [_POST_CENTRE_METRES, 0, _BAR_CENTRE_METRES],
            [_POST_CENTRE_METRES, 0, 0],
        ]
    )
    back = mouth + MARKS[3]
    tubes.add(mouth, POST_RADIUS, 16)
    tubes.add(back, _STAY_RADIUS_METRES, 8)
    for low, high in ((0, 3), (1, 2)):
        tubes.add(np.array([mouth[low], back[low], back[high], mouth[high]]), _STAY_RADIUS_METRES, 8)
    return tubes.mesh("Goal", scale, _WHITE)


def net_mesh(scale: float) -> Mesh:
    def between(low: float, high: float) -> Floats:
        return np.linspace(low, high, round((high - low) / _MESH_SIZE_METRES) + 1)[1:-1]

    tubes, back = _Tubes(np.zeros((0, 3))), GOAL_DEPTH
    cords = [
        [[x, 0, _BAR_CENTRE_METRES], [x, back, _BAR_CENTRE_METRES], [x, back, 0]]
        for x in between(-_POST_CENTRE_METRES, _POST_CENTRE_METRES)
    ]
    cords += [
        [
            [-_POST_CENTRE_METRES, y, 0],
            [-_POST_CENTRE_METRES, y, _BAR_CENTRE_METRES],
            [_POST_CENTRE_METRES, y, _BAR_CENTRE_METRES],
            [_POST_CENTRE_METRES, y, 0],
        ]
        for y in between(0, back)
    ]
    cords += [
        [
            [-_POST_CENTRE_METRES, 0, z],
            [-_POST_CENTRE_METRES, back, z],
            [_POST_CENTRE_METRES, back, z],
            [_POST_CENTRE_METRES, 0, z],
        ]
        for z in between(0, _BAR_CENTRE_METRES)
    ]
    for cord in cords:
        for start, end in pairwise(np.array(cord)):
            tubes.add(
                np.linspace(start, end, round(float(length(end - start)) / _KNOT_SPACING_METRES) + 1),
                _CORD_RADIUS_METRES,
                3,
            )
    mesh = tubes.mesh("Net", scale, _GREY)
    mesh.shade_smooth()
    x, y, z = np.array([vertex.co for vertex in mesh.vertices]).T / scale
    # It is tied along the edges of its box, each of which lies in two of the box's faces.
    to_an_edge = np.sort(
        [
            _POST_CENTRE_METRES - np.abs(x),
            np.minimum(y, back - y),
            np.minimum(z + _FOOT_SLACK_METRES, _BAR_CENTRE_METRES - z),
        ],
        axis=0,
    )[1]
    slack: Any = mesh.attributes.new(SLACK, "FLOAT", "POINT")
    slack.data.foreach_set("value", np.clip(to_an_edge / _FULL_SLACK_METRES, 0.0, 1.0))
    return mesh


def football_mesh(scale: float) -> Mesh:
    """Twelve black pentagons and twenty white hexagons: an icosahedron with its corners cut off, blown up."""
    golden = (1 + 5**0.5) / 2
    corners = np.array([np.roll([0, a, b * golden], turn) for a in (-1, 1) for b in (-1, 1) for turn in range(3)])
    edges = [(a, b) for a, b in combinations(corners, 2) if a @ b > 1]
    ball = bmesh.new()
    for a, b in edges:
        ball.verts.new(2 * a + b)
        ball.verts.new(a + 2 * b)
    bmesh.ops.convex_hull(ball, input=list(ball.verts))
    bmesh.ops.dissolve_limit(ball, angle_limit=0.01, verts=list(ball.verts), edges=list(ball.edges))
    for face in ball.faces:
        face.material_index, face.smooth = int(len(face.verts) == 5), True
    bmesh.ops.poke(ball, faces=list(ball.faces))
    bmesh.ops.subdivide_edges(ball, edges=list(ball.edges), cuts=2, use_grid_fill=True)
    for vertex in ball.verts:
        vertex.co = vertex.co.normalized() * FOOTBALL_RADIUS * scale
    mesh = bpy.data.meshes.new("Football")
    ball.to_mesh(mesh)
    ball.free()
    for name, colour in (("Football White", _WHITE), ("Football Black", _BLACK)):
        mesh.materials.append(material(name, colour, roughness=0.35))
    return mesh
