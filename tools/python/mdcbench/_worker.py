"""Fits Python's estimators for the library, and checks what they predict.

The package calls these functions. The command line has this file built in and runs it as a worker, so it
needs nothing but NumPy. A message is a line of JSON, and the arrays that the JSON points to. A worker's
standard input is a socket, on which 8 bytes of length go before each message.
"""

import copy
import faulthandler
import importlib
import inspect
import json
import logging
import os
import platform
import random
import socket
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SCORE_KINDS = ("none", "decision", "share", "probability")  # in the order of the library's ScoreKind


def matrix(stored: Mapping[str, Any], sparse: bool) -> Any:
    """The library's features as a new NumPy array or SciPy matrix."""
    values = np.array(stored["values"])
    if "starts" not in stored:
        parts: Any = values.reshape(stored["shape"])
        if not sparse:
            return parts
    else:
        columns, starts = (np.array(stored[key], dtype=np.int64) for key in ("columns", "starts"))
        parts = (values, columns, starts)
        if not sparse:
            dense = np.zeros(stored["shape"])
            dense[np.repeat(np.arange(len(dense)), np.diff(starts)), columns] = values
            return dense
    return importlib.import_module("scipy.sparse").csr_matrix(parts, shape=tuple(stored["shape"]))


def made(recipe: Any, parameters: Mapping[str, Any]) -> Any:
    """A new object, from a class, a function that makes one, or an object to copy."""
    if isinstance(recipe, type) or not hasattr(recipe, "fit"):
        model = recipe(**{key: value for key, value in parameters.items() if "__" not in key})
        parameters = {key: value for key, value in parameters.items() if "__" in key}
    elif hasattr(recipe, "get_params") and "sklearn" in sys.modules:
        model = importlib.import_module("sklearn.base").clone(recipe)
    else:
        model = copy.deepcopy(recipe)
    if parameters and hasattr(model, "set_params"):
        model.set_params(**parameters)
        return model
    for key, value in parameters.items():
        if not hasattr(model, key):
            raise AttributeError(f"{type(model).__name__} has no parameter '{key}'")
        setattr(model, key, value)
    return model


def seeded_parts(model: Any) -> list[Any]:
    """The object and the estimators within it, as far as they have a random_state."""
    parts = [model, *(model.get_params().values() if hasattr(model, "get_params") else ())]
    return [part for part in parts if hasattr(part, "random_state")]


def _seed(model: Any, seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)
    for part in seeded_parts(model):
        if part.random_state is None:
            part.random_state = seed


@contextmanager
def generators_kept() -> Iterator[None]:
    """Each fit seeds the global generators, which the caller's program must not notice."""
    torch = sys.modules.get("torch")
    states = random.getstate(), np.random.get_state(), torch.get_rng_state() if torch else None
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        if torch:
            torch.set_rng_state(states[2])


def may_take_weights(recipe: Any) -> bool:
    """False if its fit has no place for sample_weight. What a function will make is not known."""
    if not hasattr(recipe, "fit"):
        return True
    parameters = inspect.signature(recipe.fit).parameters.values()
    return any(one.name == "sample_weight" or one.kind == one.VAR_KEYWORD for one in parameters)


def weight_argument(weights: Any) -> dict[str, Any]:
    return {"sample_weight": np.array(weights)} if len(weights) else {}


def fitted(recipe: Any, parameters: str, seed: int, x: Any, y: Any, flat: bool = False, **more: Any) -> Any:
    """`parameters` is a JSON object, and `y` the classes, row after row. `flat` gives one target one axis."""
    model = made(recipe, json.loads(parameters))
    _seed(model, seed % 2**31)
    y = np.array(y, dtype=np.int64).reshape(x.shape[0], -1)
    model.fit(x, y[:, 0] if flat and y.shape[1] == 1 else y, **more)
    return model


def _array(answer: Any) -> NDArray[np.float64]:
    return np.asarray(answer.toarray() if hasattr(answer, "toarray") else answer, dtype=np.float64)


def _classes(answer: Any, rows: int, counts: Sequence[int]) -> NDArray[np.uint32]:
    classes = _array(answer)
    if classes.shape == (rows,) and len(counts) == 1:
        classes = classes[:, None]
    if classes.shape != (rows, len(counts)):
        raise ValueError(
            f"predict gave the shape {classes.shape}; it must give {(rows, len(counts))}, "
            "a row per test row and a column per target"
        )
    wrong = ~((classes >= 0) & (classes < np.array(counts)) & (classes == np.floor(classes)))
    if wrong.any():
        row, target = np.argwhere(wrong)[0]
        raise ValueError(
            f"predict gave {classes[row, target]:g} for target {target + 1}, "
            f"whose classes are 0 to {counts[target] - 1}"
        )
    return classes.astype(np.uint32)


