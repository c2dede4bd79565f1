"""Each agent's own voice, as it knows it: when its turns begin and end, and where it lays a stress."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Depsgraph

from ...motion.requests.speech import Speech
from ...simulation.scene.voices import FORESIGHT_SECONDS, Voice
from .sounds import Source

# A voice is worked out for this many frames more than are needed so far.
_BLOCK = 2000


class VoiceReader:
    def __init__(self, sources: Sequence[Sequence[Source]], first_key: int, fps: float) -> None:
        """`sources` are those of each agent."""
        self._agents, self._first_key, self._fps = len(sources), first_key, fps
        self._sources = [(row, source) for row, own in enumerate(sources) for source in own]
        self._voices: list[Voice] = []
        self._frames = 0

    def read(self, frame: int, depsgraph: Depsgraph) -> Speech | None:
        if not self._sources:
            return None
        index = frame - self._first_key
        if index >= self._frames:
            self._frames = index + _BLOCK
            frames = self._first_key + np.arange(self._frames + round(2 * FORESIGHT_SECONDS * self._fps))
            self._voices = [Voice.of(source.amplitudes(frames), self._fps) for _, source in self._sources]
        speech = Speech.silent(self._agents)
        for (row, source), voice in zip(self._sources, self._voices, strict=True):
            is_heard, accent_at = voice.since[index] >= 0, voice.accent_at[index]
            if not ((is_heard or voice.mouth[index] or accent_at < np.inf) and source.is_on(depsgraph)):
                continue
            speech.mouth[row] = max(speech.mouth[row], voice.mouth[index])
            if is_heard:
                speech.since[row], speech.left[row] = voice.since[index], voice.left[index]
                speech.stress[row] = voice.stress[index]
            if accent_at < speech.accent_at[row]:
                speech.accent_at[row], speech.accent[row] = accent_at, voice.accent[index]
        return speech
