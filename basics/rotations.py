"""One rotation or direction at a time. `geometry` has their like for whole arrays."""

import cython
import numpy as np

from .arrays import Floats

if not cython.compiled:
    from math import atan2, cos, sin, sqrt

    from .scalars import hypot, radians
    from .vectors import TINY, Index, Mat, Quat, Vec, mat_at, put_mat, put_quat, quat_at

_NEARLY_OPPOSITE = 1e-9
_LEAST_FIRST_ENTRY = 0.1  # So the first row serves for turns of up to 162 degrees.


def from_quaternion(quaternion: Quat) -> Mat:
    """It need not have unit length."""
    w, x, y, z = quaternion.w, quaternion.axis.x, quaternion.axis.y, quaternion.axis.z
    twice = 2 / (w * w + x * x + y * y + z * z)
    return Mat(
        Vec(1 - twice * (y * y + z * z), twice * (x * y + w * z), twice * (x * z - w * y)),
        Vec(twice * (x * y - w * z), 1 - twice * (x * x + z * z), twice * (y * z + w * x)),
        Vec(twice * (x * z + w * y), twice * (y * z - w * x), 1 - twice * (x * x + y * y)),
    )


def to_quaternion(rotation: Mat) -> Quat:
    """The unit quaternion with w >= 0, read from a well-conditioned row of 4 q q^T (Shepperd 1978)."""
    x, y, z = rotation.right, rotation.forward, rotation.up
    w, axis = 1 + x.x + y.y + z.z, Vec(y.z - z.y, z.x - x.z, x.y - y.x)
    if w < _LEAST_FIRST_ENTRY:
        if x.x >= y.y and x.x >= z.z:
            w, axis = axis.x, Vec(1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x)
        elif y.y >= z.z:
            w, axis = axis.y, Vec(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y)
        else:
            w, axis = axis.z, Vec(x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z)
    size = sqrt(w * w + axis.dot(axis)) * (-1.0 if w < 0 else 1.0)
    return Quat(w / size, axis / size)


def mix_quaternions(first: Quat, second: Quat, share: float) -> Quat:
    """Unnormalised linear mix by the short way round; close to `slerp` for neighbouring samples."""
    side = -1.0 if first.w * second.w + first.axis.dot(second.axis) < 0 else 1.0
    return Quat(first.w + (second.w * side - first.w) * share, first.axis + (second.axis * side - first.axis) * share)


def from_rotation_vector(vector: Vec) -> Mat:
    """The rotation about `vector` by its length in radians."""
    angle = max(vector.length(), TINY)
    return from_quaternion(Quat(cos(angle / 2), vector * (sin(angle / 2) / angle)))


def to_rotation_vector(rotation: Mat) -> Vec:
    quaternion = to_quaternion(rotation)
    sine = max(quaternion.axis.length(), TINY)
    return quaternion.axis * (2 * atan2(sine, quaternion.w) / sine)


def slerp(start: Mat, end: Mat, share: float) -> Mat:
    if share == 0 or share == 1:
        return end if share else start
    return start * from_rotation_vector(to_rotation_vector(start.inverse() * end) * share)


def rotation_between(start: Vec, end: Vec) -> Mat:
    """The shortest rotation from one unit vector to another. Exact opposites give no rotation."""
    return from_quaternion(Quat(1 + _NEARLY_OPPOSITE + start.dot(end), start.cross(end)))


def angle_between(first: Vec, second: Vec) -> float:
    return atan2(first.cross(second).length(), first.dot(second))


def frame_from(forward: Vec, up: Vec) -> Mat:
    """The rotation whose y axis is along `forward` and whose z axis is nearest to `up`."""
    forward = forward.unit()
    right = forward.cross(up).unit()
    return Mat(right, forward, right.cross(forward))


def turn_matrix(angles: Vec) -> Mat:
    """From degrees of yaw to the left, then roll to the right, then pitch forward."""
    yaw, roll, pitch = radians(angles.x), radians(angles.y), radians(angles.z)
    cos_y, sin_y, cos_r, sin_r, cos_p, sin_p = cos(yaw), sin(yaw), cos(roll), sin(roll), cos(pitch), sin(pitch)
    forward, up = Vec(-sin_y, cos_y, 0.0), Vec(cos_y * sin_r, sin_y * sin_r, cos_r)
    return Mat(Vec(cos_y * cos_r, sin_y * cos_r, -sin_r), forward * cos_p - up * sin_p, up * cos_p + forward * sin_p)


def heading_of(direction: Vec) -> float:
    """Radians to the left of +Y. It is also the azimuth."""
    return atan2(-direction.x, direction.y)


def elevation_of(direction: Vec) -> float:
    return atan2(direction.z, hypot(direction.x, direction.y))


def direction_of(heading: float) -> Vec:
    return Vec(-sin(heading), cos(heading), 0.0)


def from_spherical(azimuth: float, elevation: float) -> Vec:
    level = cos(elevation)
    return Vec(-sin(azimuth) * level, cos(azimuth) * level, sin(elevation))


def spherical_frame(azimuth: float, elevation: float) -> Mat:
    """The rotation that turns forward to an azimuth and elevation, without roll."""
    right, forward = Vec(cos(azimuth), sin(azimuth), 0.0), from_spherical(azimuth, elevation)
    return Mat(right, forward, right.cross(forward))


def turned_by(vector: Vec, heading: float) -> Vec:
    """To the left, about the vertical."""
    cosine, sine = cos(heading), sin(heading)
    return Vec(vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine, vector.z)


def packed_joints(rotations: Floats) -> Floats:
    """Quaternions (A, J, 4) of matrices (A, J, 3, 3)."""
    joints: Index = rotations.shape[1]
    quaternions = np.empty((len(rotations), joints, 4))
    for row in range(len(rotations)):
        for joint in range(joints):
            put_quat(to_quaternion(mat_at(rotations, row, joint)), quaternions, row, joint)
    return quaternions


def packed_turns(start: Floats, end: Floats) -> Floats:
    """Quaternions (A, J, 4) of the turns in the world from some matrices (A, J, 3, 3) to others."""
    joints: Index = start.shape[1]
    quaternions = np.empty((len(start), joints, 4))
    for row in range(len(start)):
        for joint in range(joints):
            turn = mat_at(end, row, joint) * mat_at(start, row, joint).inverse()
            put_quat(to_quaternion(turn), quaternions, row, joint)
    return quaternions


def joints_between(first: Floats, second: Floats, share: float) -> Floats:
    """Matrices (A, J, 3, 3), that share of the way between quaternions (A, J, 4)."""
    joints: Index = first.shape[1]
    rotations = np.empty((len(first), joints, 3, 3))
    for row in range(len(first)):
        for joint in range(joints):
            quaternion = quat_at(first, row, joint)
            if share:
                quaternion = mix_quaternions(quaternion, quat_at(second, row, joint), share)
            put_mat(from_quaternion(quaternion), rotations, row, joint)
    return rotations
