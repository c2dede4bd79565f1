"""Walkers on routes, measured on evaluated bones; and what more walkers, or more floor, cost.

    AVA_SAMPLES=FOLDER python tools/benchmarks/ways.py [passing] [counterflow] [doors] [growth]

All are copies of Quaternius_male_UEnames.glb, without its skin.
"""

import os
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ava_perception
import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.arrays import Floats
from ava_perception.basics.geometry import heading_of, length

RIG = "rigs/Quaternius_male_UEnames.glb"
FPS = 24


def stage(starts: Floats, goals: Floats, seconds: float, walls: Any = (), floor: float = 80.0) -> list[Any]:
    """`starts` and `goals` are (n, 2), and a wall is its middle and its size, each (2,)."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(Path(os.environ["AVA_SAMPLES"]) / RIG))
    scene = bpy.context.scene
    first = next(obj for obj in scene.objects if obj.type == "ARMATURE")
    bpy.data.batch_remove([obj for obj in scene.objects if obj != first])
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 1, round(seconds * FPS)
    bpy.ops.mesh.primitive_plane_add(size=floor)
    for middle, size in walls:
        bpy.ops.mesh.primitive_cube_add(size=1, location=(*middle, 1.25), scale=(*size, 2.5))
    rigs = [first, *(first.copy() for _ in starts[1:])]
    for rig, start, goal in zip(rigs, starts, goals, strict=True):
        if rig != first:
            scene.collection.objects.link(rig)
        rig.rotation_mode, rig.location = "XYZ", (*start, 0)
        rig.rotation_euler.z = heading_of(start - goal)
    api.make_agent(rigs)
    for rig, goal in zip(rigs, goals, strict=True):
        api.set_route(rig, [(*goal, 0)])
    return rigs


def hips_of(rigs: list[Any]) -> Floats:
    """(frames, n, 2)"""
    scene, found = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        found.append([(rig.matrix_world @ rig.pose.bones["pelvis"].head).xy for rig in rigs])
    return np.array(found)


def gaps(hips: Floats) -> Floats:
    """(n, n) The least between each two."""
    return length(hips[:, :, None] - hips[:, None]).min(axis=0) + np.diag(np.full(hips.shape[1], np.inf))


def passing() -> None:
    across = np.arange(8).repeat(2) * 9.0 - 32 + np.random.default_rng(0).uniform(-0.3, 0.3, 16)
    starts = np.column_stack([across, np.resize([5, -5], 16)])
    nearest = gaps(hips_of(stage(starts, starts * (1, -1), 6))).min(axis=0)
    print(f"Head on, in the open: a median of {np.median(nearest):.2f} m, and {nearest.min():.2f} at least")


def counterflow() -> None:
    for width in (4, 2):
        side, rank = np.resize([1, -1], 40), np.arange(40) // 2
        starts = np.column_stack([rank % width - (width - 1) / 2, side * (0.6 + rank // width)])
        starts += np.random.default_rng(0).uniform(-0.2, 0.2, starts.shape)
        walls = [((x * (width / 2 + 0.05), 0), (0.1, 80)) for x in (-1, 1)]
        hips = hips_of(stage(starts, starts - np.outer(side, (0, 25)), 4 + 24 / width, walls))
        is_through = hips[:, side > 0, 1].max(axis=1) < hips[:, side < 0, 1].min(axis=1)
        through = f"after {is_through.argmax() / FPS:.1f} s" if is_through.any() else "never"
        print(f"40 in a corridor of {width} m: hips {gaps(hips).min():.2f} m apart at least; all have passed {through}")


def doors() -> None:
    across, back = np.arange(20) % 5 - 2, np.arange(20) // 5
    starts, goals = np.column_stack([0.65 * across, -1.5 - 0.65 * back]), np.column_stack([across, 20 - back])
    for width, seconds in ((0.7, 19), (1.2, 13)):
        walls = [((x * (width / 2 + 20), 0), (40, 0.1)) for x in (-1, 1)]
        hips = hips_of(stage(starts, goals, seconds, walls))
        passed = np.count_nonzero(hips[:, hips[-1, :, 1] > 0, 1] <= 0, axis=0) / FPS
        flow = (len(passed) - 1) / np.ptp(passed)
        print(f"A door of {width} m: {len(passed)} of 20 at {flow:.2f} a second; hips {gaps(hips).min():.2f} m apart")


def growth() -> None:
    def square(walkers: int, side: float) -> list[Any]:
        """They start 2 m apart at its middle, and make for its rim. There is a wall to every 400 square metres."""
        random, rank, across = np.random.default_rng(0), np.arange(walkers), round(walkers**0.5)
        starts = 2.0 * (np.column_stack([rank % across, rank // across]) - across / 2) + 0.5
        goals = 0.45 * side * np.exp(2j * np.pi * random.random((walkers, 1))).view(float)
        middles = 2 * np.rint(random.uniform(-side / 4, side / 4, (round(side**2 / 400), 2))) + 1.5 - across % 2
        return stage(starts, goals, 3, [(middle, (5, 0.2)) for middle in middles], side)

    usual = cost_of(partial(square, 12, 63))
    for name, larger in (("walkers", partial(square, 120, 63)), ("floor", partial(square, 12, 200))):
        seconds, memory = cost_of(larger) / usual
        print(f"Ten times the {name}: {seconds:.1f} times the time, and {memory:.1f} times the memory")


def cost_of(build: Callable[[], object]) -> Floats:
    """The processor time of a take, and the peak of Python's memory. Tracing slows it, so it is made twice."""
    build()
    start = time.process_time()
    api.events()
    seconds = time.process_time() - start
    build()
    tracemalloc.start()
    api.events()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak])


if __name__ == "__main__":
    ava_perception.register()
    for one in (passing, counterflow, doors, growth):
        if one.__name__ in sys.argv[1:] or not sys.argv[1:]:
            one()
            sys.stdout.flush()
    # Blender can crash while the interpreter shuts down.
    os._exit(0)