def _scores(model: Any, x: Any, counts: Sequence[int], kind: str) -> NDArray[np.float64]:
    """A column for each class of each target, from the forms that scikit-learn's estimators give."""
    decision = kind == "decision"
    name = "decision_function" if decision else "predict_proba"
    answer, known = getattr(model, name)(x), getattr(model, "classes_", None)
    if isinstance(answer, list):
        blocks = [_array(block) for block in answer]
    elif len(counts) == 1:
        blocks, known = [_array(answer)], known if known is None or isinstance(known, list) else [known]
    elif max(counts) <= 2 and np.shape(answer)[1:] == (len(counts),):
        blocks, known = list(_array(answer).T), None
    else:
        blocks, known = np.split(_array(answer), np.cumsum(counts)[:-1], axis=-1), None
    wrong = ValueError(
        f"{name} must give an array for each target, with a row per test row and a column per class"
    )
    if len(blocks) != len(counts):
        raise wrong
    scores = []
    for target, (block, count) in enumerate(zip(blocks, counts)):
        if block.ndim == 1:
            block = np.column_stack([-block if decision else 1 - block, block])
        whole = np.full((x.shape[0], count), -np.inf if decision else 0.0)
        places = (
            np.arange(count)
            if known is None or block.shape[1] == count
            else np.array(known[target], dtype=int)
        )
        if block.shape != (len(whole), len(places)):
            raise wrong
        whole[:, places] = block
        if np.isnan(whole).any() or not (
            decision or (whole.min() >= 0 and np.allclose(whole.sum(1), 1, atol=0.01))
        ):
            raise ValueError(
                f"{name} gave no {'numbers' if decision else 'shares that sum to 1'} for target {target + 1}"
            )
        scores.append(whole)
    return np.hstack(scores)


