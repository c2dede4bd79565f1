"""What each explainer is made of.

Blender copies a scene or an object with all its custom properties, so none of those can say that it is ours. Only
the explainer's own record can: a data-block that its scenes point to, and that no copy of them duplicates.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Scene

from .sequencer import all_strips

# On a scene: the record of the explainer that it is part of, or was copied from.
_RECORD = "ava_explainer"
# The dot keeps it out of the menus.
_NAME = ".AVA Explainer"
# The lists of a record.
MADE = "made"  # All that we made, but the scenes.
FOLLOWED = "followed"  # What the user's scene held when the stages last followed it.
MIX = "mix"  # The sound of the user's scene, if it has any.


@dataclass(frozen=True)
class Explainer:
    record: Any

    @classmethod
    def new(cls, source: Scene) -> "Explainer":
        record: Any = bpy.data.texts.new(_NAME)
        record.use_fake_user = False
        record["source"], record["stages"], record["notes"] = source, {}, "{}"
        return cls(record)

    @property
    def source(self) -> Any:
        """The user's scene, or None if that was deleted."""
        return self.record["source"]

    @property
    def edit(self) -> Any:
        """None if it was removed, while the stages stay for a scene of the user's that films them."""
        return self.record.get("edit")

    @property
    def stages(self) -> dict[str, Any]:
        return {name: stage for name, stage in self.record["stages"].items() if stage}

    @property
    def notes(self) -> dict[str, Any]:
        return json.loads(self.record["notes"])

    def note(self, **notes: Any) -> None:
        self.record["notes"] = json.dumps(self.notes | notes)

    def set_edit(self, edit: Any) -> None:
        self.record["edit"] = edit
        if edit:
            self.claim(edit)

    def set_stage(self, name: str, stage: Scene) -> None:
        self.record["stages"][name] = stage
        self.claim(stage)

    def claim(self, scene: Any) -> None:
        scene[_RECORD] = self.record

    def listed(self, name: str) -> set[Any]:
        """The data-blocks that were given to `set_listed`, less any that have been deleted."""
        return set(filter(None, self.record.get(name, ())))

    def set_listed(self, name: str, blocks: Iterable[Any]) -> None:
        self.record[name] = list(blocks)

    def is_filmed_by(self, scene: Scene) -> bool:
        return not scenes_filmed_by(scene).isdisjoint(self.stages.values())


def explainer_behind(scene: Scene) -> Explainer | None:
    """The one that the scene is part of or was copied from."""
    record = scene.get(_RECORD)
    return Explainer(record) if record else None


def all_explainers() -> list[Explainer]:
    return list(dict.fromkeys(filter(None, map(explainer_behind, bpy.data.scenes))))


def filmed_by(scene: Scene) -> Any:
    """The user's scene that this one films, if it is truly our stage. Otherwise None."""
    explainer = explainer_behind(scene)
    return explainer.source if explainer and scene in explainer.stages.values() else None


def scenes_filmed_by(edit: Scene) -> set[Any]:
    return {strip.scene for strip in all_strips(edit) if strip.type == "SCENE" and strip.scene}


def borrow_rigid_bodies(stage: Any, source: Any) -> None:
    """Two scenes that simulate one body crash Blender. A background scene simulates for the one in front of it."""
    if (world := stage.rigidbody_world) and (world.enabled or world.collection):
        world.enabled, world.collection, world.constraints = False, None, None
    wanted = source if source.rigidbody_world else source.background_set
    if stage.background_set != wanted:
        stage.background_set = wanted
