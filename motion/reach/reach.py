"""The catcher's behaviour: plan the hands twenty times a second, and lay the arms over the character's own."""

import numpy as np

from ...basics.arrays import Floats, select
from ...basics.clock import TICK
from ...basics.geometry import (
    FORWARD,
    clamp,
    from_quaternion,
    inverse,
    mix_quaternions,
    rotate,
    smoothstep,
    to_quaternion,
)
from ...perception.attention.focus import Focus
from ..behaviour import Intent, Knowledge
from ..body.limbs import palm_centres
from ..body.skeleton import CLAVICLES, FOREARMS, HANDS, UPPER_ARMS, Body, Joint, Pose, repose
from .arm import Arms
from .hands import AHEAD, Activity, Hands
from .interception import Workspace
from .posture import Posture, torso_length
from .settings import ReachSettings

_PLAN_TICKS = 6
_STRETCH = np.arange(_PLAN_TICKS) * TICK
_ENGAGE_TIME, _RELAX_TIME, _GRIP_TIME = 0.18, 0.8, 0.1
_FEELING_TIME, _TORSO_TIME = 0.2, 0.08
_BARELY = 0.01  # More than the weight of a hand in its first tick.
_OPEN = 0.1
_JOINTS = np.arange(len(Joint))
# Joints whose turn adds to the character's own, and those that we pose outright.
_HELPING = np.array([Joint.SPINE, Joint.CHEST, *_JOINTS[CLAVICLES]])
_POSED = np.concatenate([_JOINTS[pair] for pair in (UPPER_ARMS, FOREARMS, HANDS)])


class Reach:
    activities: tuple[str, ...] = tuple(activity.name.lower() for activity in Activity)

    def __init__(self, body: Body, settings: ReachSettings) -> None:
        agents = len(body.stature)
        self._body, self._arm = body, Arms(body).length
        self._lean = 0.7 * torso_length(body) * np.sin(settings.torso_lean)
        self._speed = settings.hand_speed * np.sqrt(body.size)
        self._allowed = np.stack([settings.hands != "right", settings.hands != "left"], axis=-1)
        self._hands = Hands(body, settings, _PLAN_TICKS * TICK)
        # All the ticks up to the next plan are solved as one batch, which costs hardly more than one of them.
        self._each_tick = np.tile(np.arange(agents), _PLAN_TICKS)
        self._posture = Posture(select(body, self._each_tick), settings.torso_lean[self._each_tick])
        self._engagement: Floats = np.zeros((_PLAN_TICKS, agents, 2))
        self._grip = np.zeros((agents, 2))
        self._lean_to: Floats = np.zeros((agents, 2, 3))
        self._stretch: tuple[Floats, Floats, Floats] | None = None
        self.intent = Intent.idle(agents)

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        now, within = tick * TICK, tick % _PLAN_TICKS
        if not within:
            self._plan(now, base, knowledge)
        self._close_fingers(now, knowledge.focus)
        if self._stretch is None:
            return base.copy()
        helping, arms, weight = (part[within] for part in self._stretch)
        local = base.local_rotations()
        local[:, _HELPING] = local.take(_HELPING, 1) @ helping
        local[:, _POSED] = from_quaternion(mix_quaternions(to_quaternion(local.take(_POSED, 1)), arms, weight))
        pose = repose(base, base.position[:, Joint.HIPS], local)
        pose.grip = self._grip * weight[:, :2]
        return pose

    def _plan(self, now: float, base: Pose, knowledge: Knowledge) -> None:
        hands, focus = self._hands, knowledge.focus
        origin, chest = base.position[:, Joint.CHEST, None], base.rotation[:, Joint.CHEST]
        shoulders = (base.position[:, UPPER_ARMS] - origin) @ chest
        space = Workspace(shoulders, self._arm, self._lean, self._speed, self._allowed)
        hands.rest(self._engagement[-1] == 0, (palm_centres(self._body, base) - origin) @ chest, space)
        path = focus.position[:, None].repeat(len(AHEAD), 1)
        # A belief at rest still drifts a little, and a second of that would lead the hand astray.
        if np.count_nonzero(focus.moving):
            path[focus.moving] = knowledge.forecast(np.tile(now + AHEAD, (len(chest), 1))).position[focus.moving]
        hands.plan(now, (path - origin) @ chest, focus, np.asarray(knowledge.holding), space)

        busy = hands.used.any(axis=1)
        point, time = origin[:, 0] + rotate(chest, hands.point), np.where(busy, hands.due, np.nan)
        self.intent = Intent(hands.activity, busy, point, time, hands.used, self.intent.taking, self.intent.release)
        rate = np.where(hands.raised, 1 / _ENGAGE_TIME, -1 / _RELAX_TIME)
        self._engagement = clamp(self._engagement[-1] + rate * (_STRETCH + TICK)[:, None, None], 0.0, 1.0)
        self._stretch = self._solve(now, base, space) if np.count_nonzero(self._engagement) else None

    def _solve(self, now: float, base: Pose, space: Workspace) -> tuple[Floats, Floats, Floats]:
        """For each tick to come: the helping joints' turns, the posed joints' rotations, and the latter's weights."""
        state, weight = self._hands.moves.at(now + _STRETCH), smoothstep(self._engagement)
        # A straight path bows forward where it would pass through the body.
        palms = state[..., :3] + FORWARD * space.clearance(state[..., :3])[..., None]
        points = np.array([palms, self._trailing(state[..., 5:], weight)]) @ inverse(base.rotation[:, Joint.CHEST])
        palms, lean_to = (base.position[:, Joint.CHEST, None] + points).reshape(2, -1, 2, 3)
        pose = select(base, self._each_tick)
        self._posture.lean(pose, lean_to, weight.reshape(-1, 2))
        self._posture.place_hands(pose, palms, state[..., 3:5].reshape(-1, 2, 2), weight.reshape(-1, 2))
        local = pose.local_rotations().reshape(_PLAN_TICKS, *base.rotation.shape)
        helping = inverse(base.local_rotations().take(_HELPING, 1)) @ local.take(_HELPING, 2)
        return helping, to_quaternion(local.take(_POSED, 2)), np.tile(weight, 3)

    def _trailing(self, points: Floats, weight: Floats) -> Floats:
        """A torso is heavy, so it trails the points (T, A, 2, 3) to which it leans."""
        trailing = np.empty_like(points)
        self._lean_to = np.where(weight[0, ..., None] < _BARELY, points[0], self._lean_to)
        for tick, point in enumerate(points):
            trailing[tick] = self._lean_to = self._lean_to + (point - self._lean_to) * (TICK / _TORSO_TIME)
        return trailing

    def _close_fingers(self, now: float, focus: Focus) -> None:
        hands = self._hands
        closing = (now - focus.felt_at < _FEELING_TIME) | (hands.quick & (hands.due - now < _GRIP_TIME / 2))
        wrap = clamp(0.8 - 3 * focus.radius / self._arm, 0.25, 0.8)
        wanted = np.where(closing[:, None] & hands.used, wrap[:, None], _OPEN)
        self._grip = self._grip + (wanted - self._grip) * (3 * TICK / _GRIP_TIME)
