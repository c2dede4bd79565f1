"""Stimuli that change colour when an agent identifies them, as the paper's pyramid does. Every bake keys this anew."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from bpy.types import Material

from ..data import keys, nla
from ..data.creation import Colour, shader_of
from ..data.transaction import Transaction
from ..session.session import Session

_IDENTIFIED_COLOUR = "ava_identified_colour"
TRACK = "AVA Identified"
_FADE = 0.2


def recolour_when_identified(paint: Material, colour: Colour) -> None:
    """For the material of one stimulus. Its shader follows its viewport colour, so that one set of keys serves both."""
    paint[_IDENTIFIED_COLOUR] = colour
    for channel in range(3):
        driver = shader_of(paint).inputs["Base Color"].driver_add("default_value", channel).driver
        driver.type = "AVERAGE"
        target = driver.variables.new().targets[0]
        target.id_type, target.id, target.data_path = "MATERIAL", paint, f"diffuse_color[{channel}]"


def paints_of(stimuli: Iterable[Any]) -> list[Any]:
    """Those of their materials that a bake keys."""
    paints = dict.fromkeys(stimulus.active_material for stimulus in stimuli)
    return [paint for paint in paints if paint and _IDENTIFIED_COLOUR in paint and paint.is_editable]


def write(session: Session, bake: str, changes: Transaction) -> None:
    """Key each such material at the take's first "identified" event for its stimulus."""
    for index, stimulus in enumerate(session.stimuli):
        paint: Any = stimulus.active_material
        if not paints_of([stimulus]):
            continue
        nla.set_aside([[paint]], TRACK, changes)
        times = [event.time for event in session.take.events if (event.kind, event.stimulus) == ("identified", index)]
        if times:
            frames = np.array([session.clock.key_at(times[0]), session.clock.key_at(times[0] + _FADE)])
            change = np.array([paint.diffuse_color[:3], paint[_IDENTIFIED_COLOUR]])
            curves = [keys.Curve("diffuse_color", channel, frames, change[:, channel]) for channel in range(3)]
            action = keys.new_action(f"{paint.name} {TRACK}", changes)
            slot = keys.add_slot(action, paint)
            keys.add_curves(action, slot, curves)
            nla.put_on_track(paint, action, slot, TRACK, bake, changes)
