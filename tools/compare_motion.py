"""Draws our stand, turn, walk, run, pick-up, throw, kick, sit and rise beside motion capture.

    python tools/compare_motion.py SAMPLES/motion OUT_FOLDER [ACTION...]

Both are drawn as the same figure, so that only the motion differs. Each sheet's rows are the clip and ours from the
side, and then from the front.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from ava_perception.basics.arrays import Floats
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.basics.geometry import UP, heading_of, rotate, turned_by, unit
from ava_perception.behaviours.agent import Agent
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.skeleton import FEET, Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.direction.beats import KICK, Beat, Strike
from ava_perception.simulation.scene.source import SceneSample, still
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation
from matplotlib.figure import Figure

sys.path.insert(0, str(Path(__file__).parent))
from motion_clips import INDEX, POINTS, RATE, read_clip  # type: ignore[import-not-found]

_COLUMNS = 12
_JOINTS = {
    "shoulder": "UPPER_ARM",
    "elbow": "FOREARM",
    "wrist": "HAND",
    "hip": "THIGH",
    "knee": "SHIN",
    "ankle": "FOOT",
}
_LIMBS = (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle", "toe"))
_COLOURS = {"l": "#9db4cc", "r": "#1f3f66", "trunk": "#55708f"}
_BALL_RADIUS = 0.12
_LOOK = (0.0, 30.0, 1.6)
_KICK = Beat(KICK, 0, 0, 3.0, 3.0, 3.0, strike=Strike((0.8, 4.0, 0.11), (0.0, 20.0, 3.0), 0.11, 1.0, True))
# The recorded seat is a high stool.
_SIT = Beat("sit", 0, 0, 4.0, 4.0, 4.0, place=(0.0, -0.45, 0.6), facing_place=_LOOK)
_STAND = Beat("stand", 0, 1, 8.0, 8.0, 4.0)


@dataclass(frozen=True)
class Action:
    clip: str
    clip_start: float
    start: float  # Of ours.
    seconds: float
    behaviour: Callable[[Agent], object]
    ball: tuple[float, float, float] = _LOOK
    cyclic: bool = False  # Both start with the right foot furthest ahead.
    lowest: bool = False  # Both start so many seconds before the pelvis is lowest, and not at those times.
    beats: tuple[Beat, ...] = ()
    left_handed: bool = False  # The clip is, so it is shown in a mirror.


def _pick_up(agent: Agent) -> None:
    if not agent.holding and agent.time > 1 and agent.beliefs:
        agent.pick_up(agent.beliefs[0])


def _throw(agent: Agent) -> None:
    if agent.time < 3:
        _pick_up(agent)
    elif agent.time > 4 and agent.holding:
        agent.throw((0, 4.5, 2.8), overarm=True)


ACTIONS = {
    "stand": Action("accad_A1_Stand", 0.2, 0.0, 4.5, lambda agent: None),
    "turn": Action("cmu_01_01_turn180_2", 0.3, 1.0, 1.5, lambda agent: agent.time > 1 and agent.face((-0.1, -9, 0))),
    "walk": Action("accad_B3_Walk", 1.6, 3.0, 1.1, lambda agent: agent.go_to((0, 28, 0)), cyclic=True),
    "run": Action("cmu_running_2", 0.0, 3.0, 0.74, lambda agent: agent.go_to((0, 28, 0), run=True), cyclic=True),
    "pick-up": Action("accad_A5_PickUpBox", 1.3, 1.3, 2.6, _pick_up, (0.0, 1.3, _BALL_RADIUS), lowest=True),
    "throw": Action("hdm05_bd_throwBasketball", 0.2, 4.15, 1.6, _throw, (0.0, 0.5, 0.9), left_handed=True),
    "kick": Action("cmu_kick_4", 1.85, 2.35, 1.2, lambda agent: None, beats=(_KICK,)),
    "sit": Action("cmu_86_09_sit_stand", 8.2, 2.4, 2.4, lambda agent: None, beats=(_SIT,)),
    "rise": Action("cmu_86_09_sit_stand", 23.5, 6.4, 1.8, lambda agent: None, beats=(_SIT, _STAND)),
}


def simulate(action: Action) -> Floats:
    """Our agent's points, as `read_clip` gives a clip's."""
    register_behaviour("compared", action.behaviour)
    body = standard_body()
    first = SceneSample.plain(
        rest_pose(body, np.zeros((1, 3)), np.eye(3)[None]), np.array([[action.ball]]), _BALL_RADIUS
    )
    stimuli = replace(Stimuli.plain(1), take_over=True)
    profiles, directed = [Profile({"custom_behaviour": "compared"})], np.array([bool(action.beats)])
    setup = SceneSetup(body, profiles, np.arange(1), stimuli, beats=action.beats, directed=directed)
    simulation = Simulation(setup, still(first))
    frames = []
    for _ in range(round((action.start + 2.2 * action.seconds) * RATE)):
        position, toes = simulation.pose.position[0], rotate(simulation.pose.rotation[0, FEET], body.ball[0])
        points = {name: position[Joint[name.upper()]] for name in ("hips", "chest", "neck", "head")}
        for side, toe in zip("lr", position[FEET] + toes, strict=True):
            points |= {f"{name}_{side}": position[Joint[f"{joint}_{side.upper()}"]] for name, joint in _JOINTS.items()}
            points[f"toe_{side}"] = toe
        frames.append([points[name] for name in POINTS])
        for _ in range(TICKS_PER_SECOND // RATE):
            simulation.step()
    return np.array(frames)


def mirrored(points: Floats) -> Floats:
    other = {"_l": "_r", "_r": "_l"}
    return points[:, [INDEX[name[:-2] + other.get(name[-2:], name[-2:])] for name in POINTS]] * [-1, 1, 1]


def excerpt(points: Floats, start: float, action: Action) -> Floats:
    """The columns of a sheet, turned to face +Y at first, and each over its own pelvis."""
    first, count = round(start * RATE), round(action.seconds * RATE)
    if action.lowest:
        first = int(points[:, INDEX["hips"], 2].argmin()) - first
    across = points[:, INDEX["hip_r"]] - points[:, INDEX["hip_l"]]
    heading = heading_of(across[first : first + (count if action.cyclic else 1)].mean(axis=0)) + np.pi / 2
    points = turned_by(points, -heading)
    pelvis = (points[:, INDEX["hip_r"]] + points[:, INDEX["hip_l"]]) / 2 * (1 - UP)
    if action.cyclic:
        first += int((points[:, INDEX["ankle_r"], 1] - pelvis[:, 1])[first : first + count].argmax())
    frames = np.minimum(first + np.linspace(0, count, _COLUMNS).round().astype(int), len(points) - 1)
    return points[frames] - (pelvis[frames, None] if action.cyclic or action.beats else pelvis[first])


def draw(name: str, clip: Floats, ours: Floats) -> Figure:
    figure = Figure((18, 10))
    rows = figure.subplots(
        4, _COLUMNS, gridspec_kw={"wspace": 0, "hspace": 0.03, "left": 0.01, "right": 1, "top": 0.96, "bottom": 0}
    )
    figure.suptitle(f"{name}: the clip above, ours below")
    for row, (poses, axis) in zip(rows, ((clip, 1), (ours, 1), (clip, 0), (ours, 0)), strict=True):
        for axes, pose in zip(row, poses, strict=True):
            axes.set(xlim=(-0.7, 0.8), ylim=(-0.05, 2.25), aspect="equal")
            axes.axis("off")
            axes.axhline(0, color="0.7")
            trunk = (
                "hip_l",
                "hip_r",
                "hips",
                "hip_l",
                "hips",
                "chest",
                "neck",
                "shoulder_l",
                "neck",
                "shoulder_r",
                "neck",
                "head",
            )
            lines = [
                ("trunk", trunk),
                *((side, [f"{point}_{side}" for point in limb]) for side in "lr" for limb in _LIMBS),
            ]
            for colour, line in lines:
                points = pose[[INDEX[point] for point in line]]
                axes.plot(points[:, axis], points[:, 2], color=_COLOURS[colour], linewidth=5, solid_capstyle="round")
            skull = pose[INDEX["head"]] + 0.07 * unit(pose[INDEX["head"]] - pose[INDEX["chest"]])
            axes.plot(skull[axis], skull[2], "o", color=_COLOURS["trunk"], markersize=14)
    return figure


def main(clips: Path, out: Path, names: list[str]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in names or ACTIONS:
        action = ACTIONS[name]
        points = read_clip(clips / f"{action.clip}.bvh")
        clip = excerpt(mirrored(points) if action.left_handed else points, action.clip_start, action)
        draw(name, clip, excerpt(simulate(action), action.start, action)).savefig(out / f"{name}.png", dpi=90)
        print(f"Wrote {out / name}.png", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(ACTIONS):
        sys.exit(f"{__doc__}\nThe actions are {', '.join(ACTIONS)}.")
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
    # Blender's module can hang as the interpreter shuts down.
    os._exit(0)
