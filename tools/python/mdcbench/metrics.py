"""The metrics of mdcbench, for several targets with any number of classes.

Each is a function of this module, named as in a config:

    hamming_score(y_true, y_pred)
    log_loss(y_true, model.predict_proba(X), model.classes_)

Classes are matched as `mdcbench score` matches them, and targets by name if both sides are data frames with
the same columns. A metric that is undefined on the rows gives NaN, and one that does not apply a ValueError.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _core
from ._classes import target_names
from ._columns import add_texts, text_of
from ._tables import as_table, columns_of, labels_of, require_same_order

_METRICS = {metric["name"]: metric for metric in _core.describe_metrics()}
__all__ = ["scorer", *_METRICS]


def _in_order_of(model: Any, table: Any) -> Any:
    """A table with its columns in the order of another's, if both have the same names."""
    ours, theirs = labels_of(table), labels_of(model)
    return table[:, [*map(ours.index, theirs)]] if ours != theirs and {*ours} == {*theirs} else table


def _paired(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    """Both as tables, with the same rows and the same columns in the same order."""
    true, predicted = as_table(y_true, "y_true"), as_table(y_pred, "y_pred")
    if true.shape != predicted.shape:
        raise ValueError(f"y_true has the shape {true.shape} and y_pred has {predicted.shape}")
    require_same_order(true, predicted, "y_true", "y_pred")
    return true, _in_order_of(true, predicted)


def _measure(metric: str, y_true: Any, y_pred: Any, scores: Any = (), classes: Any = ()) -> float:
    true, predicted = _paired(y_true, y_pred)
    names, left, right = target_names(true), _core.Frame(), _core.Frame()
    for frame, table in ((left, true), (right, predicted)):
        for name, cells in zip(names, columns_of(table)):
            add_texts(frame, name, cells)
    for name, block, values in zip(names, scores, classes):
        for value, column in zip(values, block.T):
            right.add_numbers(f"{name}={text_of(value)}", np.where(column == -np.inf, np.nan, column))
    value = _core.measure(metric, left, right)
    return float("nan") if value is None else float(value)


def _weighted_hamming_score(y_true: Any, y_pred: Any, weights: Any) -> float:
    """The mean over the targets of the weighted share of rows that are right. Missing cells do not count."""
    true, predicted = _paired(y_true, y_pred)
    shares = []
    for cells, answers in zip(columns_of(true), columns_of(predicted)):
        right = [text_of(cell) == text_of(answer) for cell, answer in zip(cells, answers)]
        if (counted := weights * pd.notna(np.array([*cells], dtype=object))).any():
            shares.append(np.average(right, weights=counted))
    return float(np.mean(shares))


def _function(metric: dict[str, Any]) -> Callable[..., float]:
    def of_classes(y_true: Any, y_pred: Any) -> float:
        """y_true, y_pred : data frame or array
        A column of classes for each target."""
        return _measure(metric["name"], y_true, y_pred)

    def of_scores(y_true: Any, scores: Any, classes: Any) -> float:
        """y_true : data frame or array
            A column of classes for each target.
        scores, classes : list of arrays
            For each target: a column of scores for each class, and those classes."""
        if not isinstance(scores, list):
            scores, classes = [scores], [classes]
        scores = [np.asarray(block, dtype=float) for block in scores]
        if len(scores) != len(classes) or any(b.shape[1:] != (len(c),) for b, c in zip(scores, classes)):
            raise ValueError(
                "the scores need an array for each target, with a column for each of its classes"
            )
        likeliest = np.array([np.array(c, object)[b.argmax(1)] for b, c in zip(scores, classes)]).T
        return _measure(metric["name"], y_true, likeliest, scores, classes)

    forms: list[Callable[..., float]] = [of_classes, of_scores]
    function = forms[int(metric["needs_scores"])]
    function.__name__ = function.__qualname__ = metric["name"]
    function.__doc__ = (
        f"{metric['title']}; {'higher' if metric['higher_is_better'] else 'lower'} is better.\n\n"
        f"        Parameters\n        ----------\n        {function.__doc__}\n"
    )
    return function


globals().update({name: _function(metric) for name, metric in _METRICS.items()})
if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., float]: ...


@dataclass
class _Scorer:
    metric: str

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        metric = _METRICS[self.metric]
        answers = [predicted := as_table(estimator.predict(X), "y_pred")]
        y = _in_order_of(predicted, as_table(y, "y"))
        require_same_order(X, y, "X", "y")
        if metric["needs_scores"]:
            scores = getattr(estimator, "predict_scores", None) or estimator.predict_proba
            answers = [scores(X), estimator.classes_]
        value: float = globals()[self.metric](y, *answers)
        return value if metric["higher_is_better"] else -value


def scorer(metric: str) -> Callable[[Any, Any, Any], float]:
    """A metric as the `scoring` of scikit-learn's searches, for any estimator.

    Parameters
    ----------
    metric : str
        The name of a function of this module. A loss is negated, as scikit-learn takes higher for better.
    """
    if metric not in _METRICS:
        raise ValueError(f"there is no metric '{metric}'; use one of {', '.join(_METRICS)}")
    return _Scorer(metric)
