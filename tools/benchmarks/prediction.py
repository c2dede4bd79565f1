"""Scores the predictors, and prints the table in docs/measurements.md. AVA_SAMPLES names the folder of recordings."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import prediction_baselines as baselines
import prediction_tracks as motions
from ava_perception.basics.progress import finish
from ava_perception.files.recordings.tracks import Track
from ava_perception.simulation.experiments.track_prediction import predict_tracks
from prediction_scores import AHEAD, coverage, mean_error

RATE = 30  # Samples a second.
NOISE = 0.02  # m
SEED = 2006  # The predictor's constants were tuned with other seeds.
LEAST_SAMPLES = 2000  # A small set is filmed several times, with fresh noise.

_ANY_FILTER = (baselines.CONSTANT_VELOCITY, baselines.CONSTANT_ACCELERATION, baselines.BALLISTIC)
_GENERATED = {
    "Walking, with stops and turns": (motions.walking, 12, None),
    "Walking straight, with sway": (motions.striding, 6, None),
    "Table tennis": (motions.table_tennis, 60, 0.0),
    "Football": (motions.football, 30, 0.0),
    "Bouncing to rest": (motions.bouncing, 16, 0.0),
    "Pendulum": (motions.swinging, 12, None),
    "Straight, with deflections": (motions.gliding, 12, None),
}


def print_scores(name: str, tracks: Sequence[Track], floor: float | None) -> None:
    samples = RATE * sum(track.time[-1] - track.time[0] for track in tracks)
    clean, random = [*tracks] * max(1, round(LEAST_SAMPLES / samples)), np.random.default_rng(SEED)
    seen = [motions.film(track, RATE, NOISE, random) for track in clean]
    errors = [mean_error(clean, seen, list(map(simple, seen))) for simple in (baselines.hold, baselines.last_vector)]
    errors.append(baselines.tuned_error(clean, seen, NOISE, _ANY_FILTER))
    for predictor in ("kalman", "paper", "adaptive"):
        predictions = finish(predict_tracks(predictor, seen, AHEAD, NOISE, floor))
        errors.append(mean_error(clean, seen, [prediction.position for prediction in predictions]))
    cells = [" / ".join(f"{value:.{int(value < 20)}f}" for value in error) for error in errors]
    covered = " / ".join(f"{share:.0f}" for share in coverage(clean, seen, predictions))
    print("|", " | ".join([name, *cells, covered]), "|", flush=True)


def main() -> None:
    print(f"Mean error in cm, {AHEAD[0]} s / {AHEAD[1]} s ahead\n")
    print("| Set | Hold | Last vector | Tuned filter | `kalman` | `paper` | `adaptive` | In its 95% region (%) |")
    print("|---" * 8 + "|")
    if folder := os.environ.get("AVA_SAMPLES"):
        for name, (path, floor) in motions.sample_sets(Path(folder)).items():
            print_scores(f"{name} (recorded)", motions.read_tracks(path), floor)
    for name, (motion, count, floor) in _GENERATED.items():
        print_scores(name, motions.generate(motion, count, SEED), floor)
    if not folder:
        print("\nThe recorded sets were left out, because AVA_SAMPLES is not set.")


if __name__ == "__main__":
    main()
