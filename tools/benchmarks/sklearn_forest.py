"""Times an mdcbench method beside scikit-learn's random forest, on the same folds and one thread each.

The peer's time is the CPU time to fit and predict. Ours is given twice: the fit, predict and shared
seconds of timings.csv, which are wall time and need an idle machine, and the CPU time of the whole
program, which includes reading the data. The peers from XGBoost need Debian's python3-xgboost.
The multi-output peers fit one forest to all targets, with the settings of RF-PCT.

    /usr/bin/python3 tools/benchmarks/sklearn_forest.py --data-dir DIR
"""
import argparse
import csv
import importlib
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

# The libraries read these when they load.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402
from sklearn.ensemble import RandomForestClassifier  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
DATASETS = ["Flare1", "Enb", "WQplants", "WQanimals", "WaterQuality", "BeLaE", "Voice", "TIC2000", "Adult",
            "Default"]
FOLDS = 10


def sklearn_forest(features: int) -> Any:
    return RandomForestClassifier(200, min_samples_leaf=3, random_state=0)


def multi_output_forest(criterion: str, features: int) -> Any:
    tried = max(features // 10 + 1, math.ceil(math.sqrt(features)))
    return RandomForestClassifier(100, criterion=criterion, min_samples_leaf=2, max_features=tried,
                                  random_state=0)


def xgboost_forest(features: int) -> Any:
    # It bounds a leaf by curvature, not rows; three rows of two classes have 0.75.
    return importlib.import_module("xgboost").XGBRFClassifier(
        n_estimators=200, subsample=0.632, colsample_bynode=features ** -0.5,
        min_child_weight=0.75, max_depth=30, tree_method="hist", n_jobs=1)


def xgboost_boost(features: int) -> Any:
    return importlib.import_module("xgboost").XGBClassifier(
        n_estimators=100, learning_rate=0.05, max_leaves=15, max_depth=0,
        grow_policy="lossguide", tree_method="hist", n_jobs=1)


PEERS: dict[str, Callable[[int], Any]] = {
    "sklearn-forest": sklearn_forest,
    "multi-output-entropy": partial(multi_output_forest, "entropy"),
    "multi-output-gini": partial(multi_output_forest, "gini"),
    "xgboost-forest": xgboost_forest,
    "xgboost-boost": xgboost_boost,
}


@dataclass
class Result:
    cpu_seconds: float
    hamming_score: float


def read_table(path: Path) -> NDArray[np.float64]:
    return np.loadtxt(path, delimiter=",", ndmin=2)


def time_peer(peer: str, folders: list[Path]) -> Result:
    """CPU seconds for one model per fold, and per dimension unless the peer takes them all."""
    seconds = 0.0
    scores = []
    for folder in folders:
        train_x, train_y, test_x, test_y = (read_table(folder / f"{name}.csv")
                                            for name in ["train_x", "train_y", "test_x", "test_y"])
        pairs = [(train_y, test_y)] if peer.startswith("multi-output") else [*zip(train_y.T, test_y.T)]
        for labels, truth in pairs:
            classes, numbered = np.unique(labels, return_inverse=True)
            model = PEERS[peer](train_x.shape[1])
            start = time.process_time()
            predicted = model.fit(train_x, numbered.reshape(labels.shape)).predict(test_x)
            seconds += time.process_time() - start
            scores.append(np.mean(classes[predicted] == truth))
    return Result(seconds, float(np.mean(scores)))


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def run_program(*command: str | Path, allowed: tuple[int, ...] = (0,)) -> float:
    """Returns its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in allowed:
        sys.exit(done.stderr.strip())
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(options: argparse.Namespace, name: str, work: Path) -> tuple[float, Result, Result]:
    """The seconds in timings.csv, our result and the peer's."""
    data = ["--data-dir", options.data_dir] if options.data_dir else []
    config, out = work / "benchmark.json", work / "run"
    config.write_text(json.dumps({"datasets": [name], "methods": [options.method]}), encoding="utf-8")
    # With one data set, shard i of ten is fold i, and the report of an unfinished suite exits with 1.
    shards = ["1/1"] if options.folds == FOLDS else [f"{i + 1}/{FOLDS}" for i in range(options.folds)]
    cpu = sum(run_program(options.program, "run", config, "--out", out, "--threads", "1", "--shard", shard,
                          *data) for shard in shards)
    run_program(options.program, "report", out, allowed=(0, 1))
    timings = [row for row in read_rows(out / "timings.csv") if row["fit_seconds"]]
    seconds = sum(float(row[f"{part}_seconds"]) for row in timings for part in ["fit", "predict", "shared"])
    scores = [float(row["value"]) for row in read_rows(out / "scores.csv")
              if row["metric"] == "hamming_score" and row["value"]]

    run_program(options.program, "data", "export", name, "--out", work / "folds", *data)
    [exported] = (work / "folds").iterdir()
    peer = time_peer(options.peer, [exported / f"fold_{row['fold']}" for row in timings])
    return seconds, Result(cpu, float(np.mean(scores))), peer


def print_row(name: str, seconds: float, ours: Result, peer: Result) -> None:
    print(f"| {name} | {seconds:.2f} | {ours.cpu_seconds:.2f} | {peer.cpu_seconds:.2f} "
          f"| {peer.cpu_seconds / ours.cpu_seconds:.1f} | {ours.hamming_score:.4f} "
          f"| {peer.hamming_score:.4f} |", flush=True)


def total(results: tuple[Result, ...]) -> Result:
    return Result(sum(result.cpu_seconds for result in results),
                  sum(result.hamming_score for result in results) / len(results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("datasets", nargs="*", default=DATASETS,
                        help="sets of the catalog (default: the ten of the paper)")
    parser.add_argument("--data-dir", help="as for mdcbench run")
    parser.add_argument("--folds", type=int, default=FOLDS, choices=range(1, FOLDS + 1), metavar="N",
                        help="time only the first N folds of each set")
    parser.add_argument("--method", default="SFAM+", help="our side (default: SFAM+)")
    parser.add_argument("--peer", choices=PEERS, default="sklearn-forest")
    parser.add_argument("--program", type=lambda text: Path(text).resolve(), default=ROOT / "build/mdcbench")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"{options.program} does not exist; build mdcbench, or name it with --program")

    print(f"{options.method} against {options.peer}, {options.folds} of {FOLDS} folds\n")
    print("| set | our timings (s) | our CPU (s) | peer's CPU (s) | peer / ours | our HS | peer's HS |")
    print("|---|---|---|---|---|---|---|")
    rows = []
    for name in options.datasets:
        with tempfile.TemporaryDirectory() as work:
            rows.append(compare(options, name, Path(work)))
        print_row(name, *rows[-1])
    seconds, ours, peers = zip(*rows)
    print_row("all", sum(seconds), total(ours), total(peers))


if __name__ == "__main__":
    main()
