"""One vector, rotation or quaternion as a value, and how one is read from an array and put back.

Compiled code takes these from `vectors.h` instead. The two must give the same bits, so keep each sum in one order.
A frame has x to its right, y forward and z up.
"""

from math import sqrt
from typing import Final, TypeAlias, overload

from .arrays import Bools, Floats, Ints

# Compiled, `int` and `bool` stay Python's objects, and these become C's.
Index: TypeAlias = int
Flag: TypeAlias = bool

TINY = 1e-12


class Vec:
    __slots__ = ("x", "y", "z")

    def __init__(self, x: float, y: float, z: float = 0.0) -> None:
        self.x: Final = x
        self.y: Final = y
        self.z: Final = z

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __neg__(self) -> "Vec":
        return Vec(-self.x, -self.y, -self.z)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def __truediv__(self, divisor: float) -> "Vec":
        return Vec(self.x / divisor, self.y / divisor, self.z / divisor)

    def times(self, other: "Vec") -> "Vec":
        """Component by component."""
        return Vec(self.x * other.x, self.y * other.y, self.z * other.z)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec") -> "Vec":
        x, y, z = self.x, self.y, self.z
        return Vec(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)

    def length(self) -> float:
        return sqrt(self.x * self.x + self.y * self.y + self.z * self.z)

    def unit(self) -> "Vec":
        """Zero stays zero."""
        size = self.length()
        return self / (size if size > TINY else TINY)

    def reject(self, axis: "Vec") -> "Vec":
        """The part that is perpendicular to the unit `axis`."""
        return self - axis * self.dot(axis)

    def limited(self, most: float) -> "Vec":
        size = self.length()
        return self * (most / size) if size > most and size > TINY else self

    def level(self) -> "Vec":
        return Vec(self.x, self.y, 0.0)


class Mat:
    """A rotation, by its columns. It multiplies by `*`, since C++ has no `@`."""

    __slots__ = ("forward", "right", "up")

    def __init__(self, right: Vec, forward: Vec, up: Vec) -> None:
        self.right: Final = right
        self.forward: Final = forward
        self.up: Final = up

    @overload
    def __mul__(self, other: Vec) -> Vec: ...
    @overload
    def __mul__(self, other: "Mat") -> "Mat": ...
    def __mul__(self, other: "Vec | Mat") -> "Vec | Mat":
        if isinstance(other, Mat):
            return Mat(self._rotate(other.right), self._rotate(other.forward), self._rotate(other.up))
        return self._rotate(other)

    def _rotate(self, vector: Vec) -> Vec:
        right, forward, up, x, y, z = self.right, self.forward, self.up, vector.x, vector.y, vector.z
        return Vec(
            right.x * x + forward.x * y + up.x * z,
            right.y * x + forward.y * y + up.y * z,
            right.z * x + forward.z * y + up.z * z,
        )

    def unrotate(self, vector: Vec) -> Vec:
        return Vec(self.right.dot(vector), self.forward.dot(vector), self.up.dot(vector))

    def inverse(self) -> "Mat":
        right, forward, up = self.right, self.forward, self.up
        return Mat(Vec(right.x, forward.x, up.x), Vec(right.y, forward.y, up.y), Vec(right.z, forward.z, up.z))


class Quat:
    __slots__ = ("axis", "w")

    def __init__(self, w: float, axis: Vec) -> None:
        self.w: Final = w
        self.axis: Final = axis


ZERO = Vec(0.0, 0.0, 0.0)
RIGHT = Vec(1.0, 0.0, 0.0)
FORWARD = Vec(0.0, 1.0, 0.0)
UP = Vec(0.0, 0.0, 1.0)
IDENTITY = Mat(RIGHT, FORWARD, UP)


def float_at(array: Floats, *index: Index) -> float:
    return float(array.item(index))


def int_at(array: Ints, *index: Index) -> Index:
    return int(array.item(index))


def bool_at(array: Bools, *index: Index) -> Flag:
    return bool(array.item(index))


def vec_at(array: Floats, *index: Index) -> Vec:
    """From a last axis of three, or of two with z as 0."""
    return Vec(*array[index].tolist())


def mat_at(array: Floats, *index: Index) -> Mat:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = array[index].tolist()
    return Mat(Vec(xx, yx, zx), Vec(xy, yy, zy), Vec(xz, yz, zz))


def quat_at(array: Floats, *index: Index) -> Quat:
    w, x, y, z = array[index].tolist()
    return Quat(w, Vec(x, y, z))


def three_at(array: Floats, row: Index, first: Index) -> Vec:
    """From three columns in a row."""
    return Vec(*array[row, first : first + 3].tolist())


def put(value: float, array: Floats, *index: Index) -> None:
    array[index] = value


def put_vec(value: Vec, array: Floats, *index: Index) -> None:
    """Into a last axis of three, or of two without z."""
    array[index] = (value.x, value.y, value.z) if array.shape[-1] == 3 else (value.x, value.y)


def put_mat(value: Mat, array: Floats, *index: Index) -> None:
    right, forward, up = value.right, value.forward, value.up
    array[index] = (right.x, forward.x, up.x), (right.y, forward.y, up.y), (right.z, forward.z, up.z)


def put_quat(value: Quat, array: Floats, *index: Index) -> None:
    array[index] = value.w, value.axis.x, value.axis.y, value.axis.z


def put_three(value: Vec, array: Floats, row: Index, first: Index) -> None:
    array[row, first : first + 3] = value.x, value.y, value.z
