"""Measures Auto, and the decisions built on it, on the CSV files and folds of a config. It uses one thread.

    PYTHONPATH=build/python build/venv-system/bin/python tools/benchmarks/own_tables.py CONFIG accuracy known

It prints CSV. A table of over 3,000 rows is judged on its first fold alone. In place of a config, the file
may be {NAME: {"file": CSV, "targets": [...]}}; every fourth row is then a test row.
The job `balanced` needs LightGBM.
"""

import argparse
import importlib
import json
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import mdcbench
import numpy as np
import pandas as pd
from mdcbench import metrics

PROGRAM = Path(mdcbench.__file__).with_name("mdcbench")
Figures = dict[str, float]


@dataclass
class Fold:
    X: Any
    Y: Any
    groups: Any
    new_X: Any
    new_Y: Any

    def fit(self, method: str = "Auto", balanced: bool = False) -> Any:
        return mdcbench.estimator(method, n_jobs=1).fit(self.X, self.Y, groups=self.groups, balanced=balanced)

    @cached_property
    def auto(self) -> Any:
        return self.fit()


def measure(metric: str, truth: Any, predicted: Any) -> float:
    return float(getattr(metrics, metric)(truth, predicted))


def folds_of(entry: dict[str, Any], config: Path) -> Iterator[Fold]:
    path = config.parent / entry["path"]
    texts = {name: str for name in entry["targets"]}
    X = pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""], float_precision="round_trip")
    Y = pd.DataFrame({name: X.pop(name) for name in entry["targets"]})
    groups = X.pop(entry["group"]) if "group" in entry else None
    if "file" in entry:
        test = X.index % 4 == 3
        yield Fold(X[~test], Y[~test], None, X[test], Y[test])
        return
    suite = {"datasets": [{**entry, "path": str(path.resolve())}], "methods": ["Majority"]}
    with tempfile.TemporaryDirectory() as work:
        file = Path(work, "suite.json")
        file.write_text(json.dumps(suite | {"protocol": json.loads(config.read_text()).get("protocol", {})}))
        subprocess.run(
            [PROGRAM, "run", file, "--predictions", "--out", work], check=True, capture_output=True
        )
        [tested] = [pd.read_csv(found) for found in Path(work).glob("predictions/*/*.csv")]
    for _, rows in list(tested.groupby("fold").row)[: 1 if len(X) > 3000 else None]:
        test = X.index.isin(rows - 1)
        yield Fold(X[~test], Y[~test], None if groups is None else groups[~test], X[test], Y[test])


def accuracy(fold: Fold, methods: tuple[str, ...] = ("Auto", "SFAM+")) -> Figures:
    figures = {}
    for method in methods:
        start = time.process_time()
        model = fold.auto if method == "Auto" else fold.fit(method)
        predicted = model.predict(fold.new_X)
        figures[f"{method} seconds"] = time.process_time() - start
        figures[f"{method} HS"] = measure("hamming_score", fold.new_Y, predicted)
        figures[f"{method} EM"] = measure("exact_match", fold.new_Y, predicted)
        figures[f"{method} LL"] = -metrics.scorer("log_loss")(model, fold.new_X, fold.new_Y)
    return figures


def alone(fold: Fold) -> Figures:
    """Auto's part of `accuracy`."""
    return accuracy(fold, ("Auto",))


def cost(fold: Fold) -> Figures:
    """CPU seconds and peak megabytes of `train` on the whole table."""
    with tempfile.TemporaryDirectory() as work:
        file, usage = Path(work, "table.csv"), Path(work, "usage")
        pd.concat([fold.X.join(fold.Y), fold.new_X.join(fold.new_Y)]).sort_index().to_csv(file, index=False)
        train = [PROGRAM, "train", file, "--targets", ",".join(fold.Y), "--out", Path(work, "model")]
        timed = ["/usr/bin/time", "--format=%U %S %M", f"--output={usage}"]
        subprocess.run([*timed, *map(str, train), "--threads", "1"], check=True, capture_output=True)
        user, system, kibibytes = map(float, usage.read_text().split())
    return {"train seconds": user + system, "train MB": kibibytes * 1024 / 1e6}


