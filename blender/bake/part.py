"""Baking some of the frames: new keys that blend in from an earlier bake, or from the own animation, and out again."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ..data import keys, strips
from ..data.keys import Curve
from ..data.spans import Span
from .channels import Channel
from .extent import is_muted
from .keying import Keying


def check_can_keep(owner: Any, track: Any) -> None:
    """Raise AvaError if the rest of this bake would not play as it does now."""
    strip, animation = track.strips[0], owner.animation_data
    curves = keys.curves_of(strip.action, keys.slot_of(strip)) if strip.action else []
    players = [one for one in (animation, *strips.playing_above(animation, track)) if one.action]
    over = {curve.data_path for one in players for curve in keys.curves_of(one.action, keys.slot_of(one))}
    if is_muted(track):
        raise AvaError(f"The bake of '{owner.name}' is muted, so no range can join it. Unmute it, or bake all frames.")
    if len(track.strips) > 1 or not strip.action or not strips.is_untimed(strip):
        cause = "its strip has been moved, scaled or split"
    elif strip.blend_type != "REPLACE" or strip.use_animated_influence:
        cause = "its strip's blending has been changed"
    elif any(curve.modifiers or curve.mute or (curve.group and curve.group.mute) for curve in curves):
        cause = "some of its curves are muted or have modifiers"
    elif over.intersection(curve.data_path for curve in curves):
        cause = "other keys play over it"
    else:
        return
    raise AvaError(f"A range of the bake of '{owner.name}' cannot be replaced, since {cause}. Bake all frames.")


def curves_in(span: Span, keying: Keying, channel: Channel, earlier: dict[int, Any]) -> list[Curve]:
    """`earlier` holds the channel's F-curves by component. For those, the new curves cover only the span."""
    before = channel.own.copy()
    for index, fcurve in earlier.items():
        before[:, index] = [fcurve.evaluate(frame) for frame in keying.frames.tolist()]
    weights = span.weights(span.whole)[:, None]
    if channel.is_stepped:
        mixed = replace(channel, values=np.where(weights > 0, channel.values, before))
    else:
        mixed = replace(channel, values=before + weights * (_near(channel, before, span) - before))
    # Where the own animation is still, the first and last keys hold it.
    changes = np.flatnonzero(np.diff(mixed.values, axis=0).any(axis=1))
    rows = slice(changes[0], changes[-1] + 2) if len(changes) else slice(None)
    trimmed = replace(mixed, values=mixed.values[rows], own=mixed.own[rows])
    added = [
        curve for curve in replace(keying, frames=keying.frames[rows]).curves(trimmed) if curve.index not in earlier
    ]
    return keying.fitted(mixed, list(earlier), span.rows) + added


def _near(channel: Channel, before: Floats, span: Span) -> Floats:
    """One rotation can be written in many ways, and a blend between two of those would spin the bone."""
    values, first, last = channel.values, span.rows.start, span.rows.stop - 1
    written = []
    for row in (first if span.blends_in else last, last):
        if channel.name == "rotation_euler":
            written.append(values + 2 * np.pi * np.round((before[row] - values[row]) / (2 * np.pi)))
        elif channel.name in ("rotation_quaternion", "rotation_axis_angle"):
            written.append(values * np.copysign(1.0, values[row] @ before[row]))
        else:
            return values
    is_blending_out = (np.arange(len(values)) > last - span.blend) & span.blends_out
    return np.where(is_blending_out[:, None], written[1], written[0])
