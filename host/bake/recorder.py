"""Writes live playback down as keys on the driven bones, on a track of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
from bpy.types import Depsgraph

from ..data import keys
from ..rig import names
from ..rig.lifecycle import baked_data, is_baked, rig_up, unrig
from ..rig.rig_batch import Troupe
from .recording import Recording


class BakeRecorder:
    """Sample each frame within `live()`, then `commit()`. Until then nothing is changed for good."""

    def __init__(self, troupe: Troupe) -> None:
        self._troupe = troupe
        self._frames: list[float] = []
        self._recordings: list[Recording] = []

    @contextmanager
    def live(self) -> Iterator[None]:
        """Within this, earlier bakes are muted and every rig follows `Troupe.show`."""
        troupe = self._troupe
        plans = {obj: plan for obj, plan in zip(troupe.objects, troupe.plans, strict=True) if is_baked(obj)}
        baked = list(plans)
        with ExitStack() as undo:
            if baked:
                undo.enter_context(keys.track_muted(baked_data(troupe.scene, baked), names.BAKE_TRACK))
                undo.callback(troupe.bind)
                undo.callback(unrig, troupe.scene, baked)
                rig_up(troupe.scene, baked, list(plans.values()))
                troupe.bind()
            self._frames = []
            self._recordings = [Recording(harness, troupe.kits[row]) for row, harness in troupe.harnesses.items()]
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
        troupe, frames = self._troupe, np.array(self._frames, float)
        unrig(troupe.scene, troupe.objects)
        for data in baked_data(troupe.scene, troupe.objects):
            keys.remove_track(data, names.BAKE_TRACK)
        for recording in self._recordings:
            for data, curves in recording.curves(frames, np.radians(tolerance_degrees)).items():
                if curves or data == recording.obj:
                    keys.put_on_track(data, keys.write_curves(data, names.bake_name(data), curves), names.BAKE_TRACK)
        troupe.bind()
