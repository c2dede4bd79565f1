"""Chooses the episodes to tell, and lays their clips end to end. Pictures are counted from 0."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum

from ...basics.errors import AvaError
from ..overlays.shapes import Shapes
from .episodes import Episode, Kind, Moment, frame_from_on
from .marks import Mark, marks_after

MOST_CHAPTERS = 3
# By how much a replay slows down, unless the user says.
_ATTEMPT_SLOWING = 3
_NOTICE_SLOWING = 2
EYES_SLOWING = 2
# These six are in the take's time.
_LEAD_IN_SECONDS = 1.0
_LEAD_OUT_SECONDS = 0.4
_AFTERMATH_SECONDS = 1.5
_CLOSE_UP_LEAD_SECONDS = 0.1
_REPLAY_LEAD_SECONDS = 0.1
_EYES_VIEW_SECONDS = 0.4
# In the replay's time. A longer wait between moments is cut short.
_LONGEST_WAIT_SECONDS = 2.0
_FREEZE_BASE_SECONDS = 0.9
_FREEZE_SECONDS_PER_WORD = 0.17
_FREEZE_SECONDS_PER_NAME = 0.7
_EYES_FREEZE_SECONDS = 3.0
_EYES_SETTLING_SECONDS = 0.2
_EYES_FLIGHT_SHARE = 0.6
_EYES_TURNING_SECONDS = 0.7  # To a thing that it has only now noticed.
_OF_THE_WORLD = (Kind.UNSEEN, Kind.OUT_OF_VIEW, Kind.DEFLECTED, Kind.MISSES, Kind.VERDICT)
# Moments of one group are seen through one camera.
_SHOT_OF = {Kind.STARTS: 0, Kind.UNSEEN: 0, Kind.SEES: 0, Kind.MEETS: 1, Kind.MISSES: 1, Kind.VERDICT: 1}


class Stage(Enum):
    ACTION = "Action"
    REPLAY = "Replay"
    EYES = "Eyes"


@dataclass(frozen=True)
class Clip:
    stage: Stage
    start: int
    length: int
    slowing: int  # Steps to a frame of the take.
    step: int  # The first that it shows.
    is_frozen: bool = False
    reached: int = 0  # How many of the episode's moments have come.
    names: tuple[Mark, ...] = ()

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def steps(self) -> range:
        return range(self.step, self.step + (1 if self.is_frozen else self.length))


@dataclass(frozen=True)
class Cut:
    frame: int  # Of the take.
    moments: list[int]


@dataclass(frozen=True)
class Chapter:
    episode: Episode
    clips: list[Clip] = field(default_factory=list)
    cuts: list[Cut] = field(default_factory=list)  # Of the replay.

    def on(self, stage: Stage) -> list[Clip]:
        return [clip for clip in self.clips if clip.stage == stage]

    def time_of(self, clip: Clip, picture: int = 0) -> float:
        """The take's time in that picture of the clip."""
        return (clip.step + picture * (not clip.is_frozen)) / clip.slowing / self.episode.take.fps


Drawn = Callable[[Episode, float, Sequence[Mark]], Shapes]


def choose(episodes: Sequence[Episode], key_at: Callable[[Episode, float], float]) -> list[Episode]:
    """The most telling, of one sort, that do not overlap. Each counts for less once one like it has been chosen."""
    answered = [one for one in episodes if one.moments[-1].kind == Kind.RESPONDS]
    left, chosen = [one for one in episodes if one.is_attempt] or answered or list(episodes), list[Episode]()
    if not left:
        raise AvaError(
            "Nothing happens in these frames: no agent attends to anything that moves, sounds or touches it. "
            "Animate a stimulus where an agent can see it, give it a sound, or add a shot."
        )

    def worth(episode: Episode) -> float:
        chips = [moment.chip for moment in episode.moments]
        alike = sum(
            (chips == [one.chip for one in other.moments]) + (other.agent == episode.agent) / 2 for other in chosen
        )
        return episode.interest - 2 * alike

    def span(episode: Episode) -> tuple[float, float]:
        return key_at(episode, _action_of(episode)[0]), key_at(episode, _action_of(episode)[1])

    while left and len(chosen) < MOST_CHAPTERS:
        chosen.append(max(left, key=worth))
        first, last = span(chosen[-1])
        left = [one for one in left if span(one)[0] > last + 1 or span(one)[1] < first - 1]
    return sorted(chosen, key=span)


def _action_of(episode: Episode) -> tuple[float, float]:
    """From when to when it is shown at full speed."""
    if episode.billing:
        return min(episode.billing.begins, episode.start) - _LEAD_IN_SECONDS, episode.end + _AFTERMATH_SECONDS
    return episode.start - _LEAD_IN_SECONDS, episode.end + _LEAD_OUT_SECONDS


def plan(
    episodes: Sequence[Episode],
    spans: Sequence[range],
    cuts: Sequence[Sequence[int]],
    slowing: int | None,
    drawn: Drawn,
) -> list[Chapter]:
    """`spans` has, for each episode, the frames of its take that may be shown, and `cuts` its scene's cuts."""
    slowing = slowing or (_ATTEMPT_SLOWING if episodes[0].is_attempt else _NOTICE_SLOWING)
    lead, chapters, named = max(episodes, key=lambda one: one.interest), list[Chapter](), set[str]()
    for episode, frames, own_cuts in zip(episodes, spans, cuts, strict=True):
        chapter, fps = Chapter(episode), episode.take.fps
        first = max(round(_action_of(episode)[0] * fps), frames[0])
        last = min(round(_action_of(episode)[1] * fps), frames[-1])
        chapter.clips.append(
            Clip(Stage.ACTION, chapters[-1].clips[-1].end if chapters else 0, last + 1 - first, 1, first)
        )
        _add_replay(chapter, slowing, frames, named, drawn)
        if episode is lead:
            _add_eyes(chapter, frames, own_cuts)
        chapters.append(chapter)
    return chapters


