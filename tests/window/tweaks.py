"""Tweaks late in the goalkeeper demo, in a real window. It prints the longest time between redraws during each.

    blender --enable-event-simulate --python tests/window/tweaks.py

It runs as session.py does, beside which it must lie.
"""

import runpy
import time
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import bpy

sitting = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("session.py"))))
module, viewport, press, select = sitting.module, sitting.viewport, sitting.press, sitting.select
LATE = 483  # Just after the last kick.
redraws = []


def keep_redrawing():
    viewport()["area"].tag_redraw()
    return 0.005


def longest_gap():
    """In milliseconds, since this was last asked."""
    gaps = [after - before for before, after in pairwise(redraws)]
    del redraws[:-1]
    return round(1000 * max(gaps))


def session():
    return module("blender.session.states").peek(bpy.context.scene)


def until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert module("api").last_error() is None, module("api").last_error()
        assert time.monotonic() < deadline
        yield


def until_ready():
    yield from until(lambda: session() and session().covers(bpy.context.scene.frame_end + 1))
    yield


def hips():
    keeper = bpy.data.objects["Keeper"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return keeper.pose.bones["hips"].matrix.translation.copy()


def drag(pixels):
    view = viewport()
    x, y = view["area"].x + 200, view["area"].y + 200
    press("G"), press("X")
    for share in (0.25, 0.5, 0.75, 1):
        yield
        view["window"].event_simulate("MOUSEMOVE", "NOTHING", x=x + round(pixels * share), y=y)
    yield
    for value in ("PRESS", "RELEASE"):
        view["window"].event_simulate("RET", value, x=x + pixels, y=y)
    yield


def assert_shows_the_true_pose(scene):
    shown = hips()
    module("blender.session.states").drop(scene)
    scene.frame_set(scene.frame_current)
    assert (hips() - shown).length < 1e-4
    return shown


def steps():
    sitting.install()
    scene = bpy.context.scene
    bpy.data.batch_remove(list(scene.objects))
    with bpy.context.temp_override(**viewport()):
        module("blender.demos.goalkeeper").build(scene)
    viewport()["area"].spaces.active.region_3d.view_perspective = "CAMERA"
    module("blender.session.states").drop(scene)
    bpy.types.SpaceView3D.draw_handler_add(lambda: redraws.append(time.monotonic()), (), "WINDOW", "POST_PIXEL")
    bpy.app.timers.register(keep_redrawing)
    scene.frame_current = LATE
    yield from until(lambda: session() and session().covers(90))
    assert not session().covers(LATE), "the change of frame waited"
    yield "filling"
    yield from until_ready()
    before, gaps = hips(), {"the first pass": longest_gap()}
    yield "ready"

    longest_gap()
    press("SPACE")
    yield from until(lambda: 60 < scene.frame_current < LATE)
    press("SPACE")
    gaps["plain playback"] = longest_gap()
    yield
    scene.frame_current = LATE
    yield

    shot = max(module("blender.football.properties").shots_in(scene), key=lambda one: one.ava_shot.frame).ava_shot
    select(shot.aim.name)
    yield
    longest_gap()
    aim = shot.aim.location.x
    yield from drag(60)
    assert shot.aim.location.x > aim + 0.2
    yield from until_ready()
    gaps["dragging the aim"] = longest_gap()

    shot.guess = "right" if before.x > 0 else "left"
    yield
    yield from until_ready()
    gaps["a shot's setting"] = longest_gap()
    assert (hips() - before).length > 0.5
    yield "tweaked"

    # The camera is keyed, and this move of it is not yet.
    scene.camera.location.z += 0.5
    yield
    lifted = scene.camera.location.z
    longest_gap()
    bpy.data.objects["Keeper"].ava.seed += 1
    yield
    yield from until_ready()
    gaps["the keeper's setting"] = longest_gap()
    assert scene.camera.location.z == lifted
    assert_shows_the_true_pose(scene)
    print("Longest times between redraws, in ms:", gaps)
    print("The sitting is over", flush=True)


if __name__ == "__main__":
    sitting.begin(steps())
