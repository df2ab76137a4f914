"""Significance tests on anyone's scores."""

import json
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd

from . import _core
from ._common import Shown


class Comparison(Shown):
    """The tests of `compare`. It shows as their tables.

    Attributes
    ----------
    ranks : data frame
        Each method's average rank, with a column for each metric.
    wilcoxon, t_test : data frame
        A row for each metric and each method that the control meets. The t-test needs folds.
    friedman : data frame
        A row for each metric, with the critical difference.
    """

    def __init__(self, text: str, html: str, tests: dict[str, Any]) -> None:
        super().__init__(text, html)
        self.ranks = pd.DataFrame({test["metric"]: test.pop("average_ranks") for test in tests["friedman"]})
        self.wilcoxon, self.t_test, self.friedman = (
            pd.DataFrame(tests[key]) for key in ("wilcoxon", "t_test", "friedman")
        )


def compare(
    scores: Any,
    *,
    control: str | None = None,
    against: Sequence[str] = (),
    metrics: Sequence[str] = (),
    lower_is_better: bool = False,
    higher_is_better: bool = False,
    folds: int | None = None,
) -> Comparison:
    """Ranks and the Wilcoxon, Friedman and corrected t-tests, as `mdcbench compare` gives them.

    Parameters
    ----------
    scores : data frame
        Long, as `Results.scores` is; or wide, with a column for each method and the data sets as its index or
        in a column "dataset".
    control : str, optional
        The method that meets the others; by default the first.
    against, metrics : list of str, optional
        Those others, and the metrics to compare; by default all.
    lower_is_better, higher_is_better : bool, default=False
        For the metrics whose names do not tell.
    folds : int, optional
        The folds of one repeat, if the frame's folds count on through repeats.
    """
    if folds is not None and not (isinstance(folds, Integral) and int(folds) >= 2):
        raise ValueError(f"folds is {folds!r}; give a whole number from 2")
    if not isinstance(scores, pd.DataFrame) and nw.dependencies.is_into_dataframe(scores):
        scores = nw.from_native(scores).to_dict(as_series=False)
    scores = pd.DataFrame(scores)
    if any(scores.index.names):
        scores = scores.reset_index()
    elif "dataset" not in {str(name).lower().replace(" ", "").replace("_", "") for name in scores.columns}:
        scores = scores.set_axis([f"set {name}" if isinstance(name, int) else name for name in scores.index])
        scores = scores.rename_axis("dataset").reset_index()
    against, metrics = ([names] if isinstance(names, str) else [*names] for names in (against, metrics))
    control = None if control is None else str(control)
    csv = scores.to_csv(index=False)
    text, html, tests = _core.compare(
        csv, control, against, metrics, lower_is_better, higher_is_better, folds
    )
    return Comparison(text, html, json.loads(tests))
