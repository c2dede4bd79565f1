"""What an edit costs against the first pass, how heavy rigs and sets grow, and one keeper against an older release.

    python tools/benchmarks/edits.py [--release FOLDER]

FOLDER holds a checkout called ava_perception. Each figure is a ratio of processor times.
"""

import argparse
import math
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ava_perception
import bpy
from ava_perception import api

RIG = Path(os.environ.get("AVA_SAMPLES", "")) / "rigs/Quaternius_male_UEnames.glb"
_KICKS = ((22, (0.45, 0, 1.25), 17), (97, (-2.8, 0, 1.6), 20), (234, (-2.7, 0, 0.5), 24))


def cost(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def character(frames: int) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(RIG))
    bpy.context.scene.frame_end = frames
    return next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE")


def add_ball(frames: int) -> Any:
    bpy.ops.mesh.primitive_ico_sphere_add(radius=0.11)
    ball: Any = bpy.context.object
    for frame in range(1, frames + 1):
        ball.location = (8 * frame / frames - 4, -4, 1.6)
        ball.keyframe_insert("location", frame=frame)
    api.add_stimulus(ball)
    return ball


def to_the_end() -> None:
    scene = bpy.context.scene
    bpy.context.view_layer.update()
    scene.frame_set(scene.frame_end - 1)
    scene.frame_set(scene.frame_end)
    assert api.last_error() is None, api.last_error()


def edits() -> None:
    api.make_agent(character(480), "catcher")
    ball = add_ball(480)
    bpy.ops.object.camera_add()
    first = cost(to_the_end)
    bpy.ops.ed.undo_push()
    bpy.data.objects["Camera"].location.x += 1
    print(f"Moving the camera: {cost(to_the_end) / first:.3f} of the first pass (aim: 0.02)")
    ball.location.z += 1
    ball.keyframe_insert("location", frame=450)
    print(f"Moving a key at frame 450: {cost(to_the_end) / first:.2f} (aim: 0.25)")
    bpy.ops.ed.undo_push()
    bpy.data.objects["Camera"].location.x += 1
    bpy.ops.ed.undo_push()
    print(f"Undoing a move of the camera: {cost(lambda: (bpy.ops.ed.undo(), to_the_end())) / first:.3f}")


def making_an_agent(bones: int) -> float:
    """With hair, in strands of eight bones."""
    rig = bpy.context.view_layer.objects.active = character(1)
    bpy.ops.object.mode_set(mode="EDIT")
    edited = rig.data.edit_bones
    head = parent = next(bone for bone in edited if bone.name.lower() == "head")
    for index in range(bones - len(edited)):
        strand, link = divmod(index, 8)
        bone = edited.new(f"hair{index}")
        bone.head = (0.1 * math.cos(2.4 * strand), 0.1 * math.sin(2.4 * strand), head.head.z + 0.2 - 0.03 * link)
        bone.tail = (*bone.head[:2], bone.head.z - 0.03)
        bone.parent, parent = parent if link else head, bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return cost(lambda: api.make_agent(rig))


def on_terrain(triangles: int) -> tuple[float, float]:
    """The time and the memory of a take of 48 frames."""
    api.make_agent(character(48))
    add_ball(48)
    side = round(math.sqrt(triangles / 2))
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=40)
    tracemalloc.start()
    seconds, held = cost(to_the_end), tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return seconds, held


def growth() -> None:
    making_an_agent(100)
    print(f"From 200 bones to 2,000, in Make Agent: {making_an_agent(2000) / making_an_agent(200):.1f} times (aim: 12)")
    few, many = on_terrain(100_000), on_terrain(1_000_000)
    print(
        f"Ten times the triangles: {many[0] / few[0]:.1f} times the time, {many[1] / few[1]:.1f} the memory (aim: 12)"
    )


def keeper() -> float:
    """Three penalties in 276 frames, played live from cold."""
    api.make_agent(character(276), "goalkeeper")
    bpy.ops.mesh.primitive_plane_add(size=60)
    for frame, aim, speed in _KICKS:
        api.add_shot((0, -11, 0.11), aim, speed=speed, frame=frame)
    seconds = cost(lambda: [bpy.context.scene.frame_set(frame) for frame in range(1, 277)])
    assert api.last_error() is None, api.last_error()
    return seconds


def keeper_in(release: Path) -> float:
    command = [sys.executable, __file__, "--keeper"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(release)}, capture_output=True, check=True)
    return float(done.stdout.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path)
    parser.add_argument("--keeper", action="store_true", help="print only the keeper's seconds")
    arguments = parser.parse_args()
    if not RIG.is_file():
        sys.exit(f"Set AVA_SAMPLES to a folder that holds rigs/{RIG.name}.")
    ava_perception.register()
    if arguments.keeper:
        print(keeper())
    else:
        edits()
        growth()
    if arguments.release:
        ours, theirs = keeper(), keeper_in(arguments.release)
        print(f"One keeper, live from cold: {ours:.1f} s, {ours / theirs:.2f} times the release (aim: 0.5)")
    # Blender can crash while the interpreter shuts down.
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
