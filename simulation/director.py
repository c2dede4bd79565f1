"""Gives the gaze, the attention and the bodies their part of the direction."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.clock import DECISION
from ..basics.geometry import IDENTITY, length
from ..behaviours.orders import Orders
from ..motion.actor import Actor
from ..motion.body.skeleton import EYES, Joint, Pose
from ..motion.gaze.aim import Direction
from ..motion.gaze.gaze import eye_of
from ..motion.gaze.looks import Viewer
from ..motion.requests.kinds import Priority
from ..motion.requests.problems import Problem
from ..motion.requests.requests import Play, Stop
from ..motion.requests.tasks import NO_TASK
from ..motion.requests.vicinity import NOBODY
from .direction.beats import Beat, Landing
from .direction.looks import Looks
from .direction.marks import moved_marks, target_of, waypoints_of
from .direction.reactions import ANY_STIMULUS
from .direction.tasks import task_of
from .scene.source import Marks, SceneSample
from .scene_setup import SceneSetup
from .world import World

# What has landed follows through until the next beat is so near.
_FOLLOWING_THROUGH_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 3.0  # Of a taker's next beat, for a giver who is late.
# After a give, the two stay face to face for the first, unless the next beat of either is within the second.
_PARTING_SECONDS = 1.0
_PRESSING_SECONDS = 3.5


@dataclass
class _Queue:
    """One agent's beats for the body, or its asides, each in its turn."""

    body: Actor
    done: int = 0
    has_landed: bool = False  # The next has, though it is not done.


