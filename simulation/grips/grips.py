"""Last before the world answers: puts hands exactly on their props, and closes their fingers.

A body reaches for a prop as for a ball at its middle. The rest is touch, which belongs to the world. A held prop is
rigid in the hand, so whatever must be done to the prop, such as keeping it upright, is done to the arm.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import dist, hypot

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import (
    UP,
    cross,
    length,
    unit,
)
from ...motion.body.limbs import Limbs
from ...motion.body.skeleton import HANDS, JOINTS, SIDES, UPPER_ARMS, Body, Pose
from ...motion.clips.layers import AT_REST, Layer, Layers
from ...motion.requests.knowledge import Intent
from ..physics.grasp import seat_in
from ..physics.nearby import RESTING_GAP_METRES
from ..physics.props import Props
from ..physics.state import Mode
from ..scene.prop_mesh import PropMesh
from ..scene.source import ARMS, SceneSample
from .arms import put_hand
from .choice import Approach, choose_grasp, is_dish, stands
from .closing import HandShape
from .hand import GUIDED_FROM, Hand
from .load import Load, between_palms
from .places import Place

# How steeply a forearm rises to a thing, by how many arm lengths that is under the shoulder.
_DROPS = (-0.3, 0.3, 0.6, 1.1, 2.0)
_FOREARM_RISE_RADIANS = np.radians([45, 15, -5, -28, -70])
_FOREARM_INWARD_SHARE = 0.15
_REPLANNING_RADIANS = np.radians(25)
_LAST_REPLANNING_SHARE = 0.7  # Of the reach.
_ARRIVED_SHARE = 0.02  # Of the hand's length.
_PATIENCE_SECONDS = 0.3  # After which a hand takes what it is at, though not as it meant to.
_TORN_SHARE = 0.3  # Of the hand's length: one that falls so far behind another's prop leaves it.
_PUT_DOWN_SPEED = 1.0
_WRISTS = range(JOINTS)[HANDS]

_Key = tuple[int, int]  # An agent and a side.


class Grips:
    """Only hands that have to do with a prop have any state."""

    def __init__(self, body: Body, meshes: Mapping[int, PropMesh], props: Props, first: SceneSample) -> None:
        self._body, self._props, self._state, self._arms = body, props, props.state, Limbs.arms(body)
        self._meshes = dict(meshes)  # By stimulus.
        self._centres, self._axes = first.position[0], first.axes[0]
        self._shapes: dict[_Key, HandShape] = {}
        self._hands: dict[_Key, Hand] = {}
        self._loads: dict[int, tuple[list[_Key], Load]] = {}  # By the prop's row, with the hands that hold it.
        self._shown: Pose | None = None
        self.layers: Layers = ()  # They take the character's own pose out of the fingers that grip.

    def step(
        self, tick: int, sample: SceneSample, boxes: tuple[Floats, Floats], pose: Pose, intent: Intent
    ) -> tuple[Pose, Intent]:
        """The pose to show, and the intent with no hand grasping that has yet to arrive.

        `boxes` are the centres (S, 3) and axes (S, 3, 3) that the world last gave the stimuli.
        """
        last, self._shown, self.layers = self._shown or pose, pose, ()
        if not (self._hands or max(intent.taking.tolist()) >= 0 or self._state.rows_in(Mode.HELD)):
            return pose, intent
        self._centres, self._axes = boxes
        holding, coming = self._sort_hands(last, intent)
        self._carry(tick, sample, (last, pose), intent, holding)
        wanted = {key: self._wanted(tick, key, pose, intent, key in coming) for key in self._hands}
        self._shown = shown = self._posed(pose, wanted, sample.influence[:, ARMS])
        grasping = intent.grasping.copy()
        for (agent, side), hand in list(self._hands.items()):
            hand.place = _wrist(shown, (agent, side))
            short = dist(hand.place.position.tolist(), wanted[agent, side].position.tolist()) / hand.shape.size
            if (agent, side) in coming and hand.waited < _PATIENCE_SECONDS:
                is_early = not hand.is_there or short > _ARRIVED_SHARE
                grasping[agent] &= ~(is_early & np.array([(agent, one) in coming for one in range(2)]))
            if hand.is_on and short > _TORN_SHARE and (agent, side) not in holding.get(hand.prop, ()):
                hand.leaving(_wrist(pose, (agent, side)), backs_off=False)
            if hand.is_done:
                del self._hands[agent, side]
        return shown, replace(intent, grasping=grasping)

    def _sort_hands(self, last: Pose, intent: Intent) -> tuple[dict[int, list[_Key]], list[_Key]]:
        """The hands on each held prop, and those that are coming to one."""
        state, holding, coming = self._state, dict[int, list[_Key]](), []
        for row, side in _marked(state.hands & (state.mode == Mode.HELD)[:, None]):
            key = int(state.holder[row]), side
            holding.setdefault(row, []).append(key)
            if not (hand := self._hand(key, row, last)).is_on:
                hand.take_hold(self._place(row))
        for agent, side in _marked((intent.reaching > 0) & (intent.taking >= 0)[:, None]):
            row, known = int(self._props.row[0, intent.taking[agent]]), self._hands.get((agent, side))
            if row >= 0 and not (state.is_ball[row] or (known and known.is_on)):
                self._hand((agent, side), row, last).note_reach(float(intent.reaching[agent, side]))
                coming.append((agent, side))
        for key, hand in self._hands.items():
            # A giver's hand stays on a prop that is already the taker's, for as long as it grasps.
            stays = hand.prop in holding and (
                key in holding[hand.prop] or (intent.grasping[key] and state.holder[hand.prop] != key[0])
            )
            hand.is_released = hand.is_on and not stays
        return holding, coming

    def _hand(self, key: _Key, row: int, last: Pose) -> Hand:
        if key not in self._shapes:
            self._shapes[key] = HandShape(self._body, *key)
        if key not in self._hands:
            self._hands[key] = Hand(self._shapes[key], row, _wrist(last, key))
        elif self._hands[key].prop != row or self._hands[key].is_leaving:
            self._hands[key].turn_to(row)
        return self._hands[key]

    def _carry(
        self, tick: int, sample: SceneSample, poses: tuple[Pose, Pose], intent: Intent, holding: dict[int, list[_Key]]
    ) -> None:
        """Balls, and what is caught, sit as the body holds them. `poses` are the last shown, and the body's next."""
        last, pose = poses
        state, body, before, self._loads = self._state, self._body, self._loads, {}
        for row, keys in holding.items():
            if state.is_ball[row] or state.caught[row]:
                continue
            agent, sides, (mesh, scale) = keys[0][0], state.hands[row], self._mesh(row)
            palms = between_palms(body, pose, agent, sides)
            had, load = before.get(row, ([], None))
            if load is None or had != keys:
                place = Place(state.position[row].copy(), state.rotation[row].copy())
                up = load.up if load else place.rotation[2]
                load = Load(place, up, stands(mesh, up) or is_dish(mesh, up) or self._is_laden(row), palms, not had)
                for key in keys:
                    self._hands[key].take_hold(place)
            else:
                seat = seat_in(body, last, agent, sides, 0.0)
                lift = (state.position[row] - state.push[row] - seat - state.offset[row])[2]
                load.note_push(state.push[row] + UP * max(lift, 0.0))
            self._loads[row] = keys, load
            grip = self._hands[keys[0]].grip
            by_hand = _wrist(pose, keys[0]).carrying(grip.inverted()) if grip and len(keys) == 1 else None
            reaching, steadying = (max(one[agent, sides].tolist()) for one in (intent.reaching, intent.steadying))
            wanted = load.follow(by_hand, palms, reaching, steadying)
            girth = mesh.girth(body.size[[agent]])[0] * scale
            load.step(
                tick, wanted, seat_in(body, pose, agent, sides, girth) - UP * girth, state.half[row], sample.surfaces
            )

    def _wanted(self, tick: int, key: _Key, pose: Pose, intent: Intent, is_coming: bool) -> Place:
        hand, posed = self._hands[key], _wrist(pose, key)
        prop = self._loads[hand.prop][1].place if hand.prop in self._loads else self._place(hand.prop)
        if is_coming:
            may_plan = hand.grip is None or hand.reach < _LAST_REPLANNING_SHARE
            if hand.reach > GUIDED_FROM and may_plan and hand.has_stale_plan(prop, _REPLANNING_RADIANS):
                hand.plan(
                    choose_grasp(hand.shape, *self._mesh(hand.prop), self._approach(key, pose, prop, intent)), prop
                )
            return hand.coming(posed, prop)
        if hand.is_released or not hand.is_on or hand.grip is None:
            is_gentle = length(self._state.velocity[hand.prop]) < _PUT_DOWN_SPEED
            return hand.leaving(posed, backs_off=bool(is_gentle and not self._state.is_ball[hand.prop]))
        is_pinned = hand.prop in self._loads
        self._feel(tick, hand, hand.grip if is_pinned else prop.inverted().carrying(hand.place))
        return prop.carrying(hand.grip) if is_pinned else posed

    def _feel(self, tick: int, hand: Hand, grip: Place) -> None:
        frame, size, row = grip.rotation @ hand.shape.frame, hand.shape.size, hand.prop
        centre = -grip.position @ frame / size

        def surface(points: Floats) -> tuple[Floats, Floats]:
            if self._state.is_ball[row]:
                return length(points - centre)[None] - self._state.radius[row] / size, unit(points - centre)[None]
            mesh, scale = self._mesh(row)
            distance, out = mesh.nearest((grip.position + points[None] @ frame.T * size) / scale)
            return distance * scale / size, out @ frame

        hand.feel(tick, surface, centre)

    def _approach(self, key: _Key, pose: Pose, prop: Place, intent: Intent) -> Approach:
        (agent, side), row = key, self._hands[key].prop
        way = prop.position - pose.position[agent, UPPER_ARMS][side]
        is_paired = bool(intent.reaching[agent].all())
        ahead = unit((prop.position - pose.position[agent, UPPER_ARMS].mean(axis=0) if is_paired else way) * (1 - UP))
        inward = SIDES[side] * cross(UP, ahead)
        rise = np.interp(-way[2] / self._arms.span[agent, side], _DROPS, _FOREARM_RISE_RADIANS)
        forearm = unit(ahead + _FOREARM_INWARD_SHARE * inward) * np.cos(rise) + UP * np.sin(rise)
        spheres = []
        for other, hand in self._hands.items():
            if other != key and hand.prop == row and not hand.is_leaving and hand.grip and hand.closed is not None:
                centres, radii = (one * hand.shape.size for one in hand.shape.spheres(hand.closed))
                spheres.append((hand.grip.position + centres @ (hand.grip.rotation @ hand.shape.frame).T, radii))
        others = (
            (np.concatenate([one for one, _ in spheres]), np.hstack([one for _, one in spheres])) if spheres else None
        )
        lies, turn = bool(self._state.mode[row] != Mode.HELD), prop.rotation
        return Approach(UP @ turn, forearm @ turn, inward @ turn, is_paired, lies, others)

    def _posed(self, pose: Pose, wanted: dict[_Key, Place], influence: Floats) -> Pose:
        shown = pose.copy()
        for key, place in wanted.items():
            wrist = _wrist(pose, key)
            goal = wrist.toward(place, float(influence[key[0]]))
            if goal.position.tolist() != wrist.position.tolist():
                put_hand(self._body, self._arms, shown, *key, goal)
            angles, share = self._hands[key].digits()
            share *= influence[key[0]]
            weight = np.zeros(JOINTS)
            weight[_WRISTS[key[1]]] = share
            self.layers += (Layer(key[0], None, AT_REST, weight),)
            shown.grip[key] *= 1 - share
            shown.fingers[key] += (angles - shown.fingers[key]) * share
        return shown

    def _is_laden(self, row: int) -> bool:
        """Another prop is on it, as on a tray."""
        offsets = self._centres[self._state.stimulus] - self._state.position[row]
        reach = np.abs(self._axes[self._state.stimulus]).sum(axis=-1)
        is_over = (np.abs(offsets) < reach[row])[:, :2].all(axis=1) & (offsets[:, 2] > 0)
        is_over[row] = False
        return bool((is_over & (offsets[:, 2] < reach[:, 2] + reach[row, 2] + RESTING_GAP_METRES)).any())

    def _place(self, row: int) -> Place:
        state = self._state
        if state.mode[row] != Mode.SCRIPTED:
            return Place(state.position[row].copy(), state.rotation[row].copy())
        return Place(self._centres[state.stimulus[row]], unit(self._axes[state.stimulus[row]].T).T)

    def _mesh(self, row: int) -> tuple[PropMesh, float]:
        """With how many times as large the prop now is. One that has none is its box."""
        stimulus = int(self._state.stimulus[row])
        half = [hypot(*axis) for axis in self._axes[stimulus].T.tolist()]
        mesh = self._meshes.get(stimulus) or self._meshes.setdefault(stimulus, PropMesh.box(np.array(half)))
        return mesh, max(half) / max(mesh.half.tolist())


def _wrist(pose: Pose, key: _Key) -> Place:
    joint = key[0], _WRISTS[key[1]]
    return Place(pose.position[joint].copy(), pose.rotation[joint].copy())


def _marked(marks: Bools) -> Iterator[tuple[int, int]]:
    """The row and side of each mark in (n, 2)."""
    return (divmod(at, 2) for at in marks.ravel().nonzero()[0].tolist())
