"""Baked overlays: every frame's shapes in the holder's mesh, kept in step with the switches where that is possible."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha1
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object, Scene

from ...basics.arrays import concatenate, select
from ...basics.progress import Work, finish
from ...presentation.overlays.shapes import SHARED
from ..data import notices
from ..data.clock import SceneClock
from ..data.members import agents_in, stimuli_in
from ..data.spans import Span, played_frames
from ..data.transaction import Transaction
from ..rig import lifecycle
from ..session import takes
from ..session.session import Session
from ..session.takes import Piece
from . import holder, storage
from .artist import Artist
from .properties import look_of
from .storage import ALWAYS, Reel
from .switches import Switches
from .views import view_at

# What a bake shows, as JSON: the style, the size, each agent's identity and layers, the takes, and a digest of names.
_RECIPE = "recipe"
_RECIPE_KEYS_BY_AGENT = {"agents", "takes"}
# The cameras for which its read-outs were laid out.
_VIEWS = "views"


@dataclass(frozen=True)
class Prepared:
    reel: Reel
    recipe: dict[str, Any]
    pieces: Sequence[Sequence[Piece]]  # By agent.


def pieces_kept(agents: Sequence[Object], span: Span, changes: Transaction) -> list[list[Piece]]:
    """For each agent, the takes that a bake of the span leaves in place."""
    earlier = [[] if span.is_whole else takes.pieces_of(agent) for agent in agents]
    if not span.is_whole and any(lifecycle.is_baked(one) and not own for one, own in zip(agents, earlier, strict=True)):
        message = "The earlier bake did not hold its take, so the overlays now show only the frames baked anew"
        changes.on_success(notices.tell, f"{message}. Bake all frames to have them throughout.")
    return earlier


def prepare_bake(session: Session, span: Span, kept: list[list[Piece]], changes: Transaction) -> Work[Prepared]:
    """Store the take, which must cover the span, and draw it over those that are kept."""
    piece, keys = takes.store(session, changes), session.clock.keys_shown(range(span.first, span.last + 1))
    return draw(session.scene, [takes.laid_over(own, piece, keys) for own in kept])


def draw(scene: Scene, pieces: Sequence[Sequence[Piece]]) -> Work[Prepared]:
    """All frames that play, given the pieces of each of the scene's agents. Nothing is changed."""
    agents, look, keys = agents_in(scene), look_of(scene), _keys_of(scene, pieces)
    artist, switches, parts, frames = Artist(scene, agents, pieces), Switches.of(agents), [], []
    for done, key in enumerate(keys):
        shapes = artist.draw(key, switches.at(key), look, view_at(scene, key))
        # Unless layers are keyed the legend never changes, so the first frame's serves for all.
        lasting = shapes.pinned & (not switches.keyed)
        rows = np.flatnonzero(~lasting | (done == 0))
        parts.append(select(shapes, rows))
        frames.append(np.where(lasting[rows], ALWAYS, key))
        yield done / len(keys)
    shapes = concatenate(parts)
    # The recipe lists agents by identity, which renaming does not change.
    rank = np.append(np.argsort(np.argsort(artist.identities)), SHARED)
    reel = Reel(replace(shapes, agent=rank[shapes.agent]), np.concatenate(frames), artist.library.atlas)
    return Prepared(reel, _recipe(scene, pieces), pieces)


def commit_bake(scene: Scene, prepared: Prepared) -> None:
    obj = holder.ensure(scene)
    holder.evaluate_in_viewport(obj, True)
    storage.write(obj.data, prepared.reel)
    obj.data[_RECIPE], obj.data[_VIEWS] = json.dumps(prepared.recipe), _views(scene)


def write_bake(scene: Scene, prepared: Prepared, changes: Transaction) -> None:
    """As `commit_bake`, for agents that have just been given their keys."""
    obj = holder.own(scene)
    if obj is None:
        changes.on_failure(holder.delete, scene)
    else:
        backup = obj.data.copy()
        changes.on_failure(_put_back, scene, backup)
        changes.on_success(bpy.data.meshes.remove, backup)
    for agent, pieces in zip(agents_in(scene), prepared.pieces, strict=True):
        takes.attach(agent, pieces)
    commit_bake(scene, prepared)
    changes.on_success(takes.drop_unused)


def go_live(scene: Scene) -> None:
    takes.drop_unused()
    # A linked copy with another look has its own holder, but the same agents.
    for one in bpy.data.scenes:
        if (one == scene or agents_in(one) == agents_in(scene) != []) and (obj := holder.own(one)):
            storage.clear(obj.data)
            holder.evaluate_in_viewport(obj, look_of(one).as_rendered)


