"""Directed walkers and the goalkeeper demo, against an older release. It needs AVA_SAMPLES.

    python tools/benchmarks/against_release.py FOLDER [--rounds N]

FOLDER holds a checkout called ava_perception, which also makes the scenes. Each figure is a ratio of processor times.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy

WALKERS = 16
FRAMES = 200


def make_walkers(path: str) -> None:
    from ava_perception import api

    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    for walker in range(WALKERS):
        bpy.ops.import_scene.gltf(filepath=f"{os.environ['AVA_SAMPLES']}/rigs/Quaternius_male_UEnames.glb")
        rig = next(obj for obj in bpy.context.selected_objects if obj.type == "ARMATURE")
        rig.animation_data_clear()
        for bone in rig.pose.bones:
            bone.matrix_basis.identity()
        rig.location.x = 2.0 * walker
        api.make_agent(rig)
        api.add_beat(rig, "go_to", FRAMES - 10 - walker, (2.0 * walker + 1.0, -7.0, 0.0))
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, FRAMES
    bpy.ops.wm.save_as_mainfile(filepath=path)


def find_in_vain(scene: bpy.types.Scene) -> None:
    """No take catches the free kick, so all of them are played."""
    from ava_perception import api

    shot = next(obj for obj in scene.objects if obj.ava_shot.is_shot and obj.ava_shot.kind == "free_kick")
    try:
        api.find_outcome(shot, "catch")
    except api.AvaError as error:
        if "none of 192 takes" in str(error):
            return
        raise
    raise SystemExit("A take caught the free kick, so the search stopped early. Ask for another outcome.")


def seconds_of(work: str, path: str) -> float:
    from ava_perception import api

    bpy.ops.wm.open_mainfile(filepath=path)
    scene = bpy.context.scene
    api.go_live()
    if work == "find_again":
        api.shot_results()
    start = time.process_time()
    if work == "bake":
        api.bake()
    if work == "pack":
        keeper = scene.objects["Keeper"]
        api.export_clips(keeper, Path(path).with_suffix(".glb"))
    if work.startswith("find"):
        find_in_vain(scene)
    for frame in range(scene.frame_start, scene.frame_end + 1) if work == "play" else ():
        scene.frame_set(frame)
    return time.process_time() - start


def python(release: Path | None, *words: str) -> str:
    environment = {**os.environ, "PYTHONPATH": str(release)} if release else None
    return subprocess.run([sys.executable, *words], env=environment, capture_output=True, text=True, check=True).stdout


def compare(release: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        walkers, keeper = f"{folder}/walkers.blend", f"{folder}/goalkeeper.blend"
        python(release, __file__, "--here", "make", walkers)
        python(release, "-m", "ava_perception.cli", "demo", "goalkeeper", "--no-video", "--out", folder)
        jobs = (
            ("Baking 16 walkers", "bake", walkers),
            ("First playback of the demo", "play", keeper),
            ("A Find of all 192 takes at its free kick", "find", keeper),
            ("The same once the demo has been played", "find_again", keeper),
            ("A whole pack of its keeper's clips, against the release's bake of the demo", "pack", keeper),
        )
        for title, work, path in jobs:
            runs = (None, work), (release, "bake" if work == "pack" else work)
            times = [
                [float(python(one, __file__, "--here", its_work, path).split()[-1]) for one, its_work in runs]
                for _ in range(rounds)
            ]
            ours, theirs = map(min, zip(*times, strict=True))
            print(f"{title}: {ours:.1f} s against {theirs:.1f} s, or {ours / theirs:.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        import ava_perception

        ava_perception.register()
        print(make_walkers(sys.argv[3]) if sys.argv[2] == "make" else seconds_of(*sys.argv[2:]), flush=True)
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("release", type=Path)
        parser.add_argument("--rounds", type=int, default=2)
        arguments = parser.parse_args()
        compare(arguments.release, arguments.rounds)
    # Blender's module can hang as the interpreter shuts down.
    os._exit(0)
