"""The data that one scene's take is made from. An edit of anything else costs nothing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import ID, Object, Scene

from .contents import DIGESTED, digest_of, effort_of, scene_digest
from .driver_reads import DEAD_ENDS, DriverReads
from .lists import Lists
from .members import background_scenes, objects_shown
from .other_add_ons import is_alive

# With more, an undo is checked by capturing again, which need not be waited for.
_MOST_DIGESTED_OBJECTS = 600
_SWITCHES = ("hide_render", "hide_viewport", "visible_camera")
# Blender tags these at changes that are no edits, so they are compared instead.
_COMPARED = {"SCENE", "COLLECTION"}


@dataclass(frozen=True)
class Inputs:
    """What the capture knows of its own inputs."""

    is_ours: Callable[[ID], bool]
    may_matter: Callable[[Object], bool]  # By itself, without anything that uses it.
    enabled: Collection[Object]  # Those of the scene's objects that Blender may evaluate.
    unannounced: Callable[[Scene], object]  # All else that it reads, of whose change Blender says nothing.


class Watch:
    def __init__(self, scene: Scene, inputs: Inputs) -> None:
        self._inputs = inputs
        objects = set(filter(inputs.may_matter, objects_shown(scene)))
        uses, self._drivers = _uses(), DriverReads(scene)
        used: set[Any] = set()
        roots: set[Any] = objects | self._drivers.follow([scene])
        while new := _reached(roots, uses, lambda data: not inputs.is_ours(data)) - used:
            used |= new
            roots |= self._drivers.follow(data for data in new if data.id_type not in DEAD_ENDS)
            if self._drivers.reads_anything:
                roots.update(objects_shown(scene))
        shown = roots.intersection(inputs.enabled)
        seen = _reached(shown, uses, lambda data: not getattr(data, "hide_viewport", False))
        self._collections = [data for data in used if data.id_type == "COLLECTION"]
        self._used = {data.session_uid: data for data in used if data.id_type not in _COMPARED | DEAD_ENDS}
        # No digest holds weights, whose change Blender notes on the object or on its mesh.
        weighted = [obj for obj in used if obj.id_type == "OBJECT" and obj.vertex_groups and not obj.hide_render]
        self._weighted = {data.session_uid for obj in weighted for data in (obj, obj.data)}
        unseen = [data for data in self._used.values() if data not in seen]
        self._unseen = {data: digest_of(data) for data in unseen if self._has_digest(data)}
        self._unseen_kinds = {data.id_type for data in unseen if not self._has_digest(data)}
        counted = uses if self._drivers.reads_anything else self._used.values()
        self.kinds: set[Any] = {"OBJECT", *(data.id_type for data in counted)} - _COMPARED
        self._unkeyed = [data for data in self._used.values() if not _has_action(data)]
        self._lists = Lists(obj for obj in used if isinstance(obj, Object))
        self._members, self._exclusions = self._members_of(scene), self._exclusions_of(scene)
        self._unannounced, self._settings = self._unannounced_of(scene), self._lists.settings()
        self._before_undo: dict[int, int] | None = None

    def holds(self, data: Any) -> bool:
        return data.session_uid in self._used

    def counts(self, data: Any) -> bool:
        """Whether an update of this data may be an edit of the take."""
        if self._drivers.reads_anything and data.id_type not in _COMPARED:
            return not self._inputs.is_ours(data)
        return self.holds(data) or (isinstance(data, Object) and self._inputs.may_matter(data))

    def has_lost_data(self) -> bool:
        return not all(map(is_alive, self._used.values()))

    def has_unlisted_change(self, scene: Scene, depsgraph: Any) -> bool:
        """Of members, and of data that it does not evaluate, Blender tells only that some of that kind has changed."""
        is_tagged = depsgraph.id_type_updated
        if any(map(is_tagged, self._unseen_kinds)):
            return True
        # A script's first key tags only the new action.
        if is_tagged("ACTION") and any(not is_alive(data) or _has_action(data) for data in self._unkeyed):
            return True
        # Excluding a collection tags only the scene, as a change of frame does, so that has a cheaper digest.
        if is_tagged("SCENE") and self._exclusions_of(scene) != self._exclusions:
            return True
        is_regrouped = is_tagged("COLLECTION") or (is_tagged("SCENE") and is_tagged("OBJECT"))
        if is_regrouped and (not all(map(is_alive, self._collections)) or self._members_of(scene) != self._members):
            return True
        tagged: dict[str, bool] = {kind: is_tagged(kind) for kind in DIGESTED}
        return any(
            not is_alive(data) or (tagged[data.id_type] and digest_of(data) != digest)
            for data, digest in self._unseen.items()
        )

    def has_unannounced_change(self, scene: Scene) -> bool:
        return self._lists.has_lost_data() or self._unannounced_of(scene) != self._unannounced

    def accept_settings(self) -> bool:
        """Returns whether the lists that only the core reads have changed since the last call."""
        before, self._settings = self._settings, self._lists.settings()
        return before != self._settings

    def note_undo(self) -> None:
        """Just before an undo or a redo."""
        self._before_undo = None
        if not (self.has_lost_data() or self._drivers.reads_anything):
            digested = [data for data in self._used.values() if data.id_type in DIGESTED]
            if sum(map(effort_of, digested)) <= _MOST_DIGESTED_OBJECTS:
                self._before_undo = {data.session_uid: digest_of(data) for data in digested}

    def outlasts_undo(self, depsgraph: Any) -> bool:
        """Just after one. No data may be read through an earlier reference."""
        undigested = (self.kinds - DIGESTED) | ({"MESH"} if self._weighted else set())
        if self._before_undo is None or not depsgraph or any(map(depsgraph.id_type_updated, undigested)):
            return False
        found = (*bpy.data.objects, *bpy.data.actions, *bpy.data.meshes, *bpy.data.armatures)
        now = {data.session_uid: digest_of(data) for data in found if data.session_uid in self._before_undo}
        return now == self._before_undo

    def reads_as(self, other: "Watch") -> bool:
        """Whether all that is compared is the same for both."""
        ours, theirs = ((one._members, one._exclusions, one._unannounced, one._settings) for one in (self, other))
        return ours == theirs

    def _has_digest(self, data: Any) -> bool:
        return data.id_type in DIGESTED and data.session_uid not in self._weighted

    def _unannounced_of(self, scene: Scene) -> object:
        scenes = (scene, *background_scenes(scene))
        return (
            scene_digest(scene, is_whole=self._drivers.reads_anything),
            [(one.session_uid, layer.name, layer.use) for one in scenes for layer in one.view_layers],
            self._drivers.values(scene),
            self._lists.structure(),
            self._inputs.unannounced(scene),
        )

    def _members_of(self, scene: Scene) -> int:
        """What is in which collection, and what of it renders. All of a collection that something uses counts."""
        may_matter, is_ours = self._inputs.may_matter, self._inputs.is_ours
        trees = [shown.collection for shown in (scene, *background_scenes(scene))]
        facts: set[object] = {(one.session_uid, *one.instance_offset) for one in self._collections}
        facts |= {(one.session_uid, obj.session_uid) for one in self._collections for obj in one.all_objects}

        def note(collection: Any, is_hidden: tuple[bool, bool], path: tuple[int, ...]) -> None:
            is_hidden = (is_hidden[0] or collection.hide_render, is_hidden[1] or collection.hide_viewport)
            for obj in filter(may_matter, collection.objects):
                facts.add((path, is_hidden, obj.session_uid, *(getattr(obj, name) for name in _SWITCHES)))
            for child in collection.children:
                note(child, is_hidden, (*path, child.session_uid))

        for place, tree in enumerate((*trees, *(one for one in self._collections if not is_ours(one)))):
            note(tree, (False, False), (place,) if tree in trees else (tree.session_uid,))
        return hash(frozenset(facts))

    def _exclusions_of(self, scene: Scene) -> int:
        layers = [layer for shown in (scene, *background_scenes(scene)) for layer in shown.view_layers]
        return hash(frozenset((layer.name, name) for layer in layers for name in _excluded(layer.layer_collection)))


def _has_action(data: Any) -> bool:
    return bool((animation := getattr(data, "animation_data", None)) and animation.action)


def _excluded(branch: Any) -> list[str]:
    if branch is None:
        return []
    return [branch.name] * branch.exclude + [name for child in branch.children for name in _excluded(child)]


def _uses() -> Mapping[Any, list[Any]]:
    """For all data in the file, the data that it points at."""
    users_of = bpy.data.user_map()
    uses: dict[Any, list[Any]] = defaultdict(list, {data: [] for data in users_of})
    for data, users in users_of.items():
        for user in users:
            uses[user].append(data)
    return uses


def _reached(roots: Iterable[Any], uses: Mapping[Any, list[Any]], counts: Callable[[Any], bool]) -> set[Any]:
    reached: set[Any] = set()
    while new := set(filter(counts, roots)) - reached:
        reached |= new
        roots = [data for user in new if user.id_type not in DEAD_ENDS for data in uses[user]]
    return reached
