"""Bakes varied shots on real rigs, and measures the evaluated bones. AVA_SAMPLES names the folder of sample rigs."""

import os
import sys
from collections import Counter
from itertools import cycle
from pathlib import Path

import ava_perception
import bpy
import numpy as np
from ava_perception.football.trials.kicks import draw_kicks
from ava_perception.stock.mannequin import add_mannequin

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.baked_keeper import BakedKeeper
from support.keeping import SAVES
from support.rigs import import_sample

RIGS = ("mannequin", "Quaternius", "Rocketbox")
# Every shot is baked until the keeper has landed, and every fifth until it is up and on its way back.
SECONDS = (6.0, 3.0, 3.0, 3.0, 3.0)


def varied_shots() -> list[tuple[float, float, float, float, str]]:
    """One for each kind of save, and then drawn penalties and longer shots."""
    drawn = draw_kicks(6, 1), draw_kicks(5, 2, (14.0, 25.0))
    rows = np.concatenate([np.column_stack([kicks.y, kicks.z, kicks.speed, kicks.distance]) for kicks in drawn])
    return [*SAVES.values(), *((y, z, speed, distance, "auto") for y, z, speed, distance in rows.tolist())]


def report(name: str) -> str:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, shots = bpy.context.scene, varied_shots()
    rig = add_mannequin(scene) if name == "mannequin" else import_sample(Path(os.environ["AVA_SAMPLES"]), name)
    keeper = BakedKeeper(scene, rig)
    measured = [keeper.measure(shot, seconds) for shot, seconds in zip(shots, cycle(SECONDS))]
    outcomes = [one.outcome for one in measured]
    same = sum(baked == tried for baked, tried in zip(outcomes, keeper.trial_outcomes(shots), strict=True))
    slide, depth, off_parabola, gap = (
        f"{max(100 * np.nanmax([getattr(one, field) for one in measured]), 0.0):.1f}"
        for field in ("slide", "depth", "off_parabola", "gap")
    )
    counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(Counter(outcomes).items()))
    bend = f"{min(one.bend for one in measured):.0f}°"
    return f"| {name} | {counts} | {slide} | {depth} | {bend} | {off_parabola} | {gap} | {same} of {len(shots)} |"


def main() -> None:
    ava_perception.register()
    print("| Rig | Outcomes | Foot slide | Under ground | Least bend | Off a parabola | Ball to part | As in a trial |")
    print("|---" * 8 + "|")
    for name in sys.argv[1:] or RIGS:
        print(report(name), flush=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
