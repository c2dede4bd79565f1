"""Writes Geometry Nodes as arithmetic."""

from typing import Any

from bpy.types import NodeTree

_COLUMN_WIDTH = 220
_ROW_HEIGHT = 190


class Graph:
    def __init__(self, tree: NodeTree) -> None:
        self._tree: Any = tree
        self._depths: dict[str, int] = {}

    def node(self, kind: str, *inputs: Any, named: dict[str, Any] | None = None, **settings: Any) -> list["Wire"]:
        """Add a node, and return its outputs. `inputs` fill its first sockets; None skips one."""
        node: Any = self._tree.nodes.new(kind)
        for name, value in settings.items():
            setattr(node, name, value)
        sockets: list[Any] = [socket for socket in node.inputs if socket.enabled]
        given = [*zip(sockets, inputs, strict=False), *((node.inputs[name], v) for name, v in (named or {}).items())]
        depth = 0
        for socket, value in given:
            if isinstance(value, Wire):
                self._tree.links.new(value.socket, socket)
                depth = max(depth, self._depths[value.socket.node.name] + 1)
            elif value is not None:
                socket.default_value = value
        node.location = _COLUMN_WIDTH * depth, -_ROW_HEIGHT * list(self._depths.values()).count(depth)
        self._depths[node.name] = depth
        return [Wire(self, socket) for socket in node.outputs if socket.enabled]

    def math(self, operation: str, *inputs: Any) -> "Wire":
        return self.node("ShaderNodeMath", *inputs, operation=operation)[0]

    def vector_math(self, operation: str, *inputs: Any) -> "Wire":
        return self.node("ShaderNodeVectorMath", *inputs, operation=operation)[0]

    def vector(self, x: Any, y: Any, z: Any = 0.0) -> "Wire":
        return self.node("ShaderNodeCombineXYZ", x, y, z)[0]

    def choose(self, condition: "Wire", if_so: Any, if_not: Any, kind: str = "FLOAT") -> "Wire":
        return self.node("GeometryNodeSwitch", condition, if_not, if_so, input_type=kind)[0]

    def attribute(self, name: str, kind: str = "FLOAT_VECTOR") -> "Wire":
        return self.node("GeometryNodeInputNamedAttribute", name, data_type=kind)[0]

    def scene_value(self, path: str, fallback: float) -> "Wire":
        """An input of the group, named for the property of the scene that is to drive it."""
        socket = self._tree.interface.new_socket(path, in_out="INPUT", socket_type="NodeSocketFloat")
        socket.default_value = fallback
        return next(wire for wire in self.node("NodeGroupInput") if wire.socket.identifier == socket.identifier)


class Wire:
    """An output socket, which is a number or a vector."""

    def __init__(self, graph: Graph, socket: Any) -> None:
        self._graph, self.socket = graph, socket

    def __add__(self, other: "Wire | float") -> "Wire":
        return self._combine("ADD", other)

    def __sub__(self, other: "Wire | float") -> "Wire":
        return self._combine("SUBTRACT", other)

    def __rsub__(self, other: float) -> "Wire":
        return self._graph.math("SUBTRACT", other, self)

    def __mul__(self, other: "Wire | float") -> "Wire":
        by_number = self.socket.type == "VECTOR" and not (isinstance(other, Wire) and other.socket.type == "VECTOR")
        return self._combine("SCALE" if by_number else "MULTIPLY", other)

    def __truediv__(self, other: "Wire | float") -> "Wire":
        return self._combine("DIVIDE", other)

    def equals(self, other: "Wire | float") -> "Wire":
        """For whole numbers."""
        return self._graph.math("COMPARE", self, other, 0.1)

    def parts(self) -> list["Wire"]:
        return self._graph.node("ShaderNodeSeparateXYZ", self)

    def _combine(self, operation: str, other: "Wire | float") -> "Wire":
        return (self._graph.vector_math if self.socket.type == "VECTOR" else self._graph.math)(operation, self, other)
