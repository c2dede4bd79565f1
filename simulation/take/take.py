"""A take: the append-only recording of a simulation. Viewport, render and bake all read it, by looking up."""

from copy import copy
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats, Ints, shared
from ...basics.clock import DECISION, TICK, TICKS_PER_DECISION, TICKS_PER_SECOND
from ...motion.body.skeleton import JOINTS, LEG_JOINTS, Joint, Pose
from ...motion.clips.layers import Layers, layers_between
from ..additive_pose import AdditivePose, pose_between
from ..scene.samples import SceneSamples
from ..scene_setup import SceneSetup
from ..simulation import Simulation
from .checkpoints import Checkpoint, spacing_at
from .events import Event, EventLog
from .records import Record, between, record
from .root_motion import RootMotion, Roots, shifted
from .seen_floor import SeenFloor

_EXACT = 1e-6
FIRST_READ = DECISION  # The samples must reach this time before a take is begun, since keys may start under way.
# Joints that no behaviour drives are not kept: the arms turn with the chest, and the legs with the hips.
_CARRIERS = np.where(np.arange(JOINTS) < LEG_JOINTS.start, Joint.CHEST, Joint.HIPS)


class _Tick(NamedTuple):
    added: AdditivePose  # To the driven joints, in single precision.
    layers: Layers
    roots: Floats | None  # (R, 4) See `RootMotion`.
    gaze: Floats  # (A, 3)
    stimuli: Floats  # (S, 3)
    sight: Ints  # (A, S)
    bounces: tuple[tuple[int, float], ...]  # What a prop met that is no body, and how fast.


