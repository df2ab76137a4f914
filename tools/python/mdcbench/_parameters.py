"""Parameters as scikit-learn has them, and as the library has them."""

import json
import keyword
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import _core
from ._common import is_estimator, to_json
from ._worker import Estimators


def python_name(name: str) -> str:
    """learner__cost for learner.cost, and lambda_ for lambda."""
    return "__".join(part + "_" * keyword.iskeyword(part) for part in name.split("."))


def library_name(name: str) -> str:
    return name.replace("__", ".").rstrip("_")


def _is_python_learner(part: Mapping[str, Any]) -> bool:
    return "python" in part or is_estimator(part.get("name")) or ":" in str(part.get("name"))


def _python_learner_text(part: Mapping[str, Any]) -> str:
    """MODULE:NAME(KEY=JSON ...), in which JSON has no sign that separates words or parts."""
    keys = {key: value for key, value in part.items() if key not in ("name", "python", "parameters")}
    keys |= {f"parameters.{key}": value for key, value in part.get("parameters", {}).items()}
    escapes = {ord(sign): f"\\u{ord(sign):04x}" for sign in " ()"}
    words = (f"{key}={json.dumps(keys[key], separators=(',', ':')).translate(escapes)}" for key in keys)
    return f"{part.get('python') or part.get('name')}({' '.join(words)})"


def flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A part may be a dict of its parameters, with its kind under "name". A Python learner stays whole."""
    for name, value in values.items():
        if isinstance(value, Mapping) and not _is_python_learner(value):
            yield from flattened(value, prefix + library_name(name) + ".")
        else:
            yield prefix[:-1] if prefix and name == "name" else prefix + library_name(name), value


def as_texts(values: Mapping[str, Any], objects: dict[str, Any] | None = None) -> dict[str, str]:
    """As `--set` takes them. `objects` takes the estimators among them."""
    objects = {} if objects is None else objects

    def text(value: Any) -> str:
        value = json.loads(to_json(value, objects))
        if isinstance(value, list):
            return ",".join(map(text, value))
        if isinstance(value, dict) and _is_python_learner(value):
            return _python_learner_text(value)
        if isinstance(value, dict):  # a listed part, such as a member of a stack
            settings = (f"{name}={text(one)}" for name, one in flattened(value) if name != "name")
            return f"{value.get('name')}({' '.join(settings)})"
        return value if isinstance(value, str) else json.dumps(value)

    return {name: text(value) for name, value in values.items()}


def with_parameter(part: Any, path: str, value: Any) -> Any:
    """A part with one of its parameters set. An estimator is changed itself, as scikit-learn does it."""
    if hasattr(part, "set_params") and not isinstance(part, type):
        part.set_params(**{python_name(path): value})
        return part
    return {**(part if isinstance(part, Mapping) else {"name": part}), path: value}


def with_item_parameter(name: str, parts: Sequence[Any], path: str, value: Any) -> tuple[Any, ...]:
    """A list of parts with a parameter set in one: the path 2.trees is `trees` of the second."""
    place, _, key = path.partition(".")
    if not (key and place.isdecimal() and 1 <= int(place) <= len(parts)):
        raise ValueError(
            f"'{name}' has no parameter '{path}'; name one of its {len(parts)} items, as in {name}__1__KEY"
        )
    items = list(parts)
    item = items[int(place) - 1]
    items[int(place) - 1] = with_parameter(item, key, value)
    return tuple(items)


def described(method: str, values: Mapping[str, Any], python: Estimators | None = None) -> dict[str, Any]:
    """The library's description of a method with these values, by the library's names.

    Only with `python` are Python learners made, to learn what scores they give.
    """
    description = _core.describe_method(method, as_texts(values, python.objects if python else None), python)
    for parameter in description["parameters"]:
        value = json.loads(parameter["value"])
        parameter["value"] = tuple(value) if isinstance(value, list) else value
    return description


def nested_parameters(method: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the method's parts, by scikit-learn's names. An estimator among them has its own."""
    objects: dict[str, Any] = {}
    known = {one["name"]: one["value"] for one in described(method, as_texts(values, objects))["parameters"]}
    for key, name in [*known.items()]:
        if key.endswith(".python") and name in objects:
            prefix, learner = key.removesuffix("python"), objects[name]
            known = {other: value for other, value in known.items() if not other.startswith(prefix)}
            if hasattr(learner, "get_params") and not isinstance(learner, type):
                known |= {prefix + own: value for own, value in learner.get_params().items()}
    return {python_name(key): value for key, value in known.items() if "." in key}


def not_default(method: str, texts: Mapping[str, str]) -> dict[str, Any]:
    """Of parameters in the library's text form, those that differ from the defaults, as Python values."""
    usual = {one["name"]: one["value"] for one in described(method, {})["parameters"]}
    own = described(method, texts)["parameters"]
    return {one["name"]: one["value"] for one in own if one["value"] != usual.get(one["name"])}
