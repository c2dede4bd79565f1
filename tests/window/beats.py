"""Directing a character in a real window: add beats, drag one in the timeline, undo that, and delete its target.

    blender --enable-event-simulate --python tests/window/beats.py

It runs as session.py does, beside which it must lie.
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

sitting = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("session.py"))))
module, viewport, press, select, click = sitting.module, sitting.viewport, sitting.press, sitting.select, sitting.click
# Pixels above the foot of the timeline.
MARKER_ROW = 22


def beats():
    return bpy.data.objects["Mannequin"].ava_direction.beats


def add_beat(kind, frame):
    bpy.context.scene.frame_current = frame
    select("Mannequin")
    bpy.data.objects["Cup"].select_set(kind != "put_down")
    yield
    click(bpy.ops.ava.add_beat, kind=kind)
    yield


def drag_marker(start, end):
    window = viewport()["window"]
    # The usual timeline is too low to show its row of markers.
    timeline = next(area for area in window.screen.areas if area.ui_type == "PROPERTIES")
    timeline.ui_type = "TIMELINE"
    yield
    timeline.spaces.active.show_region_channels = False
    yield
    region = next(one for one in timeline.regions if one.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=timeline, region=region):
        bpy.ops.action.view_all()
    for _ in range(3):
        yield
    for event, value, frame in (
        ("MOUSEMOVE", "NOTHING", start),
        *((key, value, start) for key in ("LEFTMOUSE", "G") for value in ("PRESS", "RELEASE")),
        *(("MOUSEMOVE", "NOTHING", start + (end - start) * share) for share in (0.5, 1)),
        *(("LEFTMOUSE", value, end) for value in ("PRESS", "RELEASE")),
    ):
        x = region.x + region.view2d.view_to_region(frame, 0, clip=False)[0]
        window.event_simulate(event, value, x=x, y=region.y + MARKER_ROW)
        yield
    yield


def steps():
    sitting.install()
    sitting.build()
    scene, api = bpy.context.scene, module("api")
    bpy.data.objects.remove(bpy.data.objects["Ball"])
    scene.frame_end = 200
    with bpy.context.temp_override(**viewport()):
        bpy.ops.mesh.primitive_cube_add(size=0.8, location=(1.2, -2.0, 0.4))
        bpy.ops.mesh.primitive_cylinder_add(radius=0.04, depth=0.1, location=(1.0, -1.8, 0.85))
    bpy.data.objects["Cylinder"].name = "Cup"
    yield
    next(one for one in viewport()["area"].regions if one.type == "UI").active_panel_category = "AVA"
    select("Mannequin")
    click(bpy.ops.ava.make_agent)
    yield "agent"
    for beat in (("look", 15), ("pick_up", 40), ("put_down", 180)):
        yield from add_beat(*beat)
    beats().id_data.ava_direction.active_beat = 1
    yield from sitting.until_posed()
    assert [event.frame for event in api.events() if event.kind == "late"] == [40]
    yield "late"

    yield from drag_marker(40, 120)
    assert 95 < beats()[1].frame < 125, beats()[1].frame
    scene.frame_current = beats()[1].frame
    yield from sitting.until_posed()
    assert not [event for event in api.events() if event.kind == "late"]
    yield "dragged"
    press("Z", ctrl=True)
    yield
    yield
    assert beats()[1].frame == 40

    select("Cup")
    click(bpy.ops.object.delete, confirm=False)
    select("Mannequin")
    yield from sitting.until_posed()
    assert [event.frame for event in api.events() if event.kind == "skipped"] == [15, 40]
    yield "deleted"
    assert api.last_error() is None, api.last_error()
    print("The sitting is over", flush=True)


if __name__ == "__main__":
    sitting.begin(steps())
