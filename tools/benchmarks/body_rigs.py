"""Bakes standing, turning, walking and running on real rigs, and sets the evaluated bones against human figures.

AVA_SAMPLES names the folder of sample rigs. A figure outside its bounds is marked with an exclamation mark.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import ava_perception
import bpy

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from support import living_body as body
from support.living_body import Stage
from support.rigs import import_sample, rigify_human

IDLE_SECONDS = 20.0
TRAVEL_SECONDS = 4.0
WALKING_SPEEDS = (0.9, 1.3, 1.7)
CLIMBING_SPEEDS = {"slope": 1.1, "stairs": 0.55}
# The unit in which each figure of a gait is printed, and how many of those make one of its own.
GAIT_UNITS = {
    "cadence": ("a minute", 1),
    "step": ("cm", 100),
    "bob": ("mm", 1000),
    "arm swing": ("°", 1),
    "knee": ("°", 1),
}

# A label, the value, and its bounds if it has any.
Figure = tuple[str, float, tuple[float, float] | None]


def scaled(label: str, value: float, bounds: tuple[float, float] | None, factor: float) -> Figure:
    return label, value * factor, bounds and (bounds[0] * factor, bounds[1] * factor)


def footing(action: str, film: body.Film) -> Iterator[Figure]:
    yield scaled(f"{action}: slide (mm)", film.slide(), (0, body.MOST_SLIDE), 1000)
    yield scaled(f"{action}: in the ground (mm)", film.depth(), (0, body.MOST_OFF_GROUND), 1000)
    yield scaled(f"{action}: over the ground (mm)", film.hover(), (0, body.MOST_OFF_GROUND), 1000)


def figures(stage: Callable[[], Stage], is_human: bool) -> Iterator[Figure]:
    film = stage().bake(IDLE_SECONDS)
    yield "First frame: arms from hanging (°)", film.arms_out(), (0, body.MOST_ARMS_OUT) if is_human else None
    yield from footing("Idle", film)
    for way, drift, bounds in zip(("sideways", "fore and aft"), film.drift(), body.HUMAN_DRIFT, strict=True):
        yield scaled(f"Idle: drift {way} (mm)", drift, bounds if is_human else None, 1000)

    film = stage().turn()
    yield from footing("Turn", film)
    yield "Turn: hips (°)", abs(film.hips_turn()[-1]), None
    yield "Turn: twist left in the neck and back (°)", abs(film.head_turn()[-1] - film.hips_turn()[-1]), None
    yield "Turn: foot swings", film.swings(), None
    yield scaled("Turn: middle 80% (ms)", film.turn_time(), body.HUMAN_TURN_TIME if is_human else None, 1000)

    gaits = [(f"Walk at {speed} m/s", speed, body.human_walk(speed)) for speed in WALKING_SPEEDS]
    for action, speed, human in (*gaits, (f"Run at {body.RUNNING_SPEED} m/s", body.RUNNING_SPEED, body.HUMAN_RUN)):
        film = stage().travel(speed, TRAVEL_SECONDS)
        yield from footing(action, film)
        for name, value in film.gait().items():
            unit, factor = GAIT_UNITS[name]
            yield scaled(f"{action}: {name} ({unit})", value, human.get(name) if is_human else None, factor)
    for ground, speed in CLIMBING_SPEEDS.items():
        yield from footing(ground.capitalize(), stage().travel(speed, TRAVEL_SECONDS, ground))


def measure(name: str, folder: str) -> list[Figure]:
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = rigify_human() if name == "Rigify" else import_sample(Path(os.environ["AVA_SAMPLES"]), name)
    called, file = rig.name, str(Path(folder, f"{name}.blend"))
    bpy.ops.wm.save_as_mainfile(filepath=file)

    def stage() -> Stage:
        bpy.ops.wm.open_mainfile(filepath=file)
        return Stage(bpy.data.objects[called], name)

    return list(figures(stage, body.ANATOMY[name].is_human))


def cell(value: float, bounds: tuple[float, float] | None) -> str:
    return f"{value:.1f}" + " !" * bool(bounds and not bounds[0] <= value <= bounds[1])


def main() -> None:
    ava_perception.register()
    names = sys.argv[1:] or list(body.ANATOMY)
    with tempfile.TemporaryDirectory() as folder:
        columns = [measure(name, folder) for name in names]
    print("| Measure | Bounds | " + " | ".join(names) + " |")
    print("|---" * (2 + len(names)) + "|")
    for row in zip(*columns, strict=True):
        bounds = next((f"{one[0]:.0f} to {one[1]:.0f}" for _, _, one in row if one), "")
        print(f"| {row[0][0]} | {bounds} | " + " | ".join(cell(value, own) for _, value, own in row) + " |", flush=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
