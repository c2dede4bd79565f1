"""An explainer in a real window: cancel its render, open its edit, scrub that, render it, and remove it.

    blender --enable-event-simulate --python tests/window/explainer.py

It runs as session.py does, beside which it must lie.
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

sitting = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("session.py"))))
module, viewport, select, click = sitting.module, sitting.viewport, sitting.select, sitting.click


def until(is_done):
    window = bpy.context.window_manager.windows[0]
    for turn in range(400):
        window.event_simulate("MOUSEMOVE", "NOTHING", x=300 + turn % 2, y=300)
        yield
        if is_done() and not window.modal_operators:
            return
    raise TimeoutError("it did not finish")


def steps():
    sitting.install()
    api, explainer, window = module("api"), module("blender.explainer"), viewport()["window"]
    sitting.build()
    yield
    next(one for one in viewport()["area"].regions if one.type == "UI").active_panel_category = "AVA"
    scene, video = bpy.context.scene, Path("explainer.mp4").absolute()
    api.make_agent(bpy.data.objects["Mannequin"], "catcher")
    api.add_stimulus(bpy.data.objects["Ball"])
    select("Ball")
    scene.render.resolution_percentage, scene.display.render_aa = 30, "OFF"
    yield from sitting.until_posed()
    yield "panel"
    before = set(bpy.data.objects.keys())
    click(bpy.ops.ava.render_explainer, filepath=str(video))
    for _ in range(6):
        yield
    sitting.press("ESC")
    yield from until(lambda: True)
    assert (len(bpy.data.scenes), set(bpy.data.objects.keys()), video.exists()) == (1, before, False)

    click(bpy.ops.ava.edit_explainer)
    yield from until(lambda: window.scene != scene)
    edit = window.scene
    assert edit == explainer.edit_of(scene)
    for frame in (5, edit.frame_end, edit.frame_end // 2):
        edit.frame_current = frame
        yield
        yield
    yield "edit"
    edit.frame_end = 3
    with bpy.context.temp_override(window=window):
        bpy.ops.ava.render_explainer("INVOKE_DEFAULT", filepath=str(video))
    yield from until(video.exists)
    with bpy.context.temp_override(window=window):
        bpy.ops.ava.remove_explainer()
    yield "removed"
    assert (window.scene, len(bpy.data.scenes), set(bpy.data.objects.keys())) == (scene, 1, before)
    assert api.last_error(scene) is None, api.last_error(scene)
    print("The sitting is over", flush=True)


if __name__ == "__main__":
    sitting.begin(steps())
