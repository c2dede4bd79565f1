"""Open play through the whole simulation without Blender: one keeper, one ball, and any players.

The goal is at the origin and faces +Y, so the keeper's right is +X.
"""

from dataclasses import dataclass, replace

import numpy as np
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import heading_of, spherical_frame
from ava_perception.football.goal_frame import GoalFrames
from ava_perception.football.keep_goal.briefing import Cues
from ava_perception.football.keep_goal.positioning import place_for
from ava_perception.football.kickers import kick_beats
from ava_perception.football.launch import Kicks, solve_launch
from ava_perception.football.pitch import Pitch
from ava_perception.football.shots import NOBODY, Shots
from ava_perception.football.trials.run import keeper_profile
from ava_perception.motion.body.skeleton import Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation import presets
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import SceneSetup, Stimuli

from .keeping import film


@dataclass
class Shot:
    start: tuple
    aim: tuple
    speed: float = 20.0
    time: float | None = 1.5  # None: as the pass before arrives.
    loft: float = np.nan  # Degrees.
    kicker: int = NOBODY  # The keeper is 0.
    kind: str = "open"
    chained: bool = False
    side: float = 1.0


def shots_of(listed):
    rows = []
    for shot in listed:
        kicks = Kicks.plain(np.array(shot.start, float), np.array([shot.aim], float), shot.speed)
        kicks = replace(kicks, loft=np.radians([shot.loft]))
        launch = solve_launch(kicks)
        assert launch.possible.all(), shot
        time = round(rows[-1].arrival_time[0] * 120) / 120 if shot.time is None else shot.time
        rows.append(Shots.of(kicks, launch, time, kicker=shot.kicker, chained=shot.chained))
    return concatenate(rows)


def match(listed, seconds, players=(), keeper=(0, 1), seed=0):
    """A film of the shots. `players` are places on the ground."""
    shots, count = shots_of(listed), 1 + len(players)
    places = np.array([(*place, 0.0) for place in (keeper, *players)])
    heading = heading_of(shots.start[0] - places) * (np.arange(count) > 0)
    body = standard_body(count)
    base = rest_pose(body, places, spherical_frame(heading, 0 * heading))
    cues = Cues.at(np.tile(shots.time, (count, 1)), np.array([shot.kind for shot in listed]))
    pitch = Pitch(GoalFrames.regulation(count), cues, GoalFrames.regulation(), shots)
    owner = np.array([-1, *range(1, count)])
    stimuli = replace(Stimuli.plain(count), owner=owner, has_face=owner > 0)
    profiles = [keeper_profile("human", seed=seed), *[presets.find("observer")] * len(players)]
    beats = kick_beats(shots, np.array([shot.side for shot in listed]))
    directed = np.isin(np.arange(count), shots.kicker)
    setup = SceneSetup(body, profiles, np.arange(count), stimuli, pitch, beats=beats, directed=directed)
    return film(setup, SceneSample.plain(base, base.position[None, :, Joint.HEAD], 0.11), seconds)


def each_alone(listed, seconds, from_the_line=False):
    """A film with a world for each shot, whose keeper begins in position."""
    count, kinds = len(listed), np.array([shot.kind for shot in listed])
    shots = replace(shots_of(listed), world=np.arange(count))
    pitch = Pitch(
        GoalFrames.regulation(count), Cues.at(shots.time[:, None], kinds[:, None]), GoalFrames.regulation(), shots
    )
    places = np.column_stack([place_for(shots.start, pitch.kept.width, kinds), np.zeros(count)]) * (not from_the_line)
    body, heading = standard_body(count), heading_of(shots.start - places) * (not from_the_line)
    base = rest_pose(body, places, spherical_frame(heading, 0 * heading))
    setup = SceneSetup(body, [keeper_profile("human")] * count, np.arange(count), Stimuli.plain(1), pitch, apart=True)
    return film(setup, SceneSample.plain(base, np.zeros((1, 1, 3)), 0.11), seconds)
