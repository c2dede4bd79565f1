"""How much of a winding route plays from captured takes, and what they add to its time. It needs AVA_SAMPLES."""

import os
import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

import ava_perception
from ava_perception import api
from ava_perception.blender.session import states
from ava_perception.simulation.simulation import Simulation
from support.own_clips import at_rest
from support.rigs import import_sample
from support.walking import curve

FPS = 30
SECONDS = 20
LIBRARY_SECONDS = 600
RUNS = 3


def take_seconds(scene: bpy.types.Scene, rig: bpy.types.Object) -> float:
    """Of the processor, for a take from nothing."""
    states.drop(scene)
    rig.ava.seed += 1  # type: ignore[attr-defined]
    start = time.process_time()
    api.events(scene)
    return time.process_time() - start


def share_played(scene: bpy.types.Scene) -> float:
    """Of the time for which it steps, that in which a clip has both its pose and its feet."""
    session = states.peek(scene)
    assert session
    simulation, shares = Simulation(session.setup, session.samples), []
    locomotion = simulation.acting._batches[0].controller._mechanics.locomotion
    assert locomotion.clip_layer
    while simulation.time < SECONDS - 1:
        simulation.step()
        if not locomotion.footsteps.settled[0]:
            shares.append(locomotion.clip_layer.striding(0))
    return float(np.mean(shares))


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    ava_perception.register()
    scene, samples = bpy.context.scene, Path(os.environ["AVA_SAMPLES"])
    rig, actions = at_rest(import_sample(samples, "Rocketbox")), list[bpy.types.Action]()
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 1, SECONDS * FPS
    paths = sorted((samples / "clips").glob("o3de_*.bvh"))
    while sum(action.frame_range[1] for action in actions) < LIBRARY_SECONDS * FPS:
        bpy.ops.import_anim.bvh(filepath=str(paths[len(actions) % len(paths)]), use_fps_scale=True)
        actions.append(bpy.context.object.animation_data.action)
        # Copies would be read as one.
        actions[-1].use_frame_range, actions[-1].frame_range = True, (len(actions), actions[-1].curve_frame_range[1])
        bpy.context.object.hide_render = True
    api.make_agent(rig)
    along = np.linspace(0, 1, 40)
    line = np.column_stack([1.5 * (1 - np.cos(2 * np.pi * along)), -8 * along, 0 * along])
    api.set_route(rig, [curve(line), (2, -7, 0), (1, -9, 0), (-2, -9, 0)], start=10)
    for stop in rig.ava_direction.stops:
        stop.pause = 0.7
    plain, clipped = [], []
    for _ in range(RUNS):
        api.set_clips(rig, [])
        plain.append(take_seconds(scene, rig))
        api.set_clips(rig, actions)
        clipped.append(take_seconds(scene, rig))
    print(f"With clips, against without: {min(clipped) / min(plain):.2f}. Played from them: {share_played(scene):.0%}")


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)
