"""The truth: where every stimulus is, what sounds, and what touches whom."""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, concatenate, select
from ..basics.clock import TICK
from ..motion.body.skeleton import Joint, Pose
from ..motion.requests.knowledge import Intent
from ..perception.senses.truth import Touches
from .game import Game
from .physics.bodies import Bodies
from .physics.contact import find_touches
from .physics.holding import in_hands
from .physics.props import Props
from .scene.riders import ridden
from .scene.source import SceneSample
from .scene_setup import SceneSetup


class World:
    def __init__(self, setup: SceneSetup, first: SceneSample) -> None:
        self._setup = setup
        agents, stimuli = setup.shape
        self._shape = (agents if setup.apart else 1, stimuli)
        self._own_faces = np.column_stack([setup.stimuli.owner, np.full(stimuli, Joint.HEAD)])
        self._rides: Ints | None = None
        self.apart: Bools = np.ones(setup.shape, bool)  # (A, S) It is no part of that agent, nor fixed to it.
        self.position: Floats = first.position  # (W, S, 3)
        self.axes: Floats = first.axes  # (W, S, 3, 3)
        self.visible: Bools = first.visible  # (W, S)
        self.loudness: Floats = first.loudness  # (W, S) During the last tick.
        self.touches: Touches | None = None  # During the last tick.
        self.props: Props | None = None  # The stimuli that the simulation may move.
        self.game: Game | None = None
        movable = np.broadcast_to(setup.stimuli.take_over, stimuli).copy()
        balls = np.zeros(0, int) if setup.pitch is None else setup.pitch.balls
        movable[balls] = True
        if movable.any():
            rounded = np.broadcast_to(setup.stimuli.rounded, stimuli)
            self.props = Props(np.flatnonzero(movable), rounded, self._shape[0], first, not setup.apart, balls)
            self.game = None if setup.pitch is None else setup.pitch.start(self.props)
            self._show_props(0, self.props, first)

    def step(self, tick: int, sample: SceneSample, before: Pose, after: Pose, intent: Intent) -> None:
        """Advance to `tick`, while the bodies move from `before` to `after`. Arrays are replaced, never changed."""
        setup, props, game, start = self._setup, self.props, self.game, self.position
        self.position, self.axes = self._scripted(sample, after), sample.axes
        self.visible, self.loudness = sample.visible, sample.loudness
        if props is None:
            self.touches = find_touches(tick, setup.body, before, after, start, self.position, sample.axes, self.apart)
            return
        bodies = Bodies(setup.body, before, after, intent, setup.apart, game.lets_by if game else None)
        end, solid = props.placed(self.position), props.without_loose(self.apart)
        touches = find_touches(tick, setup.body, before, after, start, end, sample.axes, solid)
        if touches is not None and tick:
            props.take_over(tick, touches, start, sample, bodies)
            touches = select(touches, props.without_loose(self.apart)[touches.agent, touches.stimulus])
        by_props = props.step(tick, start, self.position, sample, bodies, game.sweep if game else None)
        props.pick_up(tick, start, sample, bodies)
        props.kick(tick, sample, bodies)
        if game:
            props.follow_script(start, self.position)
            game.step(tick, props, by_props)
        self.touches = self._first_of_each_pair(by_props if touches is None else [touches, *by_props])
        self._show_props(tick, props, sample)

    def in_hands(self) -> Ints:
        """(A, 2) The stimulus in each hand, or -1."""
        agents = self._setup.shape[0]
        if self.props is None:
            return np.full((agents, 2), -1)
        rows = in_hands(self.props.state, agents)
        return np.where(rows < 0, -1, self.props.state.stimulus[rows])

    def _scripted(self, sample: SceneSample, pose: Pose) -> Floats:
        """What rides on an agent goes with it, and is no longer apart from it."""
        rides = self._own_faces if sample.rides is None else sample.rides
        if rides is not self._rides:
            self._rides, self.apart = rides, rides[:, 0] != np.arange(self._setup.shape[0])[:, None]
        return ridden(sample.position, rides, sample.base, pose)

    def _first_of_each_pair(self, found: list[Touches]) -> Touches | None:
        found = [touches for touches in found if len(touches.agent)]
        if len(found) < 2:
            return found[0] if found else None
        every = concatenate(found)
        return select(every, np.unique(every.agent * self._shape[1] + every.stimulus, return_index=True)[1])

    def _show_props(self, tick: int, props: Props, sample: SceneSample) -> None:
        self.position = props.placed(self.position)
        self.axes, self.visible, self.loudness = props.shown(tick * TICK, sample)
