"""The episodes of a scene, from the takes that move its agents."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.geometry import length, unit
from ...basics.progress import Work
from ...presentation.explainer.attempts import find_attempts
from ...presentation.explainer.episodes import Episode, jumps_in
from ...presentation.explainer.notices import find_notices
from ...presentation.explainer.plan import choose
from ...presentation.explainer.sightings import find_sightings
from ...presentation.replay.footage import Footage
from ...presentation.replay.stored import StoredTake
from ...simulation.take.take import Take
from ..capture.timeline import go_to_key
from ..data.clock import SceneClock
from ..data.games import game
from ..data.marks import is_overlay
from ..data.members import agents_in, is_agent, is_marked_see_through, is_stimulus
from ..overlays.artist import Artist
from ..overlays.update import pieces_on_show

# Of the agent's size. What is nearer to its eye is its own.
_OWN_HEAD_SHARE = 0.3
# A ray starts again just beyond each thing that does not count.
_MOST_IGNORED_HITS = 32
_RAY_RESTART_METRES = 0.01
# A character soon moves out of a camera's way, and a wall does not.
_SCENERY_WEIGHT = 2
_DECIMALS = 4


@dataclass(frozen=True)
class Story:
    scene: Any
    keys: range  # Those that may be shown.
    footage: dict[StoredTake, Footage]
    episodes: list[Episode]

    def key_at(self, episode: Episode, time: float) -> float:
        return self.footage[episode.take].key_at(time)

    @property
    def captions(self) -> list[str]:
        """With all else that must stay true of them."""
        billings = [one.billing for one in self.episodes if one.billing]
        said = [moment.caption for episode in self.episodes for moment in episode.moments]
        return said + [f"{one.subject} {one.occasion} {one.notice}" for one in billings]

    @property
    def figures(self) -> list[list[float]]:
        """When and where each moment is. A take can change, and leave the words as they were."""
        rows = []
        for episode in self.episodes:
            for time in (moment.time for moment in episode.moments):
                record, agent = episode.take.record_at(time), episode.agent
                places = episode.truth_at(time), record.eye[agent], record.belief[agent, episode.stimulus]
                rows.append(np.hstack([self.key_at(episode, time), episode.take.fps, *places]))
        return np.nan_to_num(rows).round(_DECIMALS).tolist()

    def cuts_in(self, episode: Episode) -> list[int]:
        """The frames of its take on which the scene cuts to another camera, or something is put elsewhere."""
        first_key = self.footage[episode.take].first_key
        marked = [marker.frame - first_key for marker in self.scene.timeline_markers if marker.camera]
        return sorted({*marked, *jumps_in(episode.take)})

    def frames_of(self, episode: Episode) -> range:
        """Those of its take that may be shown."""
        first_key, last = self.footage[episode.take].first_key, int(episode.take.duration * episode.take.fps + 1e-6)
        return range(max(self.keys.start - first_key, 0), min(self.keys.stop - first_key, last + 1))

    def blocker(self, take: StoredTake, agent: int, stimulus: int, time: float) -> str | None:
        """The name of what hides a stimulus from an agent. A skin goes by the name of its character."""
        record, truth = take.record_at(time), take.stimuli_at(time)[stimulus]
        eye = record.eye[agent] + unit(truth - record.eye[agent]) * _OWN_HEAD_SHARE * take.facts.size[agent]
        self._go_to(take, time)
        found = self._first_between(take, eye, truth, 2 * record.radius[stimulus], past_glass=True)
        return found and _wearer(found).name

    def obstructions(self, episode: Episode, time: float, starts: Floats, targets: Floats, radii: Floats) -> int:
        self._go_to(episode.take, time)
        rays = zip(starts, targets, radii.tolist(), strict=True)
        found = filter(None, (self._first_between(episode.take, *ray, past_glass=False) for ray in rays))
        return sum(1 if _wearer(obj).type == "ARMATURE" else _SCENERY_WEIGHT for obj in found)

    def _go_to(self, take: StoredTake, time: float) -> None:
        key = self.footage[take].key_at(time)
        if abs(self.scene.frame_current_final - key) > 1e-3:
            go_to_key(self.scene, key)

    def _first_between(self, take: StoredTake, start: Floats, end: Floats, short_by: float, past_glass: bool) -> Any:
        metres, way, depsgraph = self.footage[take].unit, unit(end - start), self.scene.view_layers[0].depsgraph
        for _ in range(_MOST_IGNORED_HITS):
            if (reach := float(length(end - start) - short_by)) <= 0:
                break
            is_hit, place, _, _, obj, _ = self.scene.ray_cast(
                depsgraph, (start / metres).tolist(), way.tolist(), distance=reach / metres
            )
            if not is_hit:
                break
            obj = obj.original
            if not (obj.hide_render or is_overlay(obj) or (past_glass and is_marked_see_through(obj))):
                return obj
            start = np.array(place) * metres + way * _RAY_RESTART_METRES
        return None


def _wearer(obj: Any) -> Any:
    """The character whose skin this is, or else the object itself."""
    while not (is_agent(obj) or is_stimulus(obj)) and obj.parent and obj.parent.type == "ARMATURE":
        obj = obj.parent
    return obj


def story_of(scene: Scene, first: int, last: int) -> Work[Story]:
    """Of those frames of the timeline. It changes the scene's frame."""
    agents = agents_in(scene)
    if not agents:
        raise AvaError("The scene has no agent, so there is nothing to explain. Make an agent first.")
    artist = Artist(scene, agents, (yield from pieces_on_show(scene, last)))
    footages = {}
    for footage, facts in artist.facts.items():
        take: Any = footage.take
        stored = StoredTake.of(take, game().report_of) if isinstance(take, Take) else take
        footages[replace(stored, facts=facts)] = footage
    story = Story(scene, SceneClock.of(scene).keys_shown(range(first, last + 1)), footages, [])

    def is_shown(episode: Episode) -> bool:
        identity = int(episode.take.facts.identity[episode.agent])
        return identity in artist.identities and all(
            story.keys[0] <= key <= story.keys[-1]
            and artist.footage_at(artist.identities.index(identity), key) is footages[episode.take]
            for key in (story.key_at(episode, moment.time) for moment in episode.moments)
        )

    found = []
    for take in footages:
        found += find_attempts(take, game().plays_in(take), story.blocker)
        found += find_sightings(take, story.blocker) + find_notices(take)
    return replace(story, episodes=choose(list(filter(is_shown, found)), story.key_at))
