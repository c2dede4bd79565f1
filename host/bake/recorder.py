"""Writes live playback down as keys on the driven bones, on a track of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
from bpy.types import Depsgraph

from ..data import keys
from ..rig import names
from ..rig.lifecycle import baked_data, is_baked, rig_up, unrig
from ..rig.rig_batch import RigBatch
from .recording import Recording


class BakeRecorder:
    """Sample each frame within `live()`, then `commit()`. Until then nothing is changed for good."""

    def __init__(self, rigs: RigBatch) -> None:
        self._rigs = rigs
        self._frames: list[float] = []
        self._recordings: list[Recording] = []

    @contextmanager
    def live(self) -> Iterator[None]:
        """Within this, earlier bakes are muted and every rig follows `RigBatch.show`."""
        rigs = self._rigs
        plans = {obj: plan for obj, plan in zip(rigs.objects, rigs.plans, strict=True) if is_baked(obj)}
        baked = list(plans)
        with ExitStack() as undo:
            if baked:
                undo.enter_context(keys.track_muted(baked_data(rigs.scene, baked), names.BAKE_TRACK))
                undo.callback(rigs.bind)
                undo.callback(unrig, rigs.scene, baked)
                rig_up(rigs.scene, baked, list(plans.values()))
                rigs.bind()
            self._frames = []
            self._recordings = [
                Recording(constraints, rigs.helpers_by_row[row]) for row, constraints in rigs.constraints.items()
            ]
            for recording in self._recordings:
                for data in recording.owners:
                    keys.check_tracks_play(data)
            yield
            for recording in self._recordings:
                recording.close()

    def sample(self, frame: float, depsgraph: Depsgraph) -> None:
        self._frames.append(frame)
        for recording in self._recordings:
            recording.sample(depsgraph)

    def commit(self, tolerance_degrees: float = 0.0) -> None:
        """Replace the helpers and any earlier bakes. Keys are left out where no bone then strays by the tolerance."""
        rigs, frames = self._rigs, np.array(self._frames, float)
        unrig(rigs.scene, rigs.objects)
        for data in baked_data(rigs.scene, rigs.objects):
            keys.remove_track(data, names.BAKE_TRACK)
        for recording in self._recordings:
            for data, curves in recording.curves(frames, np.radians(tolerance_degrees)).items():
                if curves or data == recording.obj:
                    keys.put_on_track(data, keys.write_curves(data, names.bake_name(data), curves), names.BAKE_TRACK)
        rigs.bind()
