"""The record of an imported shot, kept true: what the user has moved since is no longer as the data has it."""

from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.arrays import Floats
from ...basics.geometry import length
from ...football.shot_record import ShotRecord
from ..data.members import agents_in
from .objects import metres_of, placement
from .properties import goals_in

_MOVED_METRES = 0.25


def note_places(scene: Scene, shot: Any) -> None:
    """Once it is staged."""
    record = ShotRecord.from_text(shot.ava_shot.record)
    shot.ava_shot.record = replace(record, places=tuple(_places(scene, shot, record).ravel().tolist())).to_text()


def record_of(scene: Scene, shot: Any) -> str:
    """Empty for a shot that was not imported."""
    if not shot.ava_shot.record:
        return ""
    record = ShotRecord.from_text(shot.ava_shot.record)
    if not record.places:
        return record.to_text()
    stays = length(_places(scene, shot, record) - np.reshape(record.places, (-1, 3))) < _MOVED_METRES
    return record.with_moved(ball=not stays[:2].all(), players=not stays[2:].all()).to_text()


def _places(scene: Scene, shot: Any, record: ShotRecord) -> Floats:
    """(n, 3) Its start, its aim and each player, as its goal has them, so that the whole set may be moved."""
    players = {agent.ava.identity: agent for agent in agents_in(scene)}  # type: ignore[attr-defined]
    objects = shot, shot.ava_shot.aim, *(players.get(person.identity) for person in record.people)
    points = np.array([metres_of(scene, obj) if obj else np.full(3, np.nan) for obj in objects])
    goal = min(goals_in(scene), key=lambda one: float(length(metres_of(scene, one) - points[0])), default=shot)
    return (points - metres_of(scene, goal)) @ np.array(placement(goal).to_quaternion().to_matrix())