class Director:
    def __init__(self, setup: SceneSetup, actors: Callable[[Priority], Mapping[int, Actor]]) -> None:
        """Each agent that it directs has a body to ask at each priority."""
        self._for_reactions = actors(Priority.REACTION)
        self._queues = {
            (kind, agent): _Queue(body)
            for kind, priority in (("body", Priority.BEAT), ("aside", Priority.ASIDE))
            for agent, body in actors(priority).items()
        }
        self._plays_until = dict.fromkeys(self._for_reactions, -np.inf)  # The end of a beat's action that has its legs.
        self._parts_at: dict[int, float] = {}
        self._asked: list[tuple[_Queue, Beat]] = []
        self._has_reacted = np.zeros(len(setup.reactions), bool)
        self._responses: list[tuple[int, str, int]] = []  # Set off since the last decision.
        # A resumed simulation has another set-up in this place, whose beats so far are the same.
        self._setup = setup
        self._has_eyes: Bools = np.asarray(setup.body.present[:, EYES].any(axis=1))
        self._looks: dict[int, Looks] = {}
        self._shift: Floats = np.zeros((setup.shape[1], 3))
        self._turn: Floats = np.tile(IDENTITY, (setup.shape[1], 1, 1))
        self._inverted: tuple[Floats, Floats] | None = None  # A sample's axes, and their inverse.
        self._marks: Marks | None = None
        self.landings: list[Landing] = []

    def note_moves(self, sample: SceneSample, world: World) -> None:
        """After the world has answered: how far each stimulus is from where it is animated."""
        if sample.marks is not None:
            self._shift = world.position[0] - sample.position[0]
            if world.axes is not sample.axes:
                self._turn = world.axes[0] @ self._inverse_of(sample.axes)

    def _inverse_of(self, axes: Floats) -> Floats:
        """Samples share their axes for as long as those do not change."""
        if self._inverted is None or self._inverted[0] is not axes:
            self._inverted = axes, np.linalg.pinv(axes[0])
        return self._inverted[1]

    def find_marks(self, sample: SceneSample, pose: Pose) -> None:
        """First in each thought."""
        self._marks = sample.marks and moved_marks(sample.marks, sample.base, pose, self._shift, self._turn)

    def without_ignored(self, now: float, priority: Floats) -> Floats:
        for agent, beats in self._setup.beats_of("ignore").items():
            for beat in beats:
                if beat.time <= now <= beat.until and (target := target_of(beat, self._marks)) and target.stimulus >= 0:
                    priority = priority.copy()
                    priority[agent, target.stimulus] = 0.0
        return priority

    def gaze(self, now: float, sample: SceneSample, pose: Pose) -> Direction:
        """Look At, and over that, the look beats."""
        directed, marks, looks = sample.directed, self._marks, self._setup.beats_of("look")
        if marks is not None and sample.looked_at is not None:
            row, is_set = sample.looked_at, sample.looked_at >= 0
            point = np.where(marks.face[row, None] > 0, marks.position[row], marks.origin[row])
            directed = Direction(point * is_set[:, None], directed.weight, marks.face[row] * is_set)
        if not looks:
            return directed
        eye, agents = eye_of(pose), len(pose.position)
        point, weight, face = directed.point.copy(), directed.weight.copy(), np.zeros(agents) + directed.face
        step, lead = np.zeros(agents, int), np.zeros((agents, 3))
        for agent, beats in looks.items():
            has_eyes, head = bool(self._has_eyes[agent]), pose.rotation[agent, Joint.HEAD, :, 1]
            line = eye.rotation[agent, :, 1] if has_eyes else head
            viewer = Viewer(eye.position[agent], line, head, pose.rotation[agent, Joint.HIPS])
            if look := self._looks.setdefault(agent, Looks(has_eyes)).direct(now, beats, marks, viewer, self.landings):
                point[agent], weight[agent], face[agent] = look.point, 1.0, look.face
                step[agent], lead[agent] = look.step, look.lead
        return replace(directed, point=point, weight=weight, face=face, step=step, lead=lead)

    def ask_for_beats(self, now: float, world: World) -> None:
        """At each decision: send each body its next beat, aimed at where things truly are."""
        self._asked, speeds, awaited = [], self._setup.settings.walk.walk_speed, self._gifts_awaited(now)
        for agent, beats in self._setup.beats_of("body").items():
            if beat := _next_of(queue := self._queues["body", agent], beats, now):
                # An action plays to its end before the body sets off again, unless the next beat is due.
                if now + DECISION < min(self._plays_until[agent], beat.time) or beat.time > awaited.get(agent, np.inf):
                    continue
                if (
                    now < min(self._parts_at.get(agent, -np.inf), beat.time - _PRESSING_SECONDS)
                    and not queue.has_landed
                ):
                    continue
                body = queue.body
                load = self._foot_of_load(agent, int(body.held[0]), world) if body.has_hold[0] else None
                body.ask(body.everyone, task_of(beat, self._marks, float(speeds[agent]), load))
                self._asked.append((queue, beat))
        for agent, beats in self._setup.beats_of("aside").items():
            queue = self._queues["aside", agent]
            following = beats[queue.done + 1 : queue.done + 2]
            if queue.has_landed and following and now > following[0].time - _FOLLOWING_THROUGH_SECONDS:
                queue.body.ask(queue.body.everyone, Stop())
                queue.done, queue.has_landed = queue.done + 1, False
            if beat := _next_of(queue, beats, now):
                queue.body.ask(queue.body.everyone, task_of(beat, self._marks, float(speeds[agent]), None))
                self._asked.append((queue, beat))

    def _gifts_awaited(self, now: float) -> dict[int, float]:
        """By taker, the time of the next give, which its own later beats must not take it away from."""
        awaited: dict[int, float] = {}
        for agent, beats in self._setup.beats_of("body").items():
            for beat in beats[self._queues["body", agent].done :]:
                if beat.kind == "give" and now < beat.time + _LONGEST_WAIT_SECONDS:
                    taker = self._taker_of(beat)
                    awaited[taker] = min(beat.time, awaited.get(taker, np.inf))
        return awaited

    def _taker_of(self, beat: Beat) -> int:
        target = target_of(beat, self._marks)
        return int(self._setup.stimuli.owner[target.stimulus]) if target and target.stimulus >= 0 else NOBODY

    def give_orders(self) -> Orders | None:
        """At each decision, for those that have a route or may respond to an event."""
        if not self._setup.may_be_led.any():
            return None
        responses, self._responses = self._responses, []
        return Orders(waypoints_of(self._marks), responses)

    def note_landings(self, now: float, name_of: Callable[[int], str]) -> None:
        """Once those requests have been pursued."""
        for queue, beat in self._asked:
            body, had_landed = queue.body, queue.has_landed
            is_done, problem = body.task[0] == NO_TASK, Problem(body.problem[0])
            queue.done, queue.has_landed = queue.done + int(is_done), bool(body.has_landed[0])
            if (is_done or queue.has_landed) and not had_landed:
                self.landings.append(Landing(beat, now, problem, name_of(self.hindrance_of(beat))))
                if beat.kind == "give" and not problem:
                    self._parts_at |= dict.fromkeys((beat.agent, self._taker_of(beat)), now + _PARTING_SECONDS)
                if beat.clip and beat.clip.moves[Joint.HIPS] and not problem:
                    self._plays_until[beat.agent] = now + beat.clip.seconds_played
                self.react(now, [("cannot", beat.agent, ANY_STIMULUS)] * bool(problem))

    def hindrance_of(self, beat: Beat) -> int:
        is_for_body = beat in self._setup.beats_of("body").get(beat.agent, ())
        return int(self._queues["body", beat.agent].body.hindrance[0]) if is_for_body else NOBODY

    def react(self, now: float, events: Iterable[tuple[str, int, int]]) -> None:
        """`events` have just happened: each a kind, an agent and a stimulus."""
        for kind, agent, stimulus in events:
            for row, one in enumerate(self._setup.reactions):
                is_its_cue = (one.event, one.agent) == (kind, agent) and one.stimulus in (ANY_STIMULUS, stimulus)
                if is_its_cue and one.response and stimulus >= 0:
                    self._responses.append((agent, one.response, stimulus))
                elif is_its_cue and one.clip and not self._has_reacted[row]:
                    body, self._has_reacted[row] = self._for_reactions[agent], True
                    body.ask(body.everyone, Play(one.clip, now))

    def _foot_of_load(self, agent: int, held: int, world: World) -> Floats | None:
        """It is the origin that goes on a mark, as it would if the animator snapped it there."""
        marks = self._marks
        if held < 0 or world.props is None:
            return None
        prop, state = world.props.rows_met(np.array([agent]), np.array([held])), world.props.state
        centre, half = state.position[prop[0]], length(state.axes(prop)[0])
        origins = [] if marks is None else marks.origin[marks.stimulus == held]
        foot = next((origin for origin in origins if (np.abs(origin - centre) < half)[:2].all()), centre)
        return np.append(foot[:2], state.bottom(prop))


def _next_of(queue: _Queue, beats: Sequence[Beat], now: float) -> Beat | None:
    """Once it is time to think of it."""
    beat = beats[queue.done] if queue.done < len(beats) else None
    return beat if beat and now >= beat.time - beat.lead else None
