"""Tells what the user has done to an edit, by comparing it with how we left it."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..data.animated import channels_of
from ..data.explainers import MADE, Explainer
from ..data.keys import curves_of
from ..data.sequencer import TIMING, all_strips, strips_of

_SETTINGS = (*TIMING, "channel", "mute", "blend_alpha", "volume", "font_size", "color", "location")
_PLACING = ("offset_x", "offset_y", "scale_x", "scale_y", "rotation")
_DECIMALS = 4
# On a camera of ours.
_PLACED = "ava_placed"
_FOLLOWS = "ava_follows"


def described(strips: Iterable[Any]) -> dict[str, Any]:
    """By name, each one's text and figures."""
    return {strip.name: [getattr(strip, "text", None), _figures_of(strip)] for strip in strips}


def _figures_of(strip: Any) -> list[float]:
    values = [getattr(strip, name, 0) for name in _SETTINGS]
    values += [getattr(getattr(strip, "transform", None), name, 0) for name in _PLACING]
    return np.hstack([*values, len(getattr(strip, "modifiers", ()))]).astype(float).round(_DECIMALS).tolist()


def markers_in(explainer: Explainer) -> dict[str, list[list[Any]]]:
    return {name: [[one.name, one.frame] for one in stage.timeline_markers] for name, stage in explainer.stages.items()}


def is_reworded(explainer: Explainer) -> bool:
    notes, texts = explainer.notes, {one.name: one.text for one in all_strips(explainer.edit) if one.type == "TEXT"}
    if not is_known(explainer):
        return not set(notes["captions"]) <= set(texts.values())
    return any(texts.get(name, text) != text for name, (text, _) in notes["strips"].items())


def is_known(explainer: Explainer) -> bool:
    """Whether we know how we left it. Format 2 kept only the captions."""
    return "figures" in explainer.notes


def is_recut(explainer: Explainer) -> bool:
    """Whether a strip or a marker of ours has been changed, keyed or deleted, or a strip of the user's works on one."""
    edit, ours, markers = explainer.edit, explainer.notes["strips"], markers_in(explainer)
    paths = " ".join(channel.path for channel in channels_of(edit))
    inputs = [
        getattr(one, name, None) for one in all_strips(edit) if one.name not in ours for name in ("input_1", "input_2")
    ]
    return (
        described(one for one in strips_of(edit) if one.name in ours) != ours
        or any(f'["{bpy.utils.escape_identifier(name)}"]' in paths for name in ours)
        or any(one and one.name in ours for one in inputs)
        or any(one not in markers.get(name, [one]) for name, own in explainer.notes["markers"].items() for one in own)
    )


def seal_camera(camera: Any) -> None:
    if camera.animation_data:
        camera[_FOLLOWS] = True
    camera[_PLACED] = _placing_of(camera)


def is_users_camera(explainer: Explainer, camera: Any) -> bool:
    """It is their own, or they have moved ours."""
    return camera not in explainer.listed(MADE) or (_PLACED in camera and camera[_PLACED] != _placing_of(camera))


def _placing_of(camera: Any) -> str:
    lens = camera.data
    if _FOLLOWS in camera:
        # Its keys turn it and zoom it.
        actions = (one.animation_data and one.animation_data.action for one in (camera, lens))
        values = [
            point.co[:]
            for action in filter(None, actions)
            for curve in curves_of(action)
            for point in curve.keyframe_points
        ]
        figures = [*camera.location, lens.shift_x, lens.shift_y, lens.clip_start, len(values), np.sum(values)]
        return repr((np.round(figures, _DECIMALS).tolist(), bool(camera.constraints), bool(camera.parent)))
    figures = [*camera.location, *camera.rotation_euler, lens.lens, lens.shift_x, lens.shift_y, lens.clip_start]
    extras = camera.animation_data, lens.animation_data, camera.constraints, camera.parent, lens.dof.use_dof
    return repr((np.round(figures, _DECIMALS).tolist(), list(map(bool, extras))))
