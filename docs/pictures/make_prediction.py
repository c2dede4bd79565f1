"""Draws prediction.png: `ava predict --plot` on a generated bouncing ball and a generated walk."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from ava_perception.cli.main import run
from ava_perception.files.tables import write_table

HERE = Path(__file__).resolve().parent
NOISE = 0.01  # m


def main() -> None:
    sys.path.append(str(HERE.parents[1] / "tools" / "benchmarks"))
    import prediction_tracks as motions

    random = np.random.default_rng(0)
    ball, walker = (
        motions.film(motions.generate(motion, 1, seed=3)[0], 30, NOISE, random)
        for motion in (motions.bouncing, motions.walking)
    )
    x, y, z = np.concatenate([ball.position + np.array([0, 6, 0]), walker.position + np.array([0, 9, 0])]).T
    names = ["Bouncing ball"] * len(ball.time) + ["Walker"] * len(walker.time)
    with tempfile.TemporaryDirectory() as folder:
        tracks, out = Path(folder, "tracks.csv"), Path(folder, "out.csv")
        write_table(tracks, {"track": names, "t": np.concatenate([ball.time, walker.time]), "x": x, "y": y, "z": z})
        options = ["--ahead", 0.2, "--noise", NOISE, "--floor", 0, "--out", out, "--plot", HERE / "prediction.png"]
        if status := run(["predict", str(tracks), *map(str, options)]):
            sys.exit(status)


if __name__ == "__main__":
    main()
