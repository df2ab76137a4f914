"""The scikit-learn estimator that every method is."""

import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from . import metrics
from ._classes import Classes, distinct_classes, target_names, values_of
from ._columns import add_column, add_texts, declared_categories, frame_of
from ._common import thread_count
from ._core import Frame, Pipeline, renamed_parameters
from ._parameters import (
    as_texts,
    described,
    flattened,
    library_name,
    nested_parameters,
    not_default,
    python_name,
    with_item_parameter,
    with_parameter,
)
from ._tables import as_table, beside, columns_of, index_of, labels_of, names_to_match
from ._worker import Estimators, generators_kept

Self = TypeVar("Self", bound="Estimator")

# Releases before 2.0 had these parameters of a learner or an augmenter as the method's own.
_MOVED_PARAMETERS = ("cost", "tolerance", "max_iterations", "trees", "min_leaf", "rounds", "rate", "leaves")


def _new_python() -> Estimators:
    """A learner's exception reaches the caller as it is. DCOM must hear that a rate has failed."""
    return Estimators(reported=FloatingPointError)


def _gives_probabilities(model: "Estimator") -> bool:
    if model._score_kind() in ("probability", "share"):
        return True
    raise AttributeError(
        f"{model._method} gives no probabilities as it is set up; use predict_scores, "
        "or a method that does, such as SFAM+"
    )


def _gives_decisions(model: "Estimator") -> bool:
    classes = getattr(model, "_classes", None)
    if model._score_kind() == "decision" and (not classes or classes.flat or classes.are_labels()):
        return True
    raise AttributeError(
        "decision_function is for decision values of one target or labels; use predict_scores"
    )


def _weights_of(X: Any, sample_weight: Any) -> Any:
    """One number for each row of the table X."""
    columns = columns_of(beside(X, sample_weight, "sample_weight"))
    try:
        (weights,) = (np.asarray(column, dtype=float) for column in columns)
    except (TypeError, ValueError):
        raise ValueError("sample_weight needs one number for each row; give groups as groups=...") from None
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise ValueError(f"sample_weight is {weights[bad[0]]} in row {bad[0] + 1}; give numbers of 0 or more")
    if not weights.any():
        raise ValueError("every sample_weight is zero; give some rows a weight above 0")
    return weights


