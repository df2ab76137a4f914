"""What every call into the library needs."""

import itertools
import json
import os
import sys
import traceback
import warnings
from numbers import Integral
from typing import Any

import numpy as np
from joblib import effective_n_jobs


class MdcbenchWarning(UserWarning):
    """Something to know of a result. Code should go by the attributes, as the wording may change.

    Attributes
    ----------
    kind : str
        A fixed name, such as "imputed_cells".
    column : str
        The column or target that it is about; empty if there is none.
    count : int
        How many rows or cells it is about; 0 if that is not known.
    """

    def __init__(self, message: str, kind: str = "", column: str = "", count: int = 0) -> None:
        super().__init__(message)
        self.kind, self.column, self.count = kind, column, count


def warn(message: str, kind: str, column: str = "", count: int = 0) -> None:
    """Raises a warning at the line that called the package. The binding calls this too."""
    packages = (frame.f_globals.get("__package__") for frame, _ in traceback.walk_stack(sys._getframe()))
    depth = len([*itertools.takewhile(lambda package: package == __package__, packages)])
    warnings.warn(MdcbenchWarning(message, kind, column, count), stacklevel=depth + 1)


class Shown:
    """A result that shows as text in a terminal, and as HTML in a notebook."""

    def __init__(self, text: str, html: str) -> None:
        self._text = text
        self._html = html

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


def thread_count(n_jobs: Any) -> int:
    """0 leaves it to the library."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs is {n_jobs!r}; give a number of threads, or None or -1 for all cores")
    return int(n_jobs if int(n_jobs) > 0 else effective_n_jobs(n_jobs))


def is_estimator(value: Any) -> bool:
    """An estimator, its class, or a function that makes one."""
    return hasattr(value, "fit") or callable(value)


def _object_name(estimator: Any, objects: dict[str, Any]) -> str:
    plain = "object:" + getattr(estimator, "__name__", type(estimator).__name__)
    names = (plain + f"-{number}" * (number > 1) for number in itertools.count(1))
    return next(name for name in names if objects.setdefault(name, estimator) is estimator)


def _plain(value: Any, objects: dict[str, Any] | None) -> Any:
    if objects is not None and is_estimator(value):
        return _object_name(value, objects)
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    raise ValueError(f"{value!r} cannot stand in a config; give numbers, texts, lists, dicts or None")


def to_json(value: Any, objects: dict[str, Any] | None = None) -> str:
    """With `objects`, a name stands for each estimator, which is put there by that name."""
    return json.dumps(value, default=lambda one: _plain(one, objects))
