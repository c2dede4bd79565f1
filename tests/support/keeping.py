"""Keepers of any build, filmed through the whole simulation without Blender."""

from dataclasses import dataclass, replace

import numpy as np
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import FORWARD, about, rotate
from ava_perception.football.trials.kicks import Kicks
from ava_perception.football.trials.run import keeper_profile, stage
from ava_perception.motion.body.skeleton import FOREARMS, HANDS, SIDES, UPPER_ARMS, Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.scene.source import still
from ava_perception.simulation.simulation import Simulation

# A kick that calls for each save: y (to the keeper's left), z, speed, distance, and the keeper's guess.
SAVES = {
    "standing catch": (-0.3, 1.25, 20, 16, "none"),
    "high catch": (0.2, 2.18, 20, 17, "none"),
    "low scoop": (-0.2, 0.15, 18, 16, "none"),
    "foot block": (-0.85, 0.15, 25, 11, "centre"),
    "collapse right": (-1.15, 0.3, 20, 11, "centre"),
    "low dive right": (-2.4, 0.2, 22, 11, "right"),
    "middle dive left": (2.2, 1.15, 21, 17, "none"),
    "high dive right": (-2.2, 2.0, 21, 19, "none"),
    "high dive left, one hand": (3.1, 2.1, 23, 19, "none"),
}


def shaped_body(count, stature=1.8, legs=1.0, arms=1.0, width=1.0, droop=0.0, absent=()):
    """The standard body with other proportions, and with its arms `droop` degrees below a T-pose."""
    body = standard_body(count, stature)
    rest, pelvis = body.rest.copy(), body.rest[0, Joint.THIGH_L, 2]
    rest[..., 2] += (legs - 1) * np.minimum(rest[..., 2], pelvis)
    rest[..., 0] *= width
    lowered = about(FORWARD, SIDES * np.radians(droop))
    for joints in (FOREARMS, HANDS):
        rest[:, joints] = rest[:, UPPER_ARMS] + arms * rotate(lowered, body.rest[:, joints] - body.rest[:, UPPER_ARMS])
    present = body.present.copy()
    present[:, list(absent)] = False
    turned = {name: rotate(lowered, getattr(body, name)) for name in ("elbow_axis", "palm", "fingertip")}
    stature = body.stature + (legs - 1) * pelvis
    return replace(
        body,
        rest=rest,
        present=present,
        stature=stature,
        toe=body.toe * [1, 1, legs],
        ball=body.ball * [1, 1, legs],
        **turned,
    )


def staged(shots, body=None, keepers="human"):
    """The cast and the moment for a keeper at each of `shots`, which are as in SAVES."""
    y, z, speed, distance = np.array([shot[:4] for shot in shots], float).T
    setup, sample = stage(Kicks.penalties(y, z, speed, distance), keeper_profile("human"), np.arange(len(y)), body)
    keepers = np.broadcast_to(keepers, len(y))
    profiles = [keeper_profile(str(keeper), guess=str(shot[4])) for keeper, shot in zip(keepers, shots, strict=True)]
    return replace(setup, profiles=profiles), sample


def moved(setup, sample, turn, centre):
    """The same with the goal turned by the matrix `turn`, and standing at `centre`."""
    pitch = setup.pitch
    kept, goals = (
        replace(goals, centre=goals.centre + centre, facing=turn @ goals.facing) for goals in (pitch.kept, pitch.goals)
    )
    turned = {name: getattr(pitch.shots, name) @ turn.T for name in ("start", "aim", "velocity", "spin", "arrival")}
    turned["start"] += centre
    turned["aim"] += centre
    shots = replace(pitch.shots, ground=pitch.shots.ground + centre[2], **turned)
    setup = replace(setup, pitch=replace(pitch, kept=kept, goals=goals, shots=shots))
    return setup, replace(
        sample,
        base=rest_pose(setup.body, sample.base.position[:, Joint.HIPS] * [1, 1, 0] @ turn.T + centre, kept.facing),
    )


@dataclass
class Film:
    """Arrays are (ticks, agents, ...)."""

    position: np.ndarray
    rotation: np.ndarray
    activity: np.ndarray
    ball: np.ndarray
    simulation: Simulation

    @property
    def results(self):
        return self.simulation.world.game.referee.results

    def of(self, agent):
        """The arguments of the functions in `keeper_measures`."""
        return self.simulation.setup.body, agent, self.position[:, agent], self.rotation[:, agent]


def film(setup, source, seconds):
    """`script` may be a moment that never changes."""
    simulation, frames = Simulation(setup, source if callable(source) else still(source)), []
    for _ in range(round(seconds / TICK)):
        pose, ball = simulation.pose, np.broadcast_to(simulation.world.position[:, 0], (setup.shape[0], 3))
        frames.append((pose.position, pose.rotation, simulation.acting.cast.activity.copy(), ball))
        simulation.step()
    position, rotation, activity, ball = map(np.array, zip(*frames, strict=True))
    return Film(position, rotation, np.array(simulation.acting.cast.activities[0])[activity], ball, simulation)
