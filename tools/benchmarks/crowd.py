"""Our crowd against what users do today, in one run: Damped Track on each head, and `nla.bake` with visual keying.

    AVA_SAMPLES=FOLDER python tools/benchmarks/crowd.py [--agents 50] [--frames 120] [--rounds 3]

Both sides use copies of Quaternius_male_UEnames.glb and one ball. A small round warms both up and is not counted.
"""

import argparse
import os
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ava_perception
import bpy
from ava_perception import api
from ava_perception.blender.demos import goalkeeper
from ava_perception.blender.session import states

RIG = "rigs/Quaternius_male_UEnames.glb"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def play() -> None:
    scene = bpy.context.scene
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)


def build(samples: Path, agents: int, frames: int) -> tuple[list[bpy.types.Object], bpy.types.Object]:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    bpy.ops.import_scene.gltf(filepath=str(samples / RIG))
    first = next(obj for obj in scene.objects if obj.type == "ARMATURE")
    rigs = [first]
    for index in range(1, agents):
        rig = first.copy()
        rig.location = (1.9 * (index % 10), 1.5 * (index // 10), 0)
        scene.collection.objects.link(rig)
        for skin in (child.copy() for child in first.children):
            skin.parent = skin.modifiers[0].object = rig
            scene.collection.objects.link(skin)
        rigs.append(rig)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.11)
    ball = bpy.context.object
    for frame, ball.location in ((1, (0, -5, 1)), (frames // 2, (9, -3, 4)), (frames, (17, -5, 1))):
        ball.keyframe_insert("location", frame=frame)
    scene.frame_start, scene.frame_end = 1, frames
    scene.frame_set(1)
    return rigs, ball


def stock(rigs: list[bpy.types.Object], ball: bpy.types.Object) -> dict[str, float]:
    for rig in rigs:
        head = next(bone for bone in rig.pose.bones if bone.name.lower() == "head")
        head.constraints.new("DAMPED_TRACK").target = ball
        for bone in rig.pose.bones:
            (bone if hasattr(bone, "select") else bone.bone).select = bone == head
    times = {"stock playback": timed(play)}
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in rigs)
    bpy.context.view_layer.objects.active = rigs[0]
    bpy.ops.object.mode_set(mode="POSE")
    options = {"only_selected": True, "visual_keying": True, "clear_constraints": True, "bake_types": {"POSE"}}
    times["stock bake"] = timed(
        lambda: bpy.ops.nla.bake(frame_start=1, frame_end=bpy.context.scene.frame_end, **options)
    )
    return times


def ours(rigs: list[Any], ball: bpy.types.Object, liveliness: int) -> dict[str, float]:
    api.add_stimulus(ball)
    times = {"make agents": timed(lambda: api.make_agent(rigs))}
    for rig in rigs:
        rig.ava.liveliness = liveliness
    # This rigs them for that liveliness.
    bpy.context.scene.frame_set(1)
    states.drop(bpy.context.scene)
    times |= {"first live pass": timed(play), "replay": timed(play)}
    assert api.last_error() is None, api.last_error()
    states.drop(bpy.context.scene)
    times["bake from cold"] = timed(api.bake)
    return {f"{name}, liveliness {liveliness}": seconds for name, seconds in times.items()}


def idle_cost() -> tuple[float, float]:
    """Microseconds a frame in an empty scene, where a handler's cost shows most: without us, and with."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = 2000
    ava_perception.unregister()
    without = min(timed(play) for _ in range(3))
    ava_perception.register()
    return without * 500, min(timed(play) for _ in range(3)) * 500


def live_demo() -> float:
    """How many times faster than real time the goalkeeper demo plays, live and from cold."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    goalkeeper.build(scene)
    states.drop(scene)
    return (scene.frame_end - scene.frame_start + 1) / scene.render.fps / timed(play)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--agents", 50), ("--frames", 120), ("--rounds", 3)):
        parser.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    samples = Path(os.environ.get("AVA_SAMPLES", ""))
    if not (samples / RIG).is_file():
        sys.exit(f"Set AVA_SAMPLES to a folder that holds {RIG}.")
    rounds = defaultdict(list)
    for agents in [2] + [arguments.agents] * arguments.rounds:
        ava_perception.unregister()
        times = stock(*build(samples, agents, arguments.frames))
        ava_perception.register()
        for liveliness in (0, 1):
            times |= ours(*build(samples, agents, arguments.frames), liveliness)
        for name, seconds in times.items():
            rounds[name].append(seconds)
    median = {name: statistics.median(seconds[1:]) for name, seconds in rounds.items()}
    print(f"Blender {bpy.app.version_string}, {arguments.agents} agents, {arguments.frames} frames")
    peers = {"bake from cold": "stock bake", "replay": "stock playback", "first live pass": "stock playback"}
    for name, seconds in median.items():
        peer = peers.get(name.partition(",")[0])
        ratio = f"{seconds / median[peer]:.2f} times {peer}" if peer else ""
        print(f"{name:30} {seconds:6.2f} s  {ratio}")
    print("A frame with no agent: {:.0f} microseconds disabled, {:.0f} enabled".format(*idle_cost()))
    print(f"The goalkeeper demo, live from cold: {live_demo():.1f} times real time", flush=True)
    # Blender can crash while the interpreter shuts down.
    os._exit(0)


if __name__ == "__main__":
    main()