class Estimator(ClassifierMixin, BaseEstimator):
    """A method of mdcbench, for one target or several. `mdcbench.estimator` makes any by its name.

    Attributes
    ----------
    classes_ : list of arrays
        The sorted classes of each target; one array if Y had one axis.
    held_out_accuracy_ : list of float
        Of each target, by the out-of-fold predictions of the training rows; empty if `fit` made none.
    n_features_in_ : int
    feature_names_in_ : array of str
        Only if X was a data frame.
    """

    _method: ClassVar[str]
    _defaults: ClassVar[Mapping[str, Any]]
    n_jobs: int | None
    random_state: Any
    _python: Estimators | None = None  # the fitted parts that live in Python
    # With scikit-learn's metadata routing, a search's groups and times reach the inner folds too.
    __metadata_request__fit = {"groups": True, "times": True}

    def _changed(self) -> dict[str, Any]:
        """The parameters that are not at their defaults, by the library's names."""
        values = {name: getattr(self, name) for name in self._defaults}
        changed = {name: value for name, value in values.items() if repr(value) != repr(self._defaults[name])}
        return dict(flattened(changed))

    def _described(self) -> dict[str, Any]:
        return described(self._method, self._changed(), _new_python())

    def _score_kind(self) -> Any:
        return self._scores if hasattr(self, "_scores") else self._described()["scores"]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters; if `deep`, also those of the chosen learner, such as learner__cost."""
        values: dict[str, Any] = super().get_params(deep=False)
        try:
            return values | nested_parameters(self._method, self._changed()) if deep else values
        except ValueError:  # fit reports it
            return values

    def set_params(self: Self, **params: Any) -> Self:
        """Sets parameters. learner__cost becomes an item of `learner`, which is then a dict."""
        for name in sorted(params, key=lambda name: "." in library_name(name)):
            part, _, inner = library_name(name).partition(".")
            part = python_name(part)
            if part not in ("n_jobs", "random_state", *self._defaults):
                described(self._method, {part: params[name]})  # raises an error with the nearest name
                raise ValueError(f"{self._method} has no parameter '{name}'; names are in lower case")
            value = getattr(self, part)
            if inner and isinstance(value, (list, tuple)):
                setattr(self, part, with_item_parameter(part, value, inner, params[name]))
            else:
                setattr(self, part, with_parameter(value, inner, params[name]) if inner else params[name])
        return self

    def _seed(self) -> int:
        if self.random_state is None:
            return 0
        if isinstance(self.random_state, Integral) and 0 <= int(self.random_state) < 2**64:
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def fit(
        self: Self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        times: Any = None,
        text: Sequence[str] = (),
        balanced: bool = False,
        hold_out: bool | None = None,
    ) -> Self:
        """Trains on the rows of X.

        Parameters
        ----------
        X : data frame, array or sparse matrix
            Numbers, texts, categories and dates, with any cells missing. It is scaled and encoded here.
        y : data frame, series or array
            A column of classes for each target. Each target learns from the rows that have it.
        sample_weight : array, optional
            A whole weight acts like that many copies of the row. Methods such as SFAM and KNN refuse weights.
        groups : array, optional
            Rows with one value stay together in the inner folds of the methods that have such.
        times : array of dates or numbers, or the name of such a column of X, optional
            Those folds then hold out spans of time. A column of X that is named here gives its hour, weekday
            and month as features, but not its trend.
        text : list of names, optional
            Columns to read as free text, besides those that look like it.
        balanced : bool
            True fits as if the parameter `balanced` were set.
        hold_out : bool, optional
            Whether to fit three more times for the out-of-fold predictions that `known` and `max_error` need.
            By default as `mdcbench train` does: on a small table. Auto and SFAM+ have them anyway.
        """
        if y is None:
            raise ValueError(f"{self._method} requires y to be passed, but the target y is None")
        X = as_table(X)
        table, named = beside(X, y, "y"), [str(label) for label in labels_of(X)]
        names, targets = named or [f"x{j}" for j in range(X.shape[1])], target_names(table)
        if both := sorted({*names} & {*targets}):
            raise ValueError(f"'{both[0]}' is a column of both X and y; drop it from X")
        nominal = declared_categories(X, names)
        frame = frame_of(X, names, dict.fromkeys(nominal, ()), fitted=False)
        given = [
            distinct_classes(name, add_texts(frame, name, cells), len(table))
            for name, cells in zip(targets, columns_of(table))
        ]
        reading = [("nominal", name) for name in nominal]
        reading += [("text", name) for name in ([text] if isinstance(text, str) else text)]
        if sample_weight is not None:
            frame.add_numbers("(sample_weight)", _weights_of(X, sample_weight))
            reading.append(("weight", "(sample_weight)"))
        for key, cells in (("group", groups), ("time", times)):
            if key == "time" and isinstance(cells, str):
                reading.append((key, cells))
            elif cells is not None:
                if len(columns := columns_of(beside(X, cells, f"{key}s"))) > 1:
                    raise ValueError(f"{key}s has {len(columns)} columns; give one value for each row")
                add: Any = add_texts if key == "group" else add_column
                add(frame, f"({key}s)", columns[0])
                reading += [(key, f"({key}s)"), ("ignore", f"({key}s)")]

        python, seed = _new_python(), self._seed()
        with generators_kept():
            pipeline, blocks = Pipeline.fit(
                self._method,
                as_texts(self._changed() | ({"balanced": True} if balanced else {}), python.objects),
                python,
                hasattr(self, "_training_blocks"),
                frame,
                targets,
                reading,
                seed,
                hold_out,
                thread_count(self.n_jobs),
            )
        if blocks:
            self._training_blocks = blocks  # which fit_transform has asked for
        self._python = python if pipeline.uses_python() else None
        self._adopt(pipeline, Classes.of(y, table, given, pipeline.class_names()), names, bool(named))
        return self

    def _adopt(self, pipeline: Pipeline, classes: Classes, names: list[str], named: bool) -> None:
        self._pipeline, self._classes, self._names = pipeline, classes, names
        self._scores = self._described()["scores"]
        self._read_features()
        self.classes_ = classes.sorted()
        self.held_out_accuracy_ = pipeline.held_out_accuracy()
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if named:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _read_features(self) -> None:
        self._needed, self._categories = {*self._pipeline.feature_names()}, self._pipeline.categories()

    def _adopt_loaded(self, pipeline: Pipeline) -> None:
        classes = Classes([values_of(names) for names in pipeline.class_names()], pipeline.target_names())
        self._adopt(pipeline, classes, pipeline.feature_names(), named=True)

    def _frame(self, X: Any, y: Any, role: str) -> Frame:
        """The columns of the table X, and those of y if there is one."""
        named = names_to_match(X, self._names if hasattr(self, "feature_names_in_") else ())
        if named is None and X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        names: list[str | None] = [*(named or self._names)]
        if named and self._needed.issubset(named):
            names = [name if name in self._needed else None for name in named]
        if y is None:
            return frame_of(X, names, self._categories, fitted=True)
        table, targets = beside(X, y, role), self._pipeline.target_names()
        by_label = dict(zip(map(str, () if self._classes.labels is None else self._classes.labels), targets))
        given = names_to_match(table, by_label)
        if given is None and table.shape[1] != len(targets):
            raise ValueError(f"{role} has {table.shape[1]} columns; give all {len(targets)} targets")
        if unknown := [name for name in given or () if name not in by_label]:
            raise ValueError(f"'{unknown[0]}' is not a target of this model; those are {', '.join(by_label)}")
        names = [None if name in targets else name for name in names]
        frame = frame_of(X, names, self._categories, fitted=True)
        for name, cells in zip([by_label[name] for name in given] if given else targets, columns_of(table)):
            add_texts(frame, name, cells)
        return frame

    def _predicted(self, X: Any, known: Any, max_error: float | None = None) -> tuple[Any, Any]:
        check_is_fitted(self)
        frame, threads = self._frame(X, known, "known"), thread_count(self.n_jobs)
        brief = X.shape[0] <= 8
        return self._pipeline.predict(self._python, frame, known is not None, max_error, threads, brief)

    def predict(self, X: Any, *, known: Any = None, max_error: float | None = None) -> Any:
        """Each row's classes, in the form and with the types of the y of `fit`.

        Parameters
        ----------
        X : data frame, array or sparse matrix
            A data frame's columns are found by name, and others are ignored. An array's go by their order.
        known : like y, optional
            The classes that the rows have already, with the others missing. They are kept, and used for the
            rest. One that training did not have counts as missing, with a warning.
        max_error : float, optional
            Abstain, with None, where confidence is too low to keep a target's error rate below this.
        """
        numbers = self._predicted(X := as_table(X), known, max_error)[0]
        return self._classes.decoded(numbers, index_of(X))

    def predict_scores(self, X: Any, *, known: Any = None) -> Any:
        """An array for each target, with a column for each of its `classes_`. Higher means likelier.

        With `known`, which is as in `predict`, they are probabilities.
        """
        scores = self._predicted(as_table(X), known)[1]
        return self._classes.split(scores)

    def explain(self, X: Any, y: Any = None, *, row: int | None = None) -> Any:
        """A data frame of what each column (down) is worth to each target (across).

        Parameters
        ----------
        X, y : as in `fit`
            Rows that training has not seen. A value is the rise in log loss when the column is shuffled.
        row : int, optional
            In place of y, the place of one row of X, from 0. A value is then how much more confidence its
            cell gives the model in its answer than the other rows' cells would.
        """
        check_is_fitted(self)
        if (y is None) == (row is None) or (row or 0) < 0:
            raise ValueError("give either y, the rows' true classes, or row, the place of one row from 0")
        frame = self._frame(as_table(X), y, "y")
        values = self._pipeline.explain(self._python, frame, row, thread_count(self.n_jobs))
        targets = self._pipeline.target_names()
        return pd.DataFrame(np.reshape(values, (len(targets), -1)).T, self._pipeline.feature_names(), targets)

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Any, *, known: Any = None) -> Any:
        """`predict_scores` of a method whose scores are probabilities or shares of votes."""
        return self.predict_scores(X, known=known)

    @available_if(_gives_decisions)
    def decision_function(self, X: Any) -> Any:
        """`predict_scores` in scikit-learn's form, in which a target with two classes has one value a row."""
        scores = self.predict_scores(X)
        if not self._classes.are_labels():
            return scores
        values = np.nan_to_num(np.diff(scores)[..., 0] / 2)
        return values if self._classes.flat else values.T

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The Hamming Score: the share of all cells that are predicted right, by any rows' weights."""
        if sample_weight is None:
            return metrics.scorer("hamming_score")(self, X, y)
        return metrics._weighted_hamming_score(y, self.predict(X), _weights_of(as_table(X), sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, which `mdcbench.load` and the command line read.

        It holds no code, so a Python learner, PIST and DCOM are refused: pickle such an estimator.
        """
        check_is_fitted(self)
        self._pipeline.save(path)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_pipeline" in state:
            state["_pipeline"] = self._pipeline.to_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_pipeline" in state:
            self._pipeline = Pipeline.from_bytes(state["_pipeline"], self._python)
            self._read_features()
        if "balanced" not in state:
            self._rename_old_parameters()
        for name, value in self._defaults.items():  # a parameter may be newer than the pickle
            self.__dict__.setdefault(name, value)

    def _rename_old_parameters(self) -> None:
        """For an estimator that a release before 2.0 pickled. There, None left a moved parameter unset."""
        names = {*self._defaults, *_MOVED_PARAMETERS} & self.__dict__.keys()
        old = {name: value for name in names if (value := self.__dict__.pop(name)) is not None}
        self.__dict__.update(self._defaults)
        renamed = renamed_parameters(self._method, as_texts(dict(flattened(old))))
        self.set_params(**not_default(self._method, renamed))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_pipeline")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, for scikit-learn before 1.6."""
        return {
            "X_types": ["2darray", "sparse", "string"],
            "allow_nan": True,
            "multioutput": True,
            "multilabel": True,
            "_xfail_checks": {"check_sample_weights_invariance": "the order of the rows has an effect"},
        }
