"""What BR over a Python classifier costs beside the same fits and predictions in plain Python, on one thread.

Usage: python_learners.py DATA_DIR [TURNS]
The two sides take turns, and each figure is the median of the CPU times, those of child processes included.
"""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mdcbench
import numpy as np

CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("Jura", "sklearn.ensemble:ExtraTreesClassifier", {}),
    ("Song", "sklearn.linear_model:LogisticRegression", {"max_iter": 1000}),
    ("Song", "sklearn.tree:DecisionTreeClassifier", {}),
]

# What a researcher would write. It reads the folds that the other side uses from a NumPy file.
PLAIN = """
import importlib, json, sys, numpy
module, name = sys.argv[1].split(":")
made, folds = getattr(importlib.import_module(module), name), numpy.load(sys.argv[3])
X, Y = folds["X"], folds["Y"]
for test in folds["tests"]:
    for y in Y.T:
        made(**json.loads(sys.argv[2])).fit(X[~test], y[~test]).predict_proba(X[test])
"""


def cpu_seconds(work: Callable[[], object]) -> float:
    start = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - start


def compare(title: str, ours: Callable[[], object], theirs: Callable[[], object], turns: int) -> None:
    times = [(cpu_seconds(ours), cpu_seconds(theirs)) for _ in range(turns)]
    mine, other = (statistics.median(turn[side] for turn in times) for side in (0, 1))
    print(f"{title}: {mine:.2f} s against {other:.2f} s, {mine / other - 1:+.0%}", flush=True)


def measure(dataset: str, name: str, parameters: dict[str, Any], data_dir: str, turns: int) -> None:
    data = mdcbench.load_dataset(dataset, data_dir=data_dir)
    module, title = name.split(":")
    made = getattr(importlib.import_module(module), title)

    def estimator() -> None:
        for train, test in data.folds:
            model = mdcbench.BR(learner=made(**parameters), n_jobs=1)
            model.fit(data.X[train], data.Y[train], hold_out=False).predict_proba(data.X[test])

    def loop() -> None:
        for train, test in data.folds:
            for y in data.Y.T:
                made(**parameters).fit(data.X[train], y[train]).predict_proba(data.X[test])

    compare(f"{title} on {dataset}, an estimator", estimator, loop, turns)

    method = {"method": "BR", "learner": {"python": name, "parameters": parameters}}
    Path("suite.json").write_text(json.dumps({"datasets": [dataset], "methods": [method]}))
    tests = [np.isin(np.arange(len(data.X)), test) for _, test in data.folds]
    np.savez("folds.npz", X=data.X, Y=data.Y, tests=tests)
    program = str(Path(mdcbench.__file__).with_name("mdcbench"))
    suite = [program, "run", "suite.json", "--out", "out", "--data-dir", data_dir, "--threads=1", "--fresh"]
    script = [sys.executable, "-c", PLAIN, name, json.dumps(parameters), "folds.npz"]
    compare(
        f"{title} on {dataset}, a config against a script",
        lambda: subprocess.run(suite, check=True, capture_output=True),
        lambda: subprocess.run(script, check=True),
        turns,
    )


if __name__ == "__main__":
    if os.environ.get("OMP_NUM_THREADS") != "1":
        sys.exit("set OMP_NUM_THREADS=1")
    os.environ["MDCBENCH_PYTHON"] = sys.executable
    warnings.simplefilter("ignore", mdcbench.MdcbenchWarning)
    folder = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for case in CASES:
            measure(*case, folder, int(sys.argv[2]) if len(sys.argv) > 2 else 5)