def is_baked(mesh: Mesh) -> bool:
    return mesh.get(_RECIPE) is not None


def is_outdated(scene: Scene) -> bool:
    """Whether the baked overlays show other layers or another look than is asked for, or another take than the keys."""
    obj = holder.find(scene)
    if obj is None or not is_baked(obj.data):
        return False
    return json.loads(obj.data[_RECIPE]) != _recipe(scene, [takes.pieces_of(agent) for agent in agents_in(scene)])


def refresh(scene: Scene) -> None:
    """If every agent's take is stored, draw overlays that are missing, outdated or laid out for another camera."""
    obj = holder.find(scene)
    if obj is not None and (is_outdated(scene) or obj.data.get(_VIEWS) != _views(scene)):
        redraw(scene)


def redraw(scene: Scene) -> None:
    pieces = [takes.pieces_of(agent) for agent in agents_in(scene)]
    if pieces and all(pieces):
        commit_bake(scene, finish(draw(scene, pieces)))


def erase(mesh: Mesh, agents: Sequence[Object]) -> None:
    """Take these agents out of a bake."""
    recipe, gone, reel = json.loads(mesh[_RECIPE]), _identities(agents), storage.read(mesh)
    stays = np.array([identity not in gone for identity, _ in recipe["agents"]] + [True])
    rows = np.flatnonzero(stays[reel.shapes.agent])
    shapes = select(reel.shapes, rows)
    renumbered = np.where(shapes.agent == SHARED, SHARED, np.cumsum(stays)[shapes.agent] - 1)
    storage.write(mesh, Reel(replace(shapes, agent=renumbered), reel.frame[rows], reel.atlas))
    staying = {
        name: [entry for entry in recipe[name] if entry[0] not in gone]
        for name in recipe.keys() & _RECIPE_KEYS_BY_AGENT
    }
    mesh[_RECIPE] = json.dumps(recipe | staying)


def _put_back(scene: Scene, backup: Mesh) -> None:
    obj = holder.find(scene)
    written, name = obj.data, obj.data.name
    written.user_remap(backup)
    bpy.data.meshes.remove(written)
    backup.name = name
    holder.evaluate_in_viewport(obj, is_baked(backup) or look_of(scene).as_rendered)


def _identities(agents: Sequence[Any]) -> list[int]:
    return [agent.ava.identity for agent in agents]


def _keys_of(scene: Scene, pieces: Sequence[Sequence[Piece]]) -> range:
    ends = [int(end) for own in pieces for piece in own for end in (piece.first, piece.last) if np.isfinite(end)]
    return range(min(ends), max(ends) + 1) if ends else SceneClock.of(scene).keys_shown(played_frames(scene))


def _recipe(scene: Scene, pieces: Sequence[Sequence[Piece]]) -> dict[str, Any]:
    agents, look = agents_in(scene), look_of(scene)
    identities, layers = _identities(agents), Switches.of(agents).described(_keys_of(scene, pieces))
    recipe = {"style": look.style, "size": look.size, "agents": sorted(map(list, zip(identities, layers, strict=True)))}
    stored = sorted(
        [identity, piece.footage.digest, piece.first, piece.last]
        for identity, own in zip(identities, pieces, strict=True)
        for piece in own
        if piece.footage.digest
    )
    # Labels are geometry, so a new name needs drawing.
    is_labelled = stored and any(layer.startswith("labels") for own in layers for layer in own)
    names = [obj.name for obj in (*agents, *stimuli_in(scene))]
    labels = {"names": sha1(json.dumps(names).encode()).hexdigest()} if is_labelled else {}
    if look.channel.font:
        recipe["font"] = Path(look.channel.font).name
    return recipe | labels | ({"takes": stored} if stored else {})


def _views(scene: Scene) -> str:
    """A camera that is animated has no one place, so only those that stand still count."""
    cuts: Any = [(one.frame, one.camera) for one in scene.timeline_markers if one.camera] or [(0, scene.camera)]
    still = [(key, view_at(scene, key)) for key, camera in cuts if camera and not _may_move(camera)]
    return repr(sorted((key, view.digest) for key, view in still if view))


def _may_move(obj: Any) -> bool:
    is_keyed = obj.animation_data or getattr(obj.data, "animation_data", None)
    return bool(is_keyed or obj.constraints or (obj.parent and _may_move(obj.parent)))
