"""The data that one scene's take is made from. An edit of anything else costs nothing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import bpy
from bpy.types import ID, Object, Scene

from .animated import working_drivers
from .contents import DIGESTED, digest_of, effort_of
from .other_add_ons import is_alive

# Nothing that these use reaches a take.
_DEAD_ENDS = {"SCENE", "MATERIAL"}
# With more to digest than so many objects, an undo is checked by capturing again, which need not be waited for.
_MOST_DIGESTED = 600


class Watch:
    def __init__(
        self, scene: Scene, roots: Collection[Object], shown: Collection[Object], is_ours: Callable[[ID], bool]
    ) -> None:
        """It holds the `roots` and all that they use. Of the scene's objects, Blender evaluates only those `shown`."""
        self.is_edited = False
        uses = _uses()
        used = _reached(roots, uses, lambda data: not is_ours(data))
        if any(map(_reads_the_camera, used)):
            roots = {*roots, *(obj for obj in scene.objects if obj.type == "CAMERA")}
            used = _reached(roots, uses, lambda data: not is_ours(data))
        seen = _reached(set(roots).intersection(shown), uses, lambda data: not getattr(data, "hide_viewport", False))
        unseen = [data for data in used if data not in seen or data.id_type == "SCENE"]
        self._used = {data.session_uid: data for data in used if data.id_type not in ("COLLECTION", "MATERIAL")}
        self.kinds: set[Any] = {data.id_type for data in self._used.values()} - {"SCENE"}
        self._unseen_kinds = self.kinds.intersection(data.id_type for data in unseen) - DIGESTED
        self._unseen = {data: digest_of(data) for data in unseen if data.id_type in DIGESTED}
        self._before_undo: dict[int, int] | None = None

    def holds(self, data: Any) -> bool:
        return data.session_uid in self._used and data.id_type != "SCENE"

    def has_lost_data(self) -> bool:
        return not all(map(is_alive, self._used.values()))

    def has_unseen_change(self, depsgraph: Any) -> bool:
        """Of data that it does not evaluate, Blender tells only that some data of its kind has changed, somewhere."""
        if any(map(depsgraph.id_type_updated, self._unseen_kinds)):
            return True
        tagged: dict[str, bool] = {kind: depsgraph.id_type_updated(kind) for kind in DIGESTED}
        return any(
            not is_alive(data) or (tagged[data.id_type] and digest_of(data) != digest)
            for data, digest in self._unseen.items()
        )

    def note_undo(self) -> None:
        """Just before an undo or a redo."""
        self._before_undo = None
        if not (self.is_edited or self.has_lost_data()):
            digested = [data for data in self._used.values() if data.id_type in DIGESTED]
            if sum(map(effort_of, digested)) <= _MOST_DIGESTED:
                self._before_undo = {data.session_uid: digest_of(data) for data in digested}

    def outlasts_undo(self, depsgraph: Any) -> bool:
        """Just after one. No data may be read through an earlier reference."""
        if self._before_undo is None or not depsgraph or any(map(depsgraph.id_type_updated, self.kinds - DIGESTED)):
            return False
        found = (*bpy.data.objects, *bpy.data.actions, *bpy.data.scenes, *bpy.data.meshes, *bpy.data.armatures)
        now = {data.session_uid: digest_of(data) for data in found if data.session_uid in self._before_undo}
        return now == self._before_undo


def _uses() -> Mapping[Any, list[Any]]:
    uses = defaultdict(list)
    for data, users in bpy.data.user_map().items():
        for user in users:
            uses[user].append(data)
    return uses


def _reached(roots: Iterable[Any], uses: Mapping[Any, list[Any]], counts: Callable[[Any], bool]) -> set[Any]:
    reached: set[Any] = set()
    while new := set(filter(counts, roots)) - reached:
        reached |= new
        roots = [data for user in new if user.id_type not in _DEAD_ENDS for data in uses[user]]
    return reached


def _reads_the_camera(data: Any) -> bool:
    """Whether it can use the scene's camera without pointing at it."""
    if any(node.bl_idname == "GeometryNodeInputActiveCamera" for node in getattr(data, "nodes", ())):
        return True
    drivers = working_drivers(data) if hasattr(data, "animation_data") else ()
    paths = (target.data_path for curve in drivers for one in curve.driver.variables for target in one.targets)
    return any(path.startswith("camera") for path in paths)