class Take:
    """Times are seconds from the first frame. The samples must reach `frames_needed(time)` before `extend(time)`."""

    def __init__(self, setup: SceneSetup, samples: SceneSamples) -> None:
        self.setup, self.samples = setup, samples
        self.simulation = Simulation(setup, samples)
        self.activities = self.simulation.acting.cast.activities
        driven = self.simulation.acting.driven
        self._driven, self._carrier = slice(0, driven), np.where(np.arange(JOINTS) < driven, range(JOINTS), _CARRIERS)
        self._ticks: list[_Tick] = []
        self.records: list[Record] = []
        self._log = EventLog(setup.shape)
        roots = self.simulation.sample.roots
        self._roots = RootMotion(setup.body, roots.rows) if roots else None
        self._checkpoints: list[Checkpoint] = []
        self.is_cut_short = False  # A tick failed, and the simulation cannot go on from the middle of it.
        self._keep()

    def resumed(self, setup: SceneSetup, samples: SceneSamples, alike: int) -> "Take":
        """The take of another set-up and samples, of which the first `alike` are as ours, begun as late as can be."""
        return self._branch(setup, samples, alike, setup.first_change(self.setup))

    def rewound(self, before: float, setup: SceneSetup | None = None) -> "Take":
        """A copy that has not yet come to that time, and goes on by `setup` if one is given."""
        change = np.inf if setup is None else setup.first_change(self.setup)
        return self._branch(setup or self.setup, self.samples, len(self.samples), min(before, change))

    def _branch(self, setup: SceneSetup, samples: SceneSamples, alike: int, change: float) -> "Take":
        for point in reversed(self._checkpoints + [self._present()] * (not self.is_cut_short)):
            tick = point.simulation.tick
            if (tick + 1) * TICK < change and self._frames_read_by(tick) <= alike:
                take, point = copy(self), point.copy(setup, samples)
                take.setup, take.samples, take.is_cut_short = setup, samples, False
                take.simulation, take._log, take._roots = point.simulation, point.log, point.roots
                take._ticks, take.records = self._ticks[: tick + 1], self.records[: point.records]
                take._checkpoints = [one for one in self._checkpoints if one.simulation.tick <= tick]
                return take
        return Take(setup, samples)

    @property
    def events(self) -> list[Event]:
        """All so far, which may run past the frame on show."""
        return self._log.events

    @property
    def fps(self) -> float:
        return self.samples.fps

    @property
    def bounces(self) -> list[tuple[float, int, float]]:
        """The time, the kind of surface and the speed of each."""
        return [(number * TICK, *bounce) for number, tick in enumerate(self._ticks) for bounce in tick.bounces]

    @property
    def seen_floor(self) -> SeenFloor:
        """All so far, which may run past the frame on show."""
        return SeenFloor.of(self.simulation)

    def tracks(self) -> tuple[Floats, Ints]:
        """At every tick: where the stimuli are (ticks, S, 3), and the verdicts of sight (ticks, A, S)."""
        return np.stack([tick.stimuli for tick in self._ticks]), np.stack([tick.sight for tick in self._ticks])

    def frames_needed(self, time: float) -> int:
        return self._frames_read_by(self._last_tick(time))

    def covers(self, time: float) -> bool:
        return self.simulation.tick >= self._last_tick(time)

    def extend(self, time: float) -> None:
        for _ in range(self.simulation.tick, self._last_tick(time)):
            self.step()

    def step(self) -> None:
        self.is_cut_short = True
        self.simulation.step()
        self._keep()
        self._keep_checkpoint()
        self.is_cut_short = False

    def pose_at(self, time: float) -> Pose:
        first, second, share = self._around(time)
        if share and self.samples(time).plays and (first.layers or second.layers):
            tick = split(time * TICKS_PER_SECOND)[0]
            return pose_between(self.pose_at(tick * TICK), self.pose_at((tick + 1) * TICK), share)
        return first.added.laid_on(self.samples(time).base, second.added, share, self._carrier)

    def layers_at(self, time: float) -> Layers:
        first, second, share = self._around(time)
        return layers_between(first.layers, second.layers, share)

    def roots_at(self, time: float) -> Roots | None:
        """None if no agent has a root that we drive."""
        (first, second, share), own = self._around(time), self.samples(time).roots
        if own is None or first.roots is None or second.roots is None:
            return None
        return shifted(own, first.roots.astype(float) + (second.roots - first.roots) * share)

    def gaze_at(self, time: float) -> Floats:
        """(A, 3) The point on which each agent's eyes converge."""
        first, second, share = self._around(time)
        return first.gaze + (second.gaze - first.gaze) * share

    def stimuli_at(self, time: float) -> Floats:
        """(S, 3) Where each stimulus truly is."""
        first, second, share = self._around(time)
        return first.stimuli + (second.stimuli - first.stimuli) * share

    def record_at(self, time: float) -> Record:
        index, share = split(time * self.samples.fps)
        return between(self.records[index], self.records[index + 1], share) if share else self.records[index]

    def _keep_checkpoint(self) -> None:
        spacing = spacing_at(self.simulation.tick, *self.setup.shape)
        if self.simulation.tick % spacing == 0 and not self.setup.runs_scripts:
            self._checkpoints = [one for one in self._checkpoints if one.simulation.tick % spacing == 0]
            self._checkpoints.append(self._present().kept(self._checkpoints[-1] if self._checkpoints else None))

    def _present(self) -> Checkpoint:
        return Checkpoint(self.simulation, self._log, self._roots, len(self.records))

    def _frames_read_by(self, tick: int) -> int:
        """A body is solved ahead, on its own animation as it will be then, though never past the next decision."""
        return self.samples.frames_needed(max(-(-tick // TICKS_PER_DECISION) * DECISION, FIRST_READ))

    def _last_tick(self, time: float) -> int:
        """The tick that completes the first frame at or after `time`."""
        frame = self.samples.frames_needed(time) - 1
        return int(np.ceil(frame / self.samples.fps * TICKS_PER_SECOND - _EXACT))

    def _around(self, time: float) -> tuple[_Tick, _Tick, float]:
        index, share = split(time * TICKS_PER_SECOND)
        return self._ticks[index], self._ticks[index + bool(share)], share

    def _keep(self) -> None:
        simulation = self.simulation
        layers, last = simulation.acting.layers, self._ticks[-1] if self._ticks else None
        shifts = bool(layers) and self._driven.stop == JOINTS
        added = AdditivePose.of(simulation.pose, simulation.sample.base, self._driven, shifts).packed(
            last.added if last else None
        )
        world, gaze = simulation.world, simulation.gaze.point.astype(np.float32)
        bounces = world.props.trails.bounces if world.props and world.props.trails else ()
        roots, sample = None, simulation.sample
        if self._roots and sample.roots:
            roots = self._roots.step(simulation.tick, simulation.pose, sample, sample.roots).astype(np.float32)
        stimuli, sight = world.position[0].copy(), simulation.senses.vision.verdict
        if last:
            stimuli, sight = shared(stimuli, last.stimuli), shared(sight, last.sight)
        self._ticks.append(_Tick(added, layers, roots, gaze, stimuli, sight, bounces))
        logged = len(self._log.events)
        self._log.note(simulation)
        events = ((event.kind, event.agent, event.stimulus) for event in self._log.events[logged:])
        simulation.director.react(simulation.time, events)
        # Each frame is recorded at the last tick that is not after it.
        while (time := len(self.records) / self.samples.fps) * TICKS_PER_SECOND < simulation.tick + 1 - _EXACT:
            self.records.append(record(simulation, time, self.records[-1] if self.records else None))


def split(count: float) -> tuple[int, float]:
    """Into a whole number and a share of the next."""
    index = int(count + _EXACT)
    return index, count - index if count - index > _EXACT else 0.0