def known(fold: Fold) -> Figures:
    """Each target knowing all others; and with a random half of the cells known."""
    Y = fold.new_Y
    plain = fold.auto.predict(fold.new_X) == Y
    helped = [fold.auto.predict(fold.new_X, known=Y.drop(columns=name))[name] == Y[name] for name in Y]
    hidden = np.random.default_rng(0).random(Y.shape) < 0.5
    half = fold.auto.predict(fold.new_X, known=Y.mask(hidden)) == Y
    return {
        "ignored": plain.to_numpy().mean(),
        "others known": float(np.mean(helped)),
        "gain, half known": half.to_numpy()[hidden].mean() - plain.to_numpy()[hidden].mean(),
    }


def unsure(fold: Fold) -> Figures:
    predicted = fold.auto.predict(fold.new_X, max_error=0.05)
    answered, wrong = predicted.notna().to_numpy(), (predicted != fold.new_Y).to_numpy()
    return {"answered": answered.mean(), "error": wrong[answered].mean() if answered.any() else np.nan}


def balanced(fold: Fold) -> Figures:
    both = pd.concat([fold.X, fold.new_X]).set_axis([f"c{at}" for at in range(fold.X.shape[1])], axis=1)
    both = both.astype({name: "category" for name in both if not pd.api.types.is_numeric_dtype(both[name])})
    peer = importlib.import_module("lightgbm").LGBMClassifier(class_weight="balanced", n_jobs=1, verbose=-1)
    X, new_X = both.loc[fold.X.index], both.loc[fold.new_X.index]
    theirs = pd.DataFrame({name: peer.fit(X, fold.Y[name]).predict(new_X) for name in fold.Y})
    return {
        "Auto BA": measure("balanced_accuracy", fold.new_Y, fold.fit(balanced=True).predict(fold.new_X)),
        "LightGBM BA": measure("balanced_accuracy", fold.new_Y, theirs),
    }


def blanks(fold: Fold) -> Figures:
    """With 30% of the training rows' target cells blank."""
    fold = replace(fold, Y=fold.Y.mask(np.random.default_rng(0).random(fold.Y.shape) < 0.3))
    apart = pd.concat([replace(fold, Y=fold.Y[[name]]).auto.predict(fold.new_X) for name in fold.Y], axis=1)
    return {
        "one model": fold.auto.score(fold.new_X, fold.new_Y),
        "a model a target": measure("hamming_score", fold.new_Y, apart),
    }


def noise(fold: Fold) -> Figures:
    """The best rank that a column of random numbers gets for any target."""
    random = np.random.default_rng(0)
    X, new_X = (rows.assign(planted=random.normal(size=len(rows))) for rows in (fold.X, fold.new_X))
    importance = replace(fold, X=X).auto.explain(new_X, fold.new_Y)
    return {"best rank of noise": importance.rank(ascending=False, method="min").loc["planted"].min()}


ALL_JOBS: list[Callable[[Fold], Figures]] = [accuracy, alone, cost, known, unsure, balanced, blanks, noise]
JOBS = {job.__name__: job for job in ALL_JOBS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("config", type=Path)
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    parser.add_argument("--tables", nargs="+", help="the names of some data sets (default: all)")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = {}
    config = json.loads(options.config.read_text())
    entries = config.get("datasets") or [{**v, "name": k, "path": v["file"]} for k, v in config.items()]
    for entry in entries:
        name = entry.get("name", entry["path"])
        if options.tables and name not in options.tables:
            continue
        folds = [
            {key: value for job in JOBS if job in options.jobs for key, value in JOBS[job](fold).items()}
            for fold in folds_of(entry, options.config)
        ]
        rows[name] = pd.DataFrame(folds).agg({key: "min" if "rank" in key else "mean" for key in folds[0]})
    table = pd.DataFrame(rows)
    print(table.assign(mean=table.mean(axis=1)).T.round(4).to_csv(), end="")


if __name__ == "__main__":
    main()
