"""Each shot's note of how it ends in the bake."""

from typing import Any

from bpy.types import Scene

from ...simulation.take.take import Take
from ..data.clock import SceneClock
from ..data.spans import Span
from ..data.transaction import Transaction
from .properties import shots_in
from .results import baked_results, results_of
from .wanted import confirm


def note_bake(scene: Scene, take: Take, span: Span, changes: Transaction) -> None:
    ends = results_of(scene, take)
    results = {result.shot: str(result) for result in ends}
    if not span.is_whole:
        # A shot that is kicked outside the span ends as it did.
        first, last = map(SceneClock.of(scene).key_of, (span.first, span.last))
        kept = (one for one in shots_in(scene) if not first <= one.ava_shot.frame <= last)
        results |= {shot: shot.ava_shot.baked_result for shot in kept}
    changes.on_success(_note_results, scene, results)
    changes.on_success(confirm, ends)


def recall_bake(scene: Scene) -> None:
    _note_results(scene, {one.shot: str(one) for one in baked_results(scene)})


def _note_results(scene: Scene, results: dict[Any, str]) -> None:
    for shot in shots_in(scene):
        if not shot.library and shot.ava_shot.baked_result != results.get(shot, ""):
            shot.ava_shot.baked_result = results.get(shot, "")
