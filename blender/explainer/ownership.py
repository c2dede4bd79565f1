"""Notes what we make for an explainer, and deletes that and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Scene

from ..data import edits, notices
from ..data.explainers import MADE, MIX, Explainer, all_explainers, scenes_filmed_by
from ..data.marks import is_overlay
from ..overlays import holder
from . import scenes
from .following import follow_members

_KINDS = ("objects", "cameras", "meshes", "materials", "actions", "masks", "sounds", "fonts", "worlds")


@contextmanager
def making_for(explainer: Explainer) -> Iterator[None]:
    """All that is made within this is the explainer's."""

    def everything() -> set[Any]:
        return {data for kind in _KINDS for data in getattr(bpy.data, kind) if is_overlay(data)}

    before = everything()
    try:
        yield
    finally:
        explainer.set_listed(MADE, explainer.listed(MADE) | (everything() - before))


def remove_explainer(scene: Scene) -> None:
    for explainer in scenes.explainers_of(scenes.source_of(scene)):
        remove(explainer)


def remove(explainer: Explainer) -> None:
    """Its edit, the stages that no scene of the user's films, and all of ours that only they used."""
    follow_members(explainer)
    filming = [one for one in bpy.data.scenes if one != explainer.edit and explainer.is_filmed_by(one)]
    spared = {stage for one in filming for stage in scenes_filmed_by(one)} - {explainer.edit}
    doomed = {explainer.edit, *explainer.stages.values()} - {None, *spared}
    if filming:
        notices.tell(f"The scenes that '{filming[0].name}' films are kept for it.")
    _keep_additions(explainer, doomed)
    for manager in bpy.data.window_managers:
        for window in manager.windows:
            if window.scene in doomed:
                window.scene = explainer.source
    with edits.ignored():
        bpy.data.batch_remove(doomed)
        delete_unused(explainer)
        if not filming:
            bpy.data.texts.remove(explainer.record)
        holder.purge()


def delete_unused(explainer: Explainer) -> None:
    records = {explainer.record, *(one.record for one in all_explainers())}
    # The sound of the scene is remembered even if the user has deleted its strips, so that they do not come back.
    kept = explainer.listed(MIX) if explainer.edit else set()
    # An object holds its camera or mesh, and that its materials.
    while unused := [
        data
        for data, users in bpy.data.user_map(subset=list(explainer.listed(MADE))).items()
        if users <= records and not data.use_fake_user and data not in kept
    ]:
        bpy.data.batch_remove(unused)


def _keep_additions(explainer: Explainer, doomed: set[Any]) -> None:
    """What the user has put only in these scenes would be dropped at the next save."""
    held = {member for scene in doomed for member in scenes.top_level_of(scene)} - explainer.listed(MADE)
    for scene in set(bpy.data.scenes) - doomed:
        held -= {*scene.objects, *scene.collection.children_recursive}
    for member in held:
        member.use_fake_user = True
    if held:
        names = ", ".join(sorted(f"'{member.name}'" for member in held))
        notices.tell(f"What you added is kept, in no scene: {names}. The Outliner's Blender File view has it.")
