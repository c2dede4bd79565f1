"""An animator's sitting, in a real window: make an agent, play, scrub, undo, render, bake and remove it.

    blender --enable-event-simulate --python tests/window/session.py

It needs the extension enabled, or its zip in the working folder. `steps` yields to let Blender redraw; a yielded name
marks a moment that is worth a screenshot.
"""

import importlib
import os
import sys
import traceback
from pathlib import Path

import bpy

PACKAGE = "bl_ext.user_default.ava_perception"


def module(name):
    return importlib.import_module(f"{PACKAGE}.{name}")


def viewport():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return {"window": window, "area": area, "region": next(one for one in area.regions if one.type == "WINDOW")}


def click(operator, *arguments, **options):
    """As a button does it, with an undo step."""
    with bpy.context.temp_override(**viewport()):
        result = operator("INVOKE_DEFAULT", True, *arguments, **options)
    assert result & {"FINISHED", "RUNNING_MODAL"}, result


def press(key, **modifiers):
    view = viewport()
    place = {"x": view["area"].x + 200, "y": view["area"].y + 200}
    view["window"].event_simulate("MOUSEMOVE", "NOTHING", **place)
    for value in ("PRESS", "RELEASE"):
        view["window"].event_simulate(key, value, **place, **modifiers)


def select(name):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj.name == name)
    bpy.context.view_layer.objects.active = bpy.data.objects[name]


def head():
    return bpy.data.objects["Mannequin"].pose.bones["head"].matrix.to_quaternion()


def same(first, second):
    return first.rotation_difference(second).angle < 2e-3


def until_idle():
    for turn in range(200):
        # A finished render's operator ends only at the next event.
        viewport()["window"].event_simulate("MOUSEMOVE", "NOTHING", x=300 + turn % 2, y=300)
        yield
        if not (viewport()["window"].modal_operators or bpy.app.is_job_running("RENDER")):
            return
    raise TimeoutError(
        f"still running: {[one.bl_idname for one in viewport()['window'].modal_operators] or 'a render'}"
    )


def until_posed():
    """The whole take is worked out between redraws."""
    scene = bpy.context.scene
    for _ in range(200):
        yield
        session = module("blender.session.states").peek(scene)
        if session and session.on_show == scene.frame_current and session.covers(session.last_frame):
            return
    raise TimeoutError("the take was not extended")


def build():
    scene, stage = bpy.context.scene, module("blender.stock.stage")
    bpy.data.batch_remove(list(scene.objects))
    with bpy.context.temp_override(**viewport()):
        module("blender.stock.mannequin").add_mannequin(scene)
        bpy.ops.mesh.primitive_uv_sphere_add(radius=0.11)
    ball = bpy.data.objects["Sphere"]
    ball.name, scene.frame_end = "Ball", 40
    for frame in range(1, 41):
        ball.location = (1.2 - 0.03 * frame, -4.6 + 0.125 * frame, 1.2 + 0.15 * frame - 0.0042 * frame**2)
        ball.keyframe_insert("location", frame=frame)
    stage.add_ground(scene, 12), stage.add_daylight(scene), stage.add_camera(scene, (5.5, -4, 2.4), (0.6, -1.0, 1.3))
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 15
    scene.frame_set(1)
    space = viewport()["area"].spaces.active
    space.show_region_ui, space.region_3d.view_perspective, space.region_3d.view_camera_zoom = True, "CAMERA", 25
    with bpy.context.temp_override(**viewport()):
        bpy.ops.ed.undo_push()


def install():
    for archive in Path.cwd().glob("ava_perception*.zip"):
        bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default", enable_on_install=True)


def steps():
    install()
    api, rigging = module("api"), module("blender.rig")
    build()
    yield
    next(one for one in viewport()["area"].regions if one.type == "UI").active_panel_category = "AVA"
    select("Mannequin")
    yield "start"
    before = set(bpy.data.objects.keys())
    click(bpy.ops.ava.make_agent, preset="catcher")
    select("Ball")
    click(bpy.ops.ava.add_stimulus)
    yield "stimulus"
    select("Mannequin")
    press("SPACE")
    for _ in range(8):
        yield
    press("SPACE")
    yield
    assert bpy.context.scene.frame_current > 1
    for frame in (35, 3, 24):
        bpy.context.scene.frame_current = frame
        yield
    yield from until_posed()
    live = head()
    yield "live"

    writes = []
    bpy.app.handlers.depsgraph_update_post.append(lambda *arguments: writes.append(1))
    for _ in range(5):
        viewport()["area"].tag_redraw()
        yield
    assert not writes, "an idle redraw wrote data"

    press("Z", ctrl=True)
    yield
    assert not module("blender.data.members").is_stimulus(bpy.data.objects["Ball"])
    press("Z", ctrl=True, shift=True)
    yield
    bpy.context.scene.frame_current = 24
    yield from until_posed()
    assert same(head(), live)

    # A render from the window runs the handlers on another thread, here with nothing captured.
    module("blender.session.states").drop(bpy.context.scene)
    bpy.context.preferences.view.render_display_type = "NONE"
    print("Rendering", flush=True)
    click(bpy.ops.render.render)
    yield from until_idle()
    assert api.last_error() is None, api.last_error()

    print("Baking", flush=True)
    select("Mannequin")
    click(bpy.ops.ava.bake)
    press("ESC")
    yield from until_idle()
    assert not rigging.is_baked(bpy.data.objects["Mannequin"])
    click(bpy.ops.ava.bake)
    yield from until_idle()
    assert rigging.is_baked(bpy.data.objects["Mannequin"])
    assert same(head(), live)
    yield "baked"
    click(bpy.ops.ava.remove_agent)
    yield
    assert set(bpy.data.objects.keys()) == before
    assert api.last_error() is None, api.last_error()
    print("The sitting is over", flush=True)


def _tick(sitting):
    try:
        next(sitting)
    except StopIteration:
        os._exit(0)
    except Exception:  # noqa: BLE001 - a timer would swallow it.
        traceback.print_exc()
        sys.stderr.flush()
        os._exit(1)
    return 0.3


def begin(sitting):
    bpy.context.preferences.view.show_splash = False
    bpy.app.timers.register(lambda: _tick(sitting), first_interval=1, persistent=True)


if __name__ == "__main__":
    begin(steps())
