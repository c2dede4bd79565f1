"""Makes an edit again when its take has changed, round what the user has added to it. It refuses to undo their work."""

import re
from collections import defaultdict
from typing import Any

import bpy
import numpy as np

from ...basics.errors import AvaError
from ..data import notices
from ..data.explainers import FOLLOWED, MADE, MIX, Explainer, explainer_behind
from ..data.sequencer import frames_of, strips_of
from . import handiwork, ownership
from .channels import OURS_END, free_channel
from .edit import cut, planned, style_of
from .stages import Stages
from .story import Story

# In metres and in frames. Another machine's arithmetic is no change of the take.
_SAME_WITHIN = 0.01
# Format 2 measured a shot's distance to the keeper.
_DISTANCE = re.compile(r" from [\d.]+ c?m away,")
# Format 2 spoke of an agent as a thing.
_REWORDED = {
    " its own (left|right)$": r" their own \1",
    ": it (never saw|set off on)": r": \1",
    ": its forecast": ": the forecast",
}
_REMEDY = "Undo the change to the scene, or use Remove Explainer and make a new one."


def keep_true(edit: Any, story: Story) -> None:
    """Raises AvaError if the edit tells another story, and cannot be made again."""
    explainer: Any = explainer_behind(edit)
    is_true, style = _tells(explainer, story), style_of(story.scene)
    if is_true and style == explainer.notes.get("style", []):
        return
    changed = f"The {'style' if is_true else 'take'} has changed since '{edit.name}' was made"
    if is_true and (edit != explainer.edit or not handiwork.is_known(explainer) or handiwork.is_recut(explainer)):
        notices.tell(f"{changed}. Its captions keep the old one, since making them again could undo your work.")
        return
    if edit != explainer.edit:
        raise AvaError(
            f"{changed}, so its captions are untrue. It is your own copy, so it is left as it is. "
            f"Undo the change, or render the explainer of '{explainer.source.name}'."
        )
    if handiwork.is_reworded(explainer):
        raise AvaError(f"{changed}, and you have reworded its captions, which would now be untrue. {_REMEDY}")
    if handiwork.is_known(explainer) and handiwork.is_recut(explainer):
        raise AvaError(f"{changed}, and making its captions again would undo your changes to its strips. {_REMEDY}")
    stages = Stages.of(story, (edit.render.resolution_x, edit.render.resolution_y))
    chapters = planned(stages, explainer.notes.get("slow"))
    if not handiwork.is_known(explainer):
        earlier = edit.copy()
        earlier.name, earlier.use_fake_user = f"{edit.name} (earlier)", True
        notices.tell(f"The edit as it was is kept as the scene '{earlier.name}'.")
    explainer = _unshared(explainer)
    stages.users_cameras = _clear(explainer)
    # Ours are layered by channel, so the user's make way meanwhile.
    theirs = sorted((one for one in strips_of(edit) if one.channel < OURS_END), key=lambda one: one.channel)
    for strip in theirs:
        strip.channel += OURS_END
    cut(explainer, stages, chapters)
    explainer.note(style=style)
    for strip in theirs:
        strip.channel = free_channel(edit, strip, frames_of(strip), strip.channel - OURS_END)
    notices.tell(f"{changed}, so it was made again" + ". What you added keeps its frames" * bool(theirs) + ".")


def _tells(explainer: Explainer, story: Story) -> bool:
    notes = explainer.notes
    for old, new in _REWORDED.items():
        notes["captions"] = [re.sub(old, new, one) for one in notes["captions"]]
    if not handiwork.is_known(explainer):
        is_kept = explainer.edit is None or handiwork.is_reworded(explainer)
        then, now = (
            [_DISTANCE.sub("", one) if is_kept else one for one in told] for told in (notes["captions"], story.captions)
        )
        return then == now
    return notes["captions"] == story.captions and np.allclose(notes["figures"], story.figures, 0, _SAME_WITHIN)


def _unshared(explainer: Explainer) -> Explainer:
    """If a scene of the user's films the stages, it keeps them, and the edit goes on with copies."""
    edit = explainer.edit
    if not any(one != edit and explainer.is_filmed_by(one) for one in bpy.data.scenes):
        return explainer
    own = Explainer.new(explainer.source)
    own.note(**explainer.notes)
    for name in (MADE, FOLLOWED):
        own.set_listed(name, explainer.listed(name))
    for name, stage in explainer.stages.items():
        own.set_stage(name, stage.copy())
    explainer.set_edit(None)
    own.set_edit(edit)
    return own


def _clear(explainer: Explainer) -> dict[tuple[str, str], list[Any]]:
    """Take out what we put in. Returns, by stage and marker name, the user's camera or None for each such marker."""
    edit, notes, made, cameras = explainer.edit, explainer.notes, explainer.listed(MADE), defaultdict(list)
    for name in notes["strips"]:
        # An effect goes with the strip that it takes in.
        if strip := strips_of(edit).get(name):
            strips_of(edit).remove(strip)
    for name, stage in explainer.stages.items():
        for marker in sorted(stage.timeline_markers, key=lambda one: one.frame):
            if [marker.name, marker.frame] in notes["markers"].get(name, ()):
                is_theirs = marker.camera and handiwork.is_users_camera(explainer, marker.camera)
                cameras[name, marker.name].append(marker.camera if is_theirs else None)
                stage.timeline_markers.remove(marker)
        stage.camera = None
        for obj in made.intersection(stage.collection.objects):
            if obj.type != "CAMERA" or not handiwork.is_users_camera(explainer, obj):
                stage.collection.objects.unlink(obj)
    explainer.set_listed(MIX, [])
    ownership.delete_unused(explainer)
    return cameras
