"""Export Clips: a goalkeeper's moves on a copy of a character, with their markers and a contact sheet beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ....basics.arrays import select
from ....basics.errors import AvaError
from ....basics.progress import Work, portion
from ....behaviours.traits import traits_of
from ....files.output import check_output, held_back, whole_file, writing
from ....football.clips import Clip, clip_of
from ....football.drills import MOVES, check_moves, find_drills
from ....football.trials.run import keeper_profile
from ....motion.body.skeleton import Body
from ....simulation.scene_setup import Profile
from ...data import notices
from ...data.members import is_agent, traits_of_agent
from ...data.profiles import read_profile
from ...data.units import frames_per_second
from . import formats
from .game_rig import GameRig
from .manifest import check_ours, manifest_of
from .sheet import contact_sheet
from .stand_in import StandIn
from .workshop import workshop_like

MOST_VARIATIONS = 5
# The share of the work that is done after each stage.
_PROGRESS_FOUND = 0.4
_PROGRESS_KEYED = 0.6
_PROGRESS_DRAWN = 0.75


@dataclass(frozen=True)
class PackOptions:
    moves: Sequence[str] | None = None  # None is all.
    variations: int = 1
    in_place: bool = False

    def checked_moves(self) -> list[str]:
        """Raises AvaError for any bad option."""
        count = self.variations
        if not isinstance(count, int) or isinstance(count, bool) or not 1 <= count <= MOST_VARIATIONS:
            raise AvaError(f"There cannot be {count!r} variations. Give a whole number from 1 to {MOST_VARIATIONS}.")
        named = self.moves.split(",") if isinstance(self.moves, str) else MOVES if self.moves is None else self.moves
        moves = list(dict.fromkeys(filter(None, (str(name).strip() for name in named))))
        if not moves:
            raise AvaError(f"No move was chosen. Use any of: {', '.join(MOVES)}.")
        check_moves(moves)
        return moves


def check_paths(path: Path, source: Path) -> tuple[Path, Path]:
    """Refuse what cannot be written. Returns the paths of the markers and of the sheet."""
    formats.format_of(path)
    markers, sheet = path.with_suffix(".json"), path.with_name(f"{path.stem}_sheet.png")
    for one in (path, markers, sheet):
        check_output(one)
    if path.exists() and source.is_file() and path.samefile(source):
        raise AvaError(f"'{path}' holds the character itself, and the clips would replace it. Choose another name.")
    with writing(markers):
        check_ours(markers)
    return markers, sheet


def export_clips(scene: Scene, keeper: Any, path: Path, options: PackOptions) -> Work[str]:
    """The open file is left as it was, and a failure or cancellation writes nothing."""
    moves, path = options.checked_moves(), path.absolute()
    markers, sheet = check_paths(path, Path(bpy.data.filepath))
    if keeper.type != "ARMATURE":
        raise AvaError(f"'{keeper.name}' is not an armature, so it cannot keep goal. Choose the character's armature.")
    if editing := next((obj for obj in scene.objects if obj.mode == "EDIT"), None):
        raise AvaError(f"'{editing.name}' is in Edit Mode. Switch to Object or Pose Mode.")
    is_keeper, fps = is_agent(keeper) and traits_of_agent(keeper).keeps_goal, frames_per_second(scene)
    profile = read_profile(keeper) if is_keeper else keeper_profile("human")
    with workshop_like(scene) as shop:
        stand_in = StandIn(shop, scene, keeper, traits_of("keep", ""))
        finding = _clips(stand_in.body, profile, moves, options.variations, fps)
        clips = yield from portion(finding, 0, _PROGRESS_FOUND)
        rig = GameRig(shop, stand_in, keeper.name)
        yield from portion(rig.key(clips, options.in_place), _PROGRESS_FOUND, _PROGRESS_KEYED)
        drawing = contact_sheet(shop, rig, clips, float(stand_in.body.stature[0]), options.in_place)
        picture = yield from portion(drawing, _PROGRESS_KEYED, _PROGRESS_DRAWN)
        with (
            held_back(markers, manifest_of(clips, rig.root, fps, options.in_place)),
            held_back(sheet, picture),
            whole_file(path, formats.format_of(path).is_whole) as draft,
        ):
            formats.write(shop, rig, draft, path)
    return f"Wrote {len(clips)} clip{'s' * (len(clips) > 1)} to {path}, with {markers.name} and {sheet.name}"


def _clips(body: Body, profile: Profile, moves: list[str], variations: int, fps: float) -> Work[list[Clip]]:
    """Every pack has the same set pose, whichever moves it holds."""
    drills = yield from find_drills(body, profile, list(dict.fromkeys([*moves, "set"])), variations)
    set_pose = select(next(drill for drill in drills if drill.move == "set").poses, slice(1))
    clips = []
    for drill in (one for one in drills if one.move in moves):
        clips.append(clip_of(drill, body, set_pose, fps))
        yield 1.0
    found = [clip.move for clip in clips]
    if short := [move for move in moves if found.count(move) < variations]:
        notices.tell(f"Fewer than {variations} variations were found of: {', '.join(short)}.")
    return clips
