"""Bakes varied shots on real rigs, and measures the evaluated bones. AVA_SAMPLES names the folder of sample rigs."""

import os
import sys
from collections import Counter
from itertools import cycle
from pathlib import Path

import ava_perception
import bpy
import numpy as np
from ava_perception.blender.stock.mannequin import add_mannequin

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from support.baked_keeper import BakedKeeper
from support.keeping import SAVES
from support.rigs import import_sample

RIGS = ("mannequin", "Quaternius", "Rocketbox")
# Every shot is baked until the keeper has landed, and every fifth until it is up and on its way back.
SECONDS = (6.0, 3.4, 3.4, 3.4, 3.4)
DIVES = 20


def varied_shots() -> list[tuple[float, float, float, float, str]]:
    """One for each kind of save, and then twenty for dives: at every height, guessed and read."""
    random = np.random.default_rng(1)
    across, up, speed = random.uniform((1.6, 0.15, 18), (3.3, 2.25, 26), (DIVES, 3)).T
    across *= np.resize([1, -1], DIVES)
    guesses = np.where(np.arange(DIVES) % 4 < 2, np.where(across > 0, "left", "right"), "none")
    distance = np.where(guesses == "none", 18.0, 11.0)
    return [*SAVES.values(), *zip(*(one.tolist() for one in (across, up, speed, distance, guesses)), strict=True)]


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
    sideways, turn, freeze = (
        max(getattr(one, field) for one in measured) for field in ("sideways", "bone_turn", "freeze")
    )
    motion = f"{sideways:.2f} | {turn:.0f}° | {np.nanmin([one.arch for one in measured]):.0f}° | {freeze}"
    cells = (name, counts, slide, depth, bend, off_parabola, gap, motion, f"{same} of {len(shots)}")
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    ava_perception.register()
    print("| Rig | Outcomes | Foot slide | Under ground | Least bend | Off a parabola | Ball to part | ", end="")
    print("Sideways (m/s) | A bone in a frame | Least arch | Frozen frames | As in a trial |")
    print("|---" * 12 + "|")
    for name in sys.argv[1:] or RIGS:
        print(report(name), flush=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