def _add_replay(chapter: Chapter, slowing: int, frames: range, named: set[str], drawn: Drawn) -> None:
    episode, clips = chapter.episode, chapter.clips
    fps, group = episode.take.fps, None
    step = max(math.floor((episode.start - _REPLAY_LEAD_SECONDS) * fps), frames[0]) * slowing
    for number, moment in enumerate(episode.moments):
        frozen = max(min(_step_of(episode, moment, slowing), frames[-1] * slowing), step - bool(number))
        is_cut = (own := _shot_of(episode, moment, group)) != group
        if frozen - step > _LONGEST_WAIT_SECONDS * fps:
            step, is_cut = frozen - round(_LONGEST_WAIT_SECONDS * fps), True
        # A camera can only change on a whole frame.
        if is_cut and (frame := math.ceil(step / slowing)) * slowing <= frozen:
            step, group = frame * slowing, own
            if episode.billing and chapter.cuts and moment.kind in (Kind.MEETS, Kind.MISSES):
                # The flight stays with the camera before, so that this one can stand close.
                frame = max(frame, frozen // slowing - round(_CLOSE_UP_LEAD_SECONDS * fps))
            chapter.cuts.append(Cut(frame, []))
        chapter.cuts[-1].moments.append(number)
        if frozen > step:
            clips.append(Clip(Stage.REPLAY, clips[-1].end, frozen - step, slowing, step, reached=number))
        new = [mark for mark in marks_after(episode, number + 1) if mark.name not in named]
        names = tuple(mark for mark in new if len(drawn(episode, frozen / slowing / fps, [mark]).ink))
        named.update(mark.name for mark in names)
        seconds = (
            _FREEZE_BASE_SECONDS
            + _FREEZE_SECONDS_PER_WORD * len(moment.caption.split())
            + _FREEZE_SECONDS_PER_NAME * len(names)
        )
        clips.append(Clip(Stage.REPLAY, clips[-1].end, round(seconds * fps), slowing, frozen, True, number + 1, names))
        step = frozen + 1


def _shot_of(episode: Episode, moment: Moment, before: object) -> object:
    """Moments for which this is equal are seen through one camera."""
    if episode.billing is None:
        return _SHOT_OF.get(moment.kind, moment.kind)
    is_flight = moment.kind in (Kind.STARTS, Kind.GUESSES, Kind.UNSEEN, Kind.SEES, Kind.DEFLECTED)
    return (before or Kind.STARTS) if is_flight else _SHOT_OF.get(moment.kind, moment.kind)


def _step_of(episode: Episode, moment: Moment, slowing: int) -> int:
    """A kick is shown before the ball has left, a touch once it has come, and a thought once the take has it."""
    rate = episode.take.fps * slowing
    if moment.kind == Kind.STARTS:
        return math.floor(moment.time * rate + 1e-6)
    if moment.kind == Kind.MEETS:
        return math.ceil(moment.time * rate)
    return round((moment.time if moment.kind in _OF_THE_WORLD else frame_from_on(episode.take, moment.time)) * rate)


def _add_eyes(chapter: Chapter, frames: range, cuts: Sequence[int]) -> None:
    episode, clips = chapter.episode, chapter.clips
    fps, rate = episode.take.fps, episode.take.fps * EYES_SLOWING
    # Its lateness shows best just after it first sees what has been going on.
    end = next((one.time for one in episode.moments if one.kind == Kind.SEES), episode.moments[1].time) + (
        _EYES_TURNING_SECONDS if episode.is_sighting else _EYES_SETTLING_SECONDS
    )
    end = min(end, episode.moments[-2].time) if episode.is_attempt else end
    if episode.billing:
        # From close in, the ball would have left the true view by then.
        end = min(end, episode.start + _EYES_FLIGHT_SHARE * (episode.moments[-2].time - episode.start))
    earliest = frames[0] * EYES_SLOWING + eyes_delay(episode)
    frozen = max(min(round(end * rate), frames[-1] * EYES_SLOWING), earliest)
    # What it perceives is shown late, but must not be from before a cut that the true view has passed.
    for cut in cuts:
        if frames[0] < cut <= frozen / EYES_SLOWING:
            earliest = cut * EYES_SLOWING + eyes_delay(episode)
            frozen = max(frozen, earliest)
    first = max(frozen - round(_EYES_VIEW_SECONDS * rate), earliest)
    if frozen > first:
        clips.append(Clip(Stage.EYES, clips[-1].end, frozen - first, EYES_SLOWING, first))
    clips.append(
        Clip(Stage.EYES, clips[-1].end, round(_EYES_FREEZE_SECONDS * fps), EYES_SLOWING, frozen, is_frozen=True)
    )


def eyes_delay(episode: Episode) -> int:
    """The steps by which what the agent perceives is late."""
    return round(episode.take.facts.vision_lag[episode.agent] * episode.take.fps * EYES_SLOWING)
