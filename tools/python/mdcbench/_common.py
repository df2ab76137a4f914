"""What every call into the library needs."""

import json
import os
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from joblib import effective_n_jobs


def warn_all(messages: Iterable[str], depth: int = 1) -> None:
    """`depth` counts the calls of ours between the user's line and this one."""
    for message in messages:
        warnings.warn(message.replace("--nominal", 'the dtype "category"'), stacklevel=depth + 2)


def thread_count(n_jobs: Any) -> int:
    """0 leaves it to the library."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs is {n_jobs!r}; give a number of threads, or None or -1 for all cores")
    return int(n_jobs if int(n_jobs) > 0 else effective_n_jobs(n_jobs))


def _plain(value: Any) -> Any:
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    raise ValueError(f"{value!r} cannot stand in a config; give numbers, texts, lists, dicts or None")


def to_json(value: Any) -> str:
    return json.dumps(value, default=_plain)
