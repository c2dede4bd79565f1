"""Routes each (agent, stimulus) pair to its track in the predictor that the agent uses."""

from collections.abc import Iterator

import numpy as np

from ...basics.arrays import Floats, Ints, Rows, assign
from ..prediction.catalogue import make_predictor
from ..prediction.forecast import Forecast, Predictor


class Trackers:
    def __init__(self, predictor_names: Floats, stimuli: int) -> None:
        names, self._kind, counts = np.unique(predictor_names, return_inverse=True, return_counts=True)
        self._predictors = [
            make_predictor(str(name), count * stimuli) for name, count in zip(names, counts, strict=True)
        ]
        self._first_track = np.zeros(len(predictor_names), int)
        for kind, count in enumerate(counts):
            self._first_track[self._kind == kind] = np.arange(count) * stimuli

    def _is_one_call(self, agent: Ints) -> bool:
        """Most often all agents use the same predictor, and there is nothing to split."""
        return len(self._predictors) == 1 and len(agent) > 0

    def _split(self, agent: Ints, stimulus: Ints) -> Iterator[tuple[Predictor, Rows, Ints]]:
        tracks = self._first_track[agent] + stimulus
        for kind, predictor in enumerate(self._predictors):
            rows = np.flatnonzero(self._kind[agent] == kind)
            if len(rows):
                yield predictor, rows, tracks[rows]

    def observe(
        self, agent: Ints, stimulus: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats
    ) -> Floats:
        if self._is_one_call(agent):
            return self._predictors[0].observe(self._first_track[agent] + stimulus, time, position, covariance, floor)
        surprise = np.zeros(len(agent))
        for predictor, rows, tracks in self._split(agent, stimulus):
            surprise[rows] = predictor.observe(tracks, time[rows], position[rows], covariance[rows], floor[rows])
        return surprise

    def forecast(self, agent: Ints, stimulus: Ints, time: Floats) -> Forecast:
        if self._is_one_call(agent):
            return self._predictors[0].forecast(self._first_track[agent] + stimulus, time)
        forecast = blank_forecast(time)
        for predictor, rows, tracks in self._split(agent, stimulus):
            assign(forecast, rows, predictor.forecast(tracks, time[rows]))
        return forecast

    def forget(self, agent: Ints, stimulus: Ints) -> None:
        for predictor, _, tracks in self._split(agent, stimulus):
            predictor.forget(tracks)

    def method(self, agent: Ints, stimulus: Ints) -> Ints:
        if self._is_one_call(agent):
            return self._predictors[0].method(self._first_track[agent] + stimulus)
        method = np.zeros(len(agent), int)
        for predictor, rows, tracks in self._split(agent, stimulus):
            method[rows] = predictor.method(tracks)
        return method


def blank_forecast(time: Floats) -> Forecast:
    return Forecast(time.copy(), np.zeros((*time.shape, 3)), np.zeros((*time.shape, 3)), np.zeros((*time.shape, 3, 3)))
