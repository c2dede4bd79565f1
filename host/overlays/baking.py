"""Baked overlays: every frame's shapes in the holder's mesh, kept in step with the switches where that is possible."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.types import Mesh, Object, Scene

from ...basics.arrays import Bools, concatenate, select
from ...basics.progress import Work, finish
from ...overlays.layers import LAYERS
from ...overlays.shapes import SHARED
from ..data.clock import SceneClock
from ..data.members import agents_in
from ..data.spans import Span
from ..data.transaction import Transaction
from . import holder, storage
from .artist import Artist, artist_of
from .properties import Look, look_of, switches_of
from .state import state_of
from .storage import ALWAYS, Reel

if TYPE_CHECKING:
    from ..session.session import Session

# What a bake shows, as JSON: the style, the size, and each agent's identity and layers.
_RECIPE = "recipe"


@dataclass(frozen=True)
class _Source:
    """What a bake was drawn from."""

    artist: Artist
    times: dict[int, float]  # By frame.


@dataclass(frozen=True)
class Prepared:
    source: _Source
    reel: Reel
    recipe: dict[str, Any]


def prepare_bake(session: "Session", frames: range) -> Work[Prepared]:
    """Draw the frames, which the take must cover. Nothing is changed."""
    keys = session.clock.keys_shown(frames)
    source = _Source(artist_of(session), {key: max(session.clock.time_of_key(key), 0) for key in keys})
    return _draw(source, switches_of(session.agents), look_of(session.scene))


def commit_bake(scene: Scene, prepared: Prepared) -> None:
    obj = holder.ensure(scene)
    mesh = obj.data
    holder.evaluate_in_viewport(obj, True)
    storage.write(mesh, prepared.reel)
    mesh[_RECIPE] = json.dumps(prepared.recipe)
    state_of(scene).baked_from = mesh[storage.DIGEST], prepared.source


def write_bake(scene: Scene, prepared: Prepared, span: Span, changes: Transaction) -> None:
    """As `commit_bake`, but outside the span an earlier bake of the same agents and layers stays."""
    obj = holder.find(scene)
    if obj is None:
        changes.on_failure(holder.delete, scene)
    else:
        backup = obj.data.copy()
        changes.on_failure(_put_back, scene, backup, state_of(scene).baked_from)
        changes.on_success(bpy.data.meshes.remove, backup)
        if not span.is_whole and json.loads(obj.data.get(_RECIPE, "null")) == prepared.recipe:
            keys = SceneClock.of(scene).keys_shown(range(span.first, span.last + 1))
            reel = storage.spliced(storage.read(obj.data), prepared.reel, keys[0], keys[-1])
            prepared = replace(prepared, reel=reel)
            # No one take could redraw it.
            changes.on_success(setattr, state_of(scene), "baked_from", None)
    commit_bake(scene, prepared)


def go_live(scene: Scene) -> None:
    state_of(scene).baked_from = None
    if obj := holder.find(scene):
        storage.clear(obj.data)
        holder.evaluate_in_viewport(obj, look_of(scene).as_rendered)


def is_baked(mesh: Mesh) -> bool:
    return mesh.get(_RECIPE) is not None


def is_outdated(scene: Scene) -> bool:
    """Whether the baked overlays show other layers, or another look, than the switches ask for."""
    obj = holder.find(scene)
    if obj is None or not is_baked(obj.data):
        return False
    agents = agents_in(scene)
    return json.loads(obj.data[_RECIPE]) != _recipe(_identities(agents), switches_of(agents), look_of(scene))


def refresh(scene: Scene) -> None:
    """Redraw outdated overlays from the take that was baked, if Blender has been open since."""
    baked_from = state_of(scene).baked_from
    if baked_from is None or not is_outdated(scene):
        return
    (digest, source), present = baked_from, agents_in(scene)
    agents = dict(zip(_identities(present), present, strict=True))
    if holder.find(scene).data[storage.DIGEST] == digest and sorted(agents) == sorted(source.artist.identities):
        switches = switches_of([agents[identity] for identity in source.artist.identities])
        commit_bake(scene, finish(_draw(source, switches, look_of(scene))))


def erase(mesh: Mesh, agents: Sequence[Object]) -> None:
    """Take these agents out of a bake."""
    recipe, gone, reel = json.loads(mesh[_RECIPE]), _identities(agents), storage.read(mesh)
    stays = np.array([identity not in gone for identity, _ in recipe["agents"]] + [True])
    rows = np.flatnonzero(stays[reel.shapes.agent])
    shapes = select(reel.shapes, rows)
    renumbered = np.where(shapes.agent == SHARED, SHARED, np.cumsum(stays)[shapes.agent] - 1)
    storage.write(mesh, Reel(replace(shapes, agent=renumbered), reel.frame[rows], reel.atlas))
    mesh[_RECIPE] = json.dumps(recipe | {"agents": [entry for entry in recipe["agents"] if entry[0] not in gone]})


def _put_back(scene: Scene, backup: Mesh, source: tuple[str, _Source] | None) -> None:
    obj = holder.find(scene)
    written, name = obj.data, obj.data.name
    written.user_remap(backup)
    bpy.data.meshes.remove(written)
    backup.name = name
    holder.evaluate_in_viewport(obj, is_baked(backup) or look_of(scene).as_rendered)
    if source:
        state_of(scene).baked_from = source


def _draw(source: _Source, switches: Bools, look: Look) -> Work[Prepared]:
    artist, parts, frames = source.artist, [], []
    for done, (frame, time) in enumerate(source.times.items()):
        shapes = artist.draw(time, switches, look)
        # The legend never changes, so the first frame's serves for all.
        shapes = select(shapes, np.flatnonzero(~shapes.pinned)) if done and shapes.pinned.any() else shapes
        parts.append(shapes)
        frames.append(np.where(shapes.pinned, ALWAYS, frame))
        yield done / len(source.times)
    shapes = concatenate(parts)
    # The recipe lists agents by identity, which renaming does not change.
    rank = np.append(np.argsort(np.argsort(artist.identities)), SHARED)
    reel = Reel(replace(shapes, agent=rank[shapes.agent]), np.concatenate(frames), artist.library.atlas)
    return Prepared(source, reel, _recipe(artist.identities, switches, look))


def _identities(agents: Sequence[Any]) -> list[int]:
    return [agent.ava.identity for agent in agents]


def _recipe(identities: Sequence[int], switches: Bools, look: Look) -> dict[str, Any]:
    layers = ([name for name, on in zip(LAYERS, row, strict=True) if on] for row in switches.tolist())
    return {"style": look.style, "size": look.size, "agents": sorted(map(list, zip(identities, layers, strict=True)))}
