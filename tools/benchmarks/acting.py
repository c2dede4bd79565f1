"""Where eyes and hands are in a talk, and how beats land on other people's rigs. It needs AVA_SAMPLES."""

import os
import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

import ava_perception
from ava_perception import api
from ava_perception.simulation.presets import MOODS
from support import acting
from support.generated_rigs import humanoid
from support.own_clips import at_rest
from support.rigs import import_sample, rigify_human
from support.scenes import play
from support.talks import line, share_on, speak, strokes

TALKS = 5
TALK_SECONDS = 45
TABLES = 6


def empty_scene() -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


def talks() -> None:
    figures = []
    for seed in range(TALKS):
        scene = empty_scene()
        cast, lines = acting.three_way_talk(scene, seed, TALK_SECONDS)
        figures.append(acting.talk_figures(acting.on_faces(scene, cast), lines, scene.render.fps))
    for name, values in zip(("Listening", "Speaking", "Finding (s)"), zip(*figures, strict=True), strict=True):
        print(name, "least, median, most:", np.percentile(np.concatenate(values), (0, 50, 100)).round(2))


def gestures() -> None:
    """Each mood with bursts and with speech, and then two other rigs."""
    scene, moods = empty_scene(), ("observer", *MOODS) * 2
    cast = [(humanoid().obj, mood, ("hand_l", "hand_r")) for mood in moods]
    for name, hands in (("Quaternius", ("hand_l", "hand_r")), ("Rocketbox", ("Bip01 L Hand", "Bip01 R Hand"))):
        cast.append((at_rest(import_sample(Path(os.environ["AVA_SAMPLES"]), name)), "observer", hands))
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, 24 * TALK_SECONDS
    lines = [line(TALK_SECONDS, seed, seed > len(MOODS), (1.0, 1.2 + seed % 3)) for seed in range(len(cast))]
    for at, ((rig, mood, _), (samples, _)) in enumerate(zip(cast, lines, strict=True)):
        rig.location.x += 3 * at
        api.make_agent(rig, mood)
        speak(rig, samples)
    paths = play(
        scene, lambda: [[rig.matrix_world @ rig.pose.bones[one].head for one in hands] for rig, _, hands in cast]
    )
    for (rig, mood, _), path, (_, stresses) in zip(cast, paths.swapaxes(0, 1), lines, strict=True):
        figures = (
            f"{len(times) * 60 / TALK_SECONDS:.0f} a minute, {share_on(times, stresses):.0%} on time"
            for times in strokes(path, 24)
        )
        print(rig.name, mood, "by speed and by distance:", "; ".join(figures))


def fetch(name: str, seed: int) -> tuple[list[str], float]:
    scene = empty_scene()
    rig = rigify_human() if name == "Rigify" else import_sample(Path(os.environ["AVA_SAMPLES"]), name)
    return acting.fetch_cup(scene, at_rest(rig), seed)


if __name__ == "__main__":
    ava_perception.register()
    talks()
    gestures()
    for number, name in enumerate(("Quaternius", "Rocketbox", "Rigify")):
        missed, errors = zip(*(fetch(name, number * TABLES + table) for table in range(TABLES)), strict=True)
        print(f"{name}: at most {100 * max(errors):.1f} cm off the mark. Missed:", [one for one in missed if one])
    sys.stdout.flush()
    os._exit(0)