def answers(model: Any, x: Any, counts: Sequence[int], kind: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The classes and the scores, both flat. `kind` is a config's "scores"."""
    classes = _classes(model.predict(x), x.shape[0], counts)
    return classes.ravel(), np.zeros(0) if kind == "none" else _scores(model, x, counts, kind).ravel()


def failure(error: BaseException) -> str:
    """One line, with the last place in the user's own code."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_own_file(frame.filename)]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{place}".split())


def is_own_file(file: str) -> bool:
    """Whether it is the user's, and not part of Python, of an installed package or of mdcbench."""
    path = Path(file)
    installed = file.startswith("<frozen") or {"site-packages", "dist-packages"}.intersection(path.parts)
    return not (installed or any(path.is_relative_to(Path(ours).parent) for ours in (os.__file__, __file__)))


@cache
def _installed_version(name: str) -> str | None:
    metadata = importlib.import_module("importlib.metadata")
    owners = metadata.packages_distributions().get(name)
    return str(metadata.version(owners[0])) if owners else None


def package_versions(modules: Iterable[str]) -> dict[str, str]:
    """Of Python, NumPy and those of the modules that are installed packages."""
    versions = {"python": platform.python_version()}
    for name in sorted(
        {"numpy", *(module.partition(".")[0] for module in modules)} - sys.stdlib_module_names
    ):
        module = sys.modules.get(name)
        if is_own_file(getattr(module, "__file__", None) or os.__file__):
            continue
        if version := getattr(module, "__version__", None) or _installed_version(name):
            versions[name] = str(version)
    return versions


@cache
def _recipe(name: str) -> Any:
    """What FILE.py:NAME or MODULE:NAME stands for. A module such as ._neural lies beside this file."""
    place, _, inner = name.rpartition(":")
    if not place or not inner:
        raise ValueError(f"'{name}' must name a file or a module, and a class in it, as in mine.py:Chain")
    if place.startswith("._"):
        return getattr(importlib.import_module(__package__ + place if __package__ else place[1:]), inner)
    if place.endswith(".py"):
        sys.path.insert(0, str(Path(place).absolute().parent))
    stem = Path(place).stem if place.endswith(".py") else place
    found: Any = importlib.import_module(stem)
    if place.endswith(".py") and not Path(place).samefile(getattr(found, "__file__", os.__file__)):
        raise ImportError(f"Python has a module named {stem} already; rename the file")
    for part in inner.split("."):
        found = getattr(found, part)
    lacking = [step for step in ("fit", "predict") if not hasattr(found, step)]
    if lacking and not inspect.isfunction(found):
        raise TypeError(f"{inner} has no method {lacking[0]}")
    return found


def _cpu_seconds() -> float:
    """Of every thread, and of the child processes that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


Question = Mapping[str, Any]
Answer = tuple[dict[str, Any], bytes]


def _question(message: bytes) -> Any:
    line_end = message.index(b"\n")
    arrays = memoryview(message)[line_end:][1:]
    return json.loads(
        message[:line_end],
        object_hook=lambda entry: (
            np.frombuffer(arrays, entry["type"], entry["count"], entry["at"]) if "at" in entry else entry
        ),
    )


class Estimators:
    """Answers each of the library's questions by the method that its "task" names, and keeps what it fits.

    An exception that is `reported` goes to the library as the answer, and any other to the caller.
    """

    def __init__(self, reported: type[Exception] = Exception) -> None:
        self.reported = reported
        self.objects: dict[str, Any] = {}  # the caller's, by the names that stand for them in parameters
        self.fitted: dict[int, Any] = {}
        self.count = 0

    def reply(self, message: bytes) -> bytes:
        question = _question(message)
        forgotten = question.get("forget", ())
        for number in [*self.fitted] if forgotten == "all" else forgotten:
            self.fitted.pop(number, None)
        start = _cpu_seconds()
        try:
            self.begin(question)
            answer, arrays = getattr(self, question["task"])(question)
        except self.reported as error:
            answer, arrays = self.failed(error), b""
        head = json.dumps(answer | {"seconds": _cpu_seconds() - start})
        return b"\n".join([head.encode(), arrays])

    def begin(self, question: Question) -> None:
        """Called before each task."""

    def failed(self, error: Exception) -> dict[str, Any]:
        return {"error": failure(error)}

    def recipe(self, question: Question) -> Any:
        name = question["class"]
        return self.objects[name] if name in self.objects else _recipe(name)

    def forget(self, question: Question) -> Answer:
        return {}, b""

    def describe(self, question: Question) -> Answer:
        model = made(self.recipe(question), json.loads(question["parameters"]))
        steps = {"probability": "predict_proba", "decision": "decision_function", "none": "predict"}
        kinds = [kind for kind, step in steps.items() if hasattr(model, step)]
        if not kinds or not hasattr(model, "fit"):
            raise TypeError(f"{type(model).__name__} is no classifier; it needs the methods fit and predict")
        takes_weights = "sample_weight" in inspect.signature(model.fit).parameters
        return {"scores": SCORE_KINDS.index(kinds[0]), "takes_weights": takes_weights}, b""

    def fit(self, question: Question) -> Answer:
        x = matrix(question["x"], question["sparse"])
        more = weight_argument(question.get("weights", ()))
        recipe, parameters = self.recipe(question), question["parameters"]
        self.count += 1
        self.fitted[self.count] = fitted(recipe, parameters, question["seed"], x, question["y"], True, **more)
        return {"number": self.count}, b""

    def score(self, question: Question) -> Answer:
        model, x = self.fitted[question["number"]], matrix(question["x"], question["sparse"])
        counts, kind = question["class_counts"], SCORE_KINDS[question["scores"]]
        if kind != "none":
            return {}, _scores(model, x, counts, kind).tobytes()
        chosen = _classes(model.predict(x), x.shape[0], counts) == np.arange(counts[0])
        return {}, chosen.astype(np.float64).tobytes()


class Worker(Estimators):
    """It also runs a user's method, and its output goes to the log of the unit that it works for."""

    log = None

    def begin(self, question: Question) -> None:
        if question["log"] != self.log:
            self.log = question["log"]
            with open(question["log"], "ab") as file:
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)

    def failed(self, error: Exception) -> dict[str, Any]:
        traceback.print_exc()
        return super().failed(error)

    def load(self, question: Question) -> Answer:
        recipe = self.recipe(question)
        modules = [*question["imports"], getattr(recipe, "__module__", "numpy")]
        return {"packages": package_versions(modules), "takes_weights": may_take_weights(recipe)}, b""

    def run(self, question: Question) -> Answer:
        train_x, test_x = (matrix(question[key], question["sparse"]) for key in ("x", "test_x"))
        recipe, start = self.recipe(question), _cpu_seconds()
        more = weight_argument(question.get("weights", ()))
        model = fitted(recipe, question["parameters"], question["seed"], train_x, question["y"], **more)
        middle = _cpu_seconds()
        classes, scores = answers(model, test_x, question["class_counts"], SCORE_KINDS[question["scores"]])
        seconds = {"fit": middle - start, "predict": _cpu_seconds() - middle}
        return seconds, classes.tobytes() + scores.tobytes()


def serve() -> None:
    channel = socket.socket(fileno=os.dup(0)).makefile("rwb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    faulthandler.enable()
    sys.path[:] = [os.getcwd(), *sys.path[1:], str(Path(__file__).parent)]
    logging.getLogger("mdcbench").addHandler(logging.StreamHandler())
    logging.getLogger("mdcbench").setLevel(logging.INFO)
    worker = Worker()
    while length := channel.read(8):
        message = worker.reply(channel.read(int.from_bytes(length, sys.byteorder)))
        sys.stdout.flush()
        channel.write(len(message).to_bytes(8, sys.byteorder) + message)
        channel.flush()


if __name__ == "__main__":
    serve()
