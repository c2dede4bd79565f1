"""Small scenes with something to explain, and ways to read an edit."""

import bpy
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender import explainer
from ava_perception.blender.data.sequencer import TIMING, all_strips, frames_of

from .overlay_scenes import pixels
from .penalty_scene import keeper_in, shoot
from .scenes import add_ball, add_box, key, watcher

SIZE = (192, 108)
KICK, SPEED = 1.5, 21.0


def quick_to_render(scene):
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.engine, scene.display.render_aa, scene.render.dither_intensity = "BLENDER_WORKBENCH", "OFF", 0
    scene.view_settings.view_transform = "Standard"


def shot_at_a_keeper(scene, across=1.2, up=1.2, wall=False):
    keeper = keeper_in(scene, seconds=3.5, keeper="predictive")
    shot = shoot(scene, across, up, SPEED, KICK)
    if wall:
        add_box(scene, (0.0, -6.0, 0.55), (1.0, 0.1, 1.1), "Barrier")
    quick_to_render(scene)
    return keeper, shot


def bell_beside_a_guard(scene, guard="Guard", bell="Bell"):
    """It rings on frame 20."""
    agent = watcher(scene, frames=60, name=guard)
    ringing = add_ball(scene, (2.5, 0.6, 1.5), bell)
    key(ringing, {1: (2.5, 0.6, 1.5), 60: (2.5, 0.6, 1.6)})
    api.add_stimulus(ringing)
    sound = ringing.ava_stimulus.sounds.add()
    sound.frame, sound.loudness, sound.duration = 20, 70, 1.0
    agent.ava.field_width, agent.ava.liveliness, agent.ava.identification_time = 2.0, 0.0, 0.5
    scene.frame_set(1)
    quick_to_render(scene)
    return agent, ringing


def edited(scene, **options):
    return finish(explainer.make_edit(scene, explainer.ExplainerOptions(**options)))


def texts_in(edit):
    return sorted((strip for strip in all_strips(edit) if strip.type == "TEXT"), key=lambda one: frames_of(one).start)


def filmed_at(edit, frame):
    """The stage that the edit shows on that frame, set to the frame that it shows."""
    (strip,) = (one for one in all_strips(edit) if one.type == "SCENE" and one.channel == 1 and frame in frames_of(one))
    stage = strip.scene
    first = stage.frame_start + getattr(strip, TIMING.trimmed_before)
    shown = min(first + frame - frames_of(strip).start, stage.frame_end - getattr(strip, TIMING.trimmed_after))
    with bpy.context.temp_override(scene=stage, view_layer=stage.view_layers[0]):
        stage.frame_set(shown)
    return stage


def evaluated(stage, obj):
    return obj.evaluated_get(stage.view_layers[0].depsgraph)


def words_in(edit):
    return [strip.text for strip in texts_in(edit)]


def shown(scene):
    bpy.context.window.scene = scene
    bpy.context.evaluated_depsgraph_get()
    return scene


def copied(scene, kind, name):
    """As the menu of scenes does it. The window goes back to the scene that it had."""
    before = bpy.context.scene
    shown(scene)
    bpy.ops.scene.new(type=kind)
    copy, bpy.context.scene.name = bpy.context.scene, name
    shown(before)
    return copy


def rendered(edit, frame, folder):
    edit.frame_end = max(frame, edit.frame_end)
    edit.frame_start = edit.frame_end = frame
    api.render_explainer(folder / "out.png", scene=edit)
    return pixels(folder / f"out_{frame:04}.png")[..., :3]
