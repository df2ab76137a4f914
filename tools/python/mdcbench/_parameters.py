"""Parameters as scikit-learn has them, and as the library has them."""

import json
import keyword
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._common import to_json


def python_name(name: str) -> str:
    """learner__cost for learner.cost, and lambda_ for lambda."""
    return "__".join(part + "_" * keyword.iskeyword(part) for part in name.split("."))


def library_name(name: str) -> str:
    return name.replace("__", ".").rstrip("_")


def flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A part may be a dict of its parameters, with its kind under "name"."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from flattened(value, prefix + library_name(name) + ".")
        else:
            yield prefix[:-1] if prefix and name == "name" else prefix + library_name(name), value


def as_texts(values: Mapping[str, Any]) -> dict[str, str]:
    """As `--set` takes them."""

    def text(value: Any) -> str:
        value = json.loads(to_json(value))
        if isinstance(value, list):
            return ",".join(map(str, value))
        return value if isinstance(value, str) else json.dumps(value)

    return {name: text(value) for name, value in values.items()}


def described(method: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """The library's description of a method with these values, by the library's names."""
    description = _core.describe_method(method, as_texts(values))
    for parameter in description["parameters"]:
        value = json.loads(parameter["value"])
        parameter["value"] = tuple(value) if isinstance(value, list) else value
    return description
