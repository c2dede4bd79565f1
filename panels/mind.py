"""What the active agent is doing at this frame, and why."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..blender import rig
from ..blender.data.clock import SceneClock
from ..blender.data.properties import title
from ..blender.session import takes
from ..blender.session.states import peek
from ..perception.senses.percepts import Sense
from ..presentation.replay.explain import Attended, Unnoticed, explain
from .base import AgentSubpanel, split_layout, wrapped

_MOST_LISTED = 8
_SENSE_WORDS = {Sense.VISION: "sight", Sense.HEARING: "hearing", Sense.TOUCH: "touch"}


class AVA_PT_mind(AgentSubpanel):
    bl_label = "On This Frame"
    bl_order = 3

    def draw(self, context: Any) -> None:
        layout, scene, agent = split_layout(self), context.scene, context.object
        key = SceneClock.of(scene).key_of(scene.frame_float)
        if rig.is_baked(agent):
            if (piece := takes.piece_at(takes.pieces_of(agent), key)) is None:
                wrapped(layout, "The bake holds no take of this frame. Bake again to see the reasons.", context)
                return
            footage, time = piece.footage, piece.footage.time_of(key)
        elif (session := peek(scene)) and agent in session.agents and session.covers(scene.frame_float):
            footage, time = takes.footage_of(session), session.time_of(scene.frame_float)
        else:
            layout.operator("ava.refresh", icon="FILE_REFRESH")
            return
        names = takes.Cast(scene).named(footage.facts).stimulus_names.tolist()
        now = explain(footage, footage.row_of(agent.ava.identity), time)
        column = layout.column(align=True)
        rows = _attended_rows(now.attended, names) if now.attended else [("Attends To", "Nothing")]
        for label, value in (("Doing", now.activity.capitalize()), *rows):
            split = column.split(factor=0.4)
            left = split.row()
            left.alignment, left.active = "RIGHT", False
            left.label(text=label)
            split.label(text=value, translate=False)
        if now.also_perceived:
            wrapped(
                layout, f"Also perceives {_listed([names[row] for row in now.also_perceived])}", context, "HIDE_OFF"
            )
        unnoticed = now.unnoticed
        for one in unnoticed[:_MOST_LISTED]:
            wrapped(layout, f"{names[one.stimulus]}: {_why_unnoticed(one)}", context, "HIDE_ON")
        if len(unnoticed) > _MOST_LISTED:
            layout.label(text=f"and {len(unnoticed) - _MOST_LISTED} more", icon="BLANK1")


def _attended_rows(attended: Attended, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    yield "Attends To", names[attended.stimulus]
    yield "Through", " and ".join(_SENSE_WORDS[sense] for sense in attended.senses).capitalize()
    yield "Last Sensed", f"{attended.age * 1000:.0f} ms ago" if attended.age < 1 else f"{attended.age:.1f} s ago"
    yield "Wrong By", f"{_distance(attended.error)} (expects {_distance(attended.spread)})"
    yield "Attention", f"{attended.attention_factor:.1f} of 10" + ", identified" * attended.identified
    yield "Predictor", ": ".join(filter(None, (attended.predictor.title(), attended.method)))
    if attended.meets_in is not None:
        yield "Meets It In", f"{attended.meets_in:.2f} s"


def _why_unnoticed(one: Unnoticed) -> str:
    sight = f"sight dropped by {title(one.vision_filter)}" if one.vision_filter else "invisible"
    sound = f"sound dropped by {title(one.hearing_filter)}" if one.hearing_filter else "silent"
    return f"{sight}, {sound}" + ", but remembered" * one.remembered


def _distance(metres: float) -> str:
    return f"{metres * 100:.0f} cm" if metres < 1 else f"{metres:.1f} m"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + (f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED))


CLASSES = (AVA_PT_mind,)
