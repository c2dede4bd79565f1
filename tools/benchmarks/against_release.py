"""The product against an older release, on files that the release saved. It needs AVA_SAMPLES.

    python tools/benchmarks/against_release.py FOLDER [--rounds N] [--only WORD...]

FOLDER holds a checkout called ava_perception. Each figure is a ratio of processor times, or of bytes.
With AVA_UNCOMPILED=1 it measures the `any` zip. It needs Linux.
"""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

import ava_perception
import bpy

SCENES = ("penalty", "goalkeeper", "dialogue")
# The work and its scene. The release has no pack of clips, so it bakes.
JOBS = (
    *((work, scene) for work in ("play", "bake") for scene in SCENES),
    ("bake", "walkers"),
    ("find", "goalkeeper"),
    ("find_again", "goalkeeper"),
    ("pack", "goalkeeper"),
    ("trials", "2000"),
    ("memory", "penalty"),
    ("memory", "goalkeeper"),
)
PENALTY_FRAMES = 100
WALKERS = 16
FRAMES = 200


def add_character() -> bpy.types.Object:
    bpy.ops.import_scene.gltf(filepath=f"{os.environ['AVA_SAMPLES']}/rigs/Quaternius_male_UEnames.glb")
    rig = next(obj for obj in bpy.context.selected_objects if obj.type == "ARMATURE")
    rig.animation_data_clear()
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    return rig


def make(path: Path) -> None:
    from ava_perception import api
    from ava_perception.cli.main import run

    if path.stem not in ("walkers", "penalty"):
        run(["demo", path.stem, "--no-video", "--out", str(path.parent)])
        return
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, PENALTY_FRAMES if path.stem == "penalty" else FRAMES
    if path.stem == "penalty":
        api.make_agent(add_character(), "goalkeeper")
        api.add_shot(speed=21, frame=25)
    for walker in range(WALKERS if path.stem == "walkers" else 0):
        rig = add_character()
        rig.location.x = 2.0 * walker
        api.make_agent(rig)
        api.add_beat(rig, "go_to", FRAMES - 10 - walker, (2.0 * walker + 1.0, -7.0, 0.0))
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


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


def play(scene: bpy.types.Scene) -> None:
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)


def time_the_simulation() -> list[float]:
    """The list gets the seconds of each extension of a take."""
    from ava_perception.simulation.take.take import Take

    extend, seconds = Take.extend, []

    def timed(take: Take, until: float) -> None:
        start = time.process_time()
        extend(take, until)
        seconds.append(time.process_time() - start)

    Take.extend = timed
    return seconds


def megabytes_of_take(scene: bpy.types.Scene) -> float:
    """All that playing leaves allocated, once the first frame has set things up."""
    scene.frame_set(scene.frame_start)
    tracemalloc.start()
    play(scene)
    gc.collect()
    return tracemalloc.get_traced_memory()[0] / 1e6


def measure(work: str, path: Path) -> dict[str, float]:
    if work == "trials":
        from ava_perception.cli.main import run

        start = time.process_time()
        assert run(["penalties", "--count", path.stem]) == 0
        return {work: time.process_time() - start}
    ava_perception.register()
    from ava_perception import api

    bpy.ops.wm.open_mainfile(filepath=str(path))
    scene = bpy.context.scene
    api.go_live()
    if work == "memory":
        return {work: megabytes_of_take(scene)}
    if work == "find_again":
        api.shot_results()
    simulated, start = time_the_simulation(), time.process_time()
    if work == "play":
        play(scene)
        return {work: time.process_time() - start, "simulation": sum(simulated)}
    if work.startswith("find"):
        find_in_vain(scene)
    elif work == "pack" and hasattr(api, "export_clips"):
        api.export_clips(scene.objects["Keeper"], path.with_suffix(".glb"))
    else:
        api.bake()
    return {work: time.process_time() - start}


def in_process(release: Path | None, work: str, path: Path) -> dict[str, float]:
    environment = {**os.environ, "PYTHONPATH": str(release)} if release else None
    command = [sys.executable, __file__, "--here", work, str(path)]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {words[1]: float(words[2]) for words in map(str.split, output.splitlines()) if words[:1] == ["FIGURE"]}


def side_by_side(release: Path, work: str, path: Path) -> tuple[list[dict[str, float]], dict[str, float]]:
    """Ours is repeated for as long as the release takes."""
    with ThreadPoolExecutor() as pool:
        theirs, ours = pool.submit(in_process, release, work, path), [in_process(None, work, path)]
        while not theirs.done():
            ours.append(in_process(None, work, path))
        return ours, theirs.result()


def compare(release: Path, rounds: int, only: list[str]) -> None:
    # A shared machine's speed can halve within a minute. Taking turns on one core, both sides suffer that alike.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        for work, scene in (job for job in JOBS if not only or set(only) & {*job, ":".join(job)}):
            path = Path(folder, f"{scene}.blend")
            if work != "trials" and not path.exists():
                in_process(release, "make", path)
            for _ in range(rounds):
                runs, theirs = side_by_side(release, work, path)
                for name, old in theirs.items():
                    new = mean(run[name] for run in runs)
                    print(f"{name} of {scene}: {new:.2f} against {old:.2f}, or {new / old:.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        figures = make(Path(sys.argv[3])) if sys.argv[2] == "make" else measure(sys.argv[2], Path(sys.argv[3]))
        for figure in (figures or {}).items():
            print("\nFIGURE", *figure, flush=True)
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("release", type=Path)
        parser.add_argument("--rounds", type=int, default=2)
        parser.add_argument("--only", nargs="+", default=[], help="works, scenes, or both as in play:penalty")
        arguments = parser.parse_args()
        compare(arguments.release, arguments.rounds, arguments.only)
    # Blender's module can hang as the interpreter shuts down.
    os._exit(0)
