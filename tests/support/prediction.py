"""Running predictors on tracks. The generated motions and the scoring are the benchmark's own."""

import sys
from pathlib import Path

import numpy as np
from ava_perception.basics.progress import finish
from ava_perception.files.recordings.tracks import Track
from ava_perception.perception.prediction.catalogue import METHODS
from ava_perception.simulation.experiments.track_prediction import predict_tracks

sys.path.append(str(Path(__file__).parents[2] / "tools" / "benchmarks"))

import prediction_baselines as baselines
import prediction_scores as scores
import prediction_tracks as motions

__all__ = ["baselines", "filmed", "follow", "methods", "motions", "predict", "score", "scores"]


def predict(tracks, ahead=scores.AHEAD, noise=0.02, floor=None, predictor="adaptive"):
    return finish(predict_tracks(predictor, tracks, ahead, noise, floor))


def follow(time, position, ahead, noise=0.0, **options):
    """The prediction along one track, for one horizon."""
    return predict([Track("only", np.asarray(time, float), np.asarray(position, float))], [ahead], noise, **options)[0]


def filmed(tracks, rate=30, noise=0.02):
    random = np.random.default_rng(7)
    return [motions.film(track, rate, noise, random) for track in tracks]


def score(clean, seen, **options):
    """Mean errors in centimetres, 0.2 s and 0.5 s ahead."""
    return scores.mean_error(clean, seen, [prediction.position for prediction in predict(seen, **options)])


def methods(prediction):
    return [METHODS[method] for method in prediction.method]
