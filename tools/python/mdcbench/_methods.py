"""An estimator class for each method of the library's registry."""

import os
import re
import textwrap
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

from . import _core
from ._augmenting import AUGMENTING_METHODS, AugmentingEstimator
from ._estimator import Estimator
from ._parameters import described, not_default, python_name

_COMMON = {
    "n_jobs": "threads; None and -1 use all cores. No result depends on it",
    "random_state": "the seed. None is 0, so a fit always gives the same model",
}


def _class_name(method: str) -> str:
    """SFAMPlusJoint for SFAM+joint."""
    first, *others = re.split("[- ]", method.replace("+", " plus ").strip())
    return first + "".join(word[0].upper() + word[1:] for word in others)


def _docstring(description: dict[str, Any]) -> str:
    entries = []
    for one in description["parameters"]:
        if "." not in one["name"]:
            more = ". A dict gives its parameters too, with the choice under 'name'" if one["parts"] else ""
            more += ". It may be any scikit-learn classifier" * ("python" in one["parts"])
            entries.append((f"{python_name(one['name'])} : default={one['value']!r}", one["help"] + more))
    entries += [(f"{name} : default=None", text) for name, text in _COMMON.items()]
    sections = {"Parameters": entries}
    for part in description["parameters"]:
        for kind in part["parts"][:-1] if part["name"] == "learner" else ():  # the last is "python"
            sections.setdefault("Other Parameters", []).extend(
                (f"{python_name(one['name'])} : default={one['value']!r}", f"of {kind}: {one['help']}")
                for one in described(description["name"], {"learner": kind})["parameters"]
                if one["name"].startswith("learner.")
            )
    lines = [textwrap.fill(f"{description['name']}. {description['help']}", 100)]
    for title, terms in sections.items():
        lines += ["", title, "-" * len(title)]
        lines += [f"{term}\n{textwrap.indent(textwrap.fill(text, 96), '    ')}" for term, text in terms]
    return "\n".join(lines) + "\n"


def _fit_without_weights() -> Any:
    """scikit-learn gives weights to any estimator whose signature has them, as in bagging."""

    @wraps(Estimator.fit)
    def fit(self: Estimator, *args: Any, **more: Any) -> Estimator:
        return Estimator.fit(self, *args, **more)

    shown = [one for one in signature(fit).parameters.values() if one.name != "sample_weight"]
    setattr(fit, "__signature__", Signature(shown))
    return fit


def _estimator_class(method: str) -> type[Estimator]:
    description = described(method, {})
    defaults = {
        python_name(one["name"]): one["value"] for one in description["parameters"] if "." not in one["name"]
    }
    everything = defaults | dict.fromkeys(_COMMON)

    def __init__(self: Estimator, **params: Any) -> None:
        self.__dict__.update(everything)
        self.set_params(**params)

    keywords = (Parameter(name, Parameter.KEYWORD_ONLY, default=value) for name, value in everything.items())
    setattr(
        __init__, "__signature__", Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords])
    )
    return type(
        _class_name(method),
        (AugmentingEstimator if method in AUGMENTING_METHODS else Estimator,),
        {
            "__init__": __init__,
            "__doc__": _docstring(description),
            "__module__": "mdcbench",
            "_method": method,
            "_defaults": defaults,
            **({} if description["takes_weights"] else {"fit": _fit_without_weights()}),
        },
    )


CLASSES = {method: _estimator_class(method) for method in _core.method_names()}


def estimator(method: str, /, **params: Any) -> Estimator:
    """Any method by its name, such as "SFAM+".

    Parameters
    ----------
    method : str
        A name that `mdcbench methods` lists, in any letter case.
    **params
        Its parameters, those of its learner such as learner__trees, and n_jobs and random_state.
    """
    made = CLASSES[described(method, {})["name"]]().set_params(**params)
    made._described()  # refuses a wrong value here, and not only in fit
    return made


def load(path: str | os.PathLike[str]) -> Estimator:
    """The fitted estimator in a model file of `Estimator.save` or of `mdcbench train`.

    Parameters
    ----------
    path : str or path
        It holds classes as texts. Those of a target come back as numbers or truth values if all read as such.
    """
    pipeline = _core.Pipeline.load(path)
    method = pipeline.method_name()
    loaded = estimator(method, **not_default(method, pipeline.parameters()))
    loaded._adopt_loaded(pipeline)
    return loaded
