"""Suites from Python."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from . import _core, _worker
from ._common import Shown, thread_count, to_json, warn
from ._datasets import dataset_entry
from ._estimator import Estimator
from ._fingerprint import fingerprint
from ._parameters import flattened


class Results(Shown):
    """A finished suite. It shows as its tables.

    Attributes
    ----------
    scores : data frame
        The rows of scores.csv: dataset, method, fold, metric and value.
    failures : list of str
        A line for each unit that failed.
    folder : path
        It holds report.html, tables.tex and the figures.
    """

    def __init__(self, folder: Path, text: str, html: str, failures: list[str]) -> None:
        super().__init__(text, html)
        self.folder = folder
        self.failures = failures
        exactly = {"dataset": str, "method": str, "value": lambda text: float(text or "nan")}
        self.scores = pd.read_csv(folder / "scores.csv", converters=exactly, keep_default_na=False)


def _fingerprint(name: str, thing: Any) -> tuple[str, dict[str, str], dict[str, str]]:
    try:
        return fingerprint(thing)
    except Exception as error:
        warn(f"{name} runs anew every time, as changes to it cannot be seen: {error}", "never_reused")
        return "", {}, {}


class Learners(_worker.Estimators):
    """The user's objects that built-in methods have as learners."""

    def identify(self, question: _worker.Question) -> _worker.Answer:
        known = _fingerprint(question["class"].rpartition(":")[2], self.recipe(question))
        return dict(zip(("version", "files", "packages"), known)), b""


class Own:
    """A user's object, as the binding calls it. A step that fails returns the reason as a string."""

    def __init__(self, name: str, recipe: Any, scores: str, sparse: bool) -> None:
        if not (hasattr(recipe, "fit") and hasattr(recipe, "predict")) and (
            isinstance(recipe, type) or not callable(recipe)
        ):
            raise ValueError(f"{name} needs the methods fit(X, Y) and predict(X)")
        if scores not in _worker.SCORE_KINDS:
            raise ValueError(f"{name}: scores is {scores!r}; use one of {', '.join(_worker.SCORE_KINDS)}")
        self.name, self.recipe, self.sparse = name, recipe, sparse
        self.scores, self.score_kind = scores, _worker.SCORE_KINDS.index(scores)
        self.takes_weights = _worker.may_take_weights(recipe)
        self.model: Any = None
        self.version, self.files, self.packages = _fingerprint(name, (recipe, scores, sparse))

    def fit(self, parameters: str, seed: int, x: Mapping[str, Any], y: Any, weights: Any) -> str | None:
        try:
            rows, more = _worker.matrix(x, self.sparse), _worker.weight_argument(weights)
            self.model = _worker.fitted(self.recipe, parameters, seed, rows, y, **more)
        except Exception as error:
            return _worker.failure(error)
        return None

    def predict(self, x: Mapping[str, Any], counts: Sequence[int]) -> Any:
        model, self.model = self.model, None
        try:
            return _worker.answers(model, _worker.matrix(x, self.sparse), counts, self.scores)
        except Exception as error:
            return _worker.failure(error)


def _has_fixed_seed(recipe: Any, keys: Mapping[str, Any]) -> bool:
    try:
        first = {name: values[0] for name, values in keys.get("grid", {}).items()}
        model = _worker.made(recipe, {**keys.get("parameters", {}), **first})
        return any(part.random_state is not None for part in _worker.seeded_parts(model))
    except Exception:  # its units will fail, and say why
        return False


def _method_entry(method: Any, config: Mapping[str, Any], own: list[Own]) -> Any:
    """The config's entry. A user's object is added to `own`."""
    if isinstance(method, str):
        return method
    if isinstance(method, Mapping):
        if isinstance(method.get("python", ""), str):
            return dict(method)
        others = {key: value for key, value in method.items() if key not in ("name", "python")}
        method = (method.get("name"), method["python"], others)
    if not isinstance(method, (tuple, list)):
        name = getattr(method, "_method", None) or getattr(method, "__name__", type(method).__name__)
        method = (name, method)
    if len(method) not in (2, 3) or not isinstance(method[0], str):
        raise ValueError(
            f"{method!r} is no method; give (name, object), or (name, object, dict of more keys)"
        )
    name, recipe, keys = method[0], method[1], dict(*method[2:])
    if isinstance(recipe, str):
        return {"name": name, "method": recipe, **keys}
    if isinstance(recipe, Estimator) and type(recipe).__module__ == "mdcbench":
        if "grid" in keys:
            keys["grid"] = dict(flattened(keys["grid"]))
        if recipe.random_state is not None:
            warn(f"{name}: random_state has no effect in a suite; set the protocol's seed", "unused_seed")
        return {"name": name, "method": recipe._method, **recipe._changed(), **keys}
    asked = to_json([config.get("metrics"), keys.get("tune")])
    needs_scores = any(one["needs_scores"] and one["name"] in asked for one in _core.describe_metrics())
    offered = [
        kind
        for kind, step in (("probability", "predict_proba"), ("decision", "decision_function"))
        if needs_scores and hasattr(recipe, step)
    ]
    if keys.get("seeds", config.get("protocol", {}).get("seeds", 1)) != 1 and _has_fixed_seed(recipe, keys):
        keys["seeds"] = 1  # further runs would be copies of the first
    own.append(Own(name, recipe, keys.pop("scores", [*offered, "none"][0]), bool(keys.pop("sparse", False))))
    return {"name": name, **keys}


def run(
    datasets: Sequence[Any],
    methods: Sequence[Any],
    out: str | os.PathLike[str] | None = None,
    *,
    data_dir: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    fresh: bool = False,
    **config: Any,
) -> Results:
    """Runs a suite as `mdcbench run` does, and reuses what the folder holds of it.

    Parameters
    ----------
    datasets : list
        Names of the catalog, paths, or a config's entries such as {"path": "t.csv", "targets": ["a", "b"]}.
    methods : list
        Names, a config's entries, or (name, object) for any object or class with fit(X, Y) and predict(X).
        A third item holds more of a config's keys: "grid", "tune", "parameters", "scores", "sparse", "skip".
    out : str or path, optional
        The result folder; by default runs/NAME.
    data_dir : str or path, optional
        Where the catalog's files are; by default where the command line looks.
    n_jobs : int, optional
        Threads for the built-in methods; by default all cores. Objects run one fold after another.
    fresh : bool, default=False
        Reuse nothing.
    **config
        A config's other keys: name, description, protocol, metrics, comparisons, figures.
    """
    if isinstance(datasets, (str, os.PathLike, Mapping)) or isinstance(methods, (str, Mapping)):
        raise ValueError("datasets and methods are lists, even of one")
    folder = Path(out or Path("runs", config.get("name", "suite"))).absolute()
    own: list[Own] = []
    entries = [_method_entry(method, config, own) for method in methods]
    learners = Learners()
    suite = {"name": folder.name, "datasets": [*map(dataset_entry, datasets)], "methods": entries, **config}
    text = to_json(suite, learners.objects)
    os.environ.setdefault("MDCBENCH_PYTHON", sys.executable)
    with _worker.generators_kept():
        tables, html, failures = _core.run_suite(
            text, folder, own, learners, data_dir or "", fresh, thread_count(n_jobs)
        )
    if failures:
        message = f"{len(failures)} units failed, and are listed in .failures; the first is {failures[0]}"
        warn(message, "failed_units", count=len(failures))
    return Results(folder, tables, html, failures)
