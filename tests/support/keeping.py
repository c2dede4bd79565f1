"""Keepers that are told where a ball is, so that their motion can be tested apart from senses and contact."""

from dataclasses import dataclass, replace

import numpy as np
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import FORWARD, about, rotate
from ava_perception.basics.settings import batch
from ava_perception.motion.behaviour import Knowledge
from ava_perception.motion.keeper import Cues, Goals, KeeperSettings, make_keeper
from ava_perception.motion.limbs import palm_centres
from ava_perception.motion.skeleton import FOREARMS, HANDS, SIDES, UPPER_ARMS, Joint, rest_pose
from ava_perception.motion.standard_body import standard_body
from ava_perception.perception.focus import Focus
from ava_perception.perception.prediction.forecast import Forecast

KICK = 0.8
RADIUS = 0.11
_SIGHT_DELAY = 0.12

# Where the ball crosses the line (to the keeper's right, and up), its flight time, and the keeper's guess.
SAVES = {
    "standing catch": (0.3, 1.25, 0.8, "none"),
    "high catch": (-0.2, 2.3, 0.9, "none"),
    "low scoop": (0.2, 0.15, 0.8, "none"),
    "foot block": (0.85, 0.15, 0.48, "none"),
    "collapse right": (1.15, 0.25, 0.62, "none"),
    "low dive right": (2.4, 0.2, 0.55, "right"),
    "middle dive left": (-2.4, 1.15, 0.85, "none"),
    "high dive right": (2.3, 2.0, 0.9, "none"),
    "high dive left, one hand": (-2.95, 2.1, 0.93, "none"),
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
    return replace(body, rest=rest, present=present, stature=stature, toe=body.toe * [1, 1, legs], **turned)


@dataclass
class Film:
    """Arrays are (ticks, agents, ...)."""

    position: np.ndarray
    rotation: np.ndarray
    activity: np.ndarray
    grasping: np.ndarray
    ball: np.ndarray
    palms: np.ndarray


def film(body, shots, seconds, keeper="human", cued=True, base=None, facing=None, kicks=(KICK,)):
    """One keeper for each shot of `shots`, as in SAVES. The ball flies straight, and sticks to grasping hands."""
    count = len(shots)
    across, height, flight = np.array([shot[:3] for shot in shots], float).T
    facing = np.tile(np.eye(3) if facing is None else facing, (count, 1, 1))
    start = facing @ [0.0, 11.0, RADIUS]
    end = np.einsum("aij,aj->ai", facing, np.stack([across, 0 * across, height], axis=1))
    velocity = (end - start) / flight[:, None]
    base = base or rest_pose(body, np.zeros((count, 3)), facing)
    keepers = np.broadcast_to(keeper, count)
    settings = batch(KeeperSettings, [{"keeper": k, "guess": shot[3]} for k, shot in zip(keepers, shots, strict=True)])
    goals = Goals(np.zeros((count, 3)), facing, np.full(count, 7.32), np.full(count, 2.44))
    cues = Cues.at(np.tile(kicks if cued else (), (count, 1)))
    behaviour = make_keeper(body, settings, np.full(count, 7, np.uint64), goals, cues)
    held, felt, frames = np.zeros(count, bool), np.full(count, -np.inf), []
    palms = palm_centres(body, base)
    for tick in range(round(seconds / TICK)):
        now = tick * TICK
        kick = max([time for time in kicks if time - 1 <= now], default=kicks[0])
        ball = np.where(held[:, None], palms.mean(axis=1), start + velocity * max(now - kick, 0.0))
        seen = velocity * (now > kick + _SIGHT_DELAY) * ~held[:, None]

        def forecast(times, ball=ball, seen=seen, now=now):
            path = ball[:, None] + seen[:, None] * (times - now)[..., None]
            return Forecast(times, path, np.broadcast_to(seen[:, None], path.shape), np.zeros((*path.shape, 3)))

        zero, yes = np.zeros(count), np.ones(count, bool)
        perceived = ball - seen * _SIGHT_DELAY
        focus = Focus(
            zero.astype(int), ball, seen, zero, zero + RADIUS, perceived, zero, zero + RADIUS, yes, yes, zero + 5,
            zero - np.inf, felt,
        )  # fmt: skip
        pose = behaviour.step(tick, base, Knowledge(focus, forecast, None, held))
        palms = palm_centres(body, pose)
        grasping = behaviour.intent.grasping.all(axis=1)
        held = grasping & (held | (np.linalg.norm(palms - ball[:, None], axis=-1).max(axis=1) < 0.26))
        felt = np.where(held, now, felt)
        frames.append((pose.position, pose.rotation, behaviour.intent.activity, grasping, ball, palms))
    result = Film(*map(np.array, zip(*frames, strict=True)))
    result.activity = np.array(behaviour.activities)[result.activity]
    return result
