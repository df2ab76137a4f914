"""The user's classes: to the library as texts, and back as they were given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ._columns import text_of
from ._core import no_class
from ._tables import labels_of


def target_names(table: Any) -> list[str]:
    """The library's names. Numbers would not do, as pandas gives the same ones to the columns of X."""
    labels = labels_of(table)
    named = labels and all(isinstance(label, str) and label for label in labels)
    return labels if named else [f"y{j}" for j in range(table.shape[1])]


def values_of(names: Sequence[str]) -> Any:
    """Classes that are known only as texts: numbers or truth values, if all are written as such."""
    if set(names) <= {"False", "True"}:
        return np.array([name == "True" for name in names])
    for kind in (int, float):
        try:
            values = np.array([kind(name) for name in names])
        except ValueError:
            continue
        reads_back = all(name in (str(value), text_of(value)) for name, value in zip(names, values))
        if reads_back and len({*values}) == len(names):
            return values
    return np.array(names, dtype=object)


def distinct_classes(name: str, values: Any, rows: int) -> dict[str, Any]:
    """The distinct values of a target, by their texts."""
    if any(isinstance(value, (list, set, dict, np.ndarray)) for value in values):
        raise ValueError(f"target '{name}' has lists; give each label a column, as MultiLabelBinarizer does")
    reals = np.array([value for value in values if isinstance(value, (float, complex, np.inexact))])
    if np.isinf(reals).any() or (2 * len(reals) > rows and (reals != reals.real.round()).any()):
        raise ValueError(
            f"Unknown label type: target '{name}' is continuous; cut it into classes, as pandas.cut does"
        )
    by_text = {text_of(value): value for value in values}
    if len(by_text) < len(values):
        raise ValueError(
            f"target '{name}' has classes that are written alike, such as 1 and '1'; give it one type"
        )
    return by_text


class LabelClasses(list[Any]):
    """The classes of targets that have two each. scikit-learn also indexes them by a table of 0 and 1."""

    def __getitem__(self, at: Any) -> Any:
        if np.ndim(at) == 2:
            return np.column_stack([classes[column] for classes, column in zip(self, at.T)])
        return super().__getitem__(at)


@dataclass
class Classes:
    """The classes of a fitted model, and the form in which Y was given."""

    values: list[Any]  # for each target, an array in the library's order
    labels: Any  # of the targets, or None if Y was an array
    flat: bool = False  # whether Y had one axis
    dtype: Any = None  # of Y, if it was an array
    library: str = "pandas"  # of Y, if it was none

    @classmethod
    def of(
        cls, Y: Any, table: Any, given: Sequence[dict[str, Any]], names: Sequence[Sequence[str]]
    ) -> "Classes":
        """`table` is Y by as_table, `given` is from distinct_classes, and `names` from the library."""
        # A label that is never on gets its second class from the others.
        anywhere = {text: value for target in given for text, value in target.items()}
        if isinstance(table, nw.DataFrame):
            library = table.implementation.value
            form = cls([], table.columns, nw.dependencies.is_into_series(Y), library=library)
            dtypes = table.to_native().dtypes if library == "pandas" else [None] * len(given)
        else:
            plain = Y if sparse.issparse(Y) else np.asarray(Y)
            mixed = plain.dtype.kind == "U" and not all(isinstance(value, str) for value in anywhere.values())
            mixed = mixed or any(text not in anywhere for texts in names for text in texts)
            form = cls([], None, plain.ndim == 1, object if mixed else plain.dtype)
            dtypes = [object if plain.dtype.kind in "OSU" else None] * len(given)
        for own, texts, dtype in zip(given, names, dtypes):
            cells = [own[text] if text in own else anywhere.get(text, text) for text in texts]
            series = pd.Series(cells, dtype=dtype if own.keys() >= set(texts) else None)
            form.values.append(series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array)
        return form

    def are_labels(self) -> bool:
        return all(len(values) == 2 for values in self.values)

    def order(self, target: int) -> NDArray[np.intp]:
        """The library's classes as scikit-learn sorts them."""
        try:
            return np.argsort(np.asarray(self.values[target]), kind="stable")
        except TypeError:
            return np.arange(len(self.values[target]))

    def sorted(self) -> Any:
        classes = [np.asarray(values)[self.order(j)] for j, values in enumerate(self.values)]
        return self.packed(LabelClasses(classes) if self.are_labels() else classes)

    def packed(self, by_target: Sequence[Any]) -> Any:
        return by_target[0] if self.flat else by_target

    def decoded(self, numbers: Any, index: Any) -> Any:
        rows = np.asarray(numbers, dtype=np.intp).reshape(-1, len(self.values))
        abstained = rows == no_class
        if any_abstained := abstained.any():
            columns = [
                np.array([*pd.Series(values), None], dtype=object).take(column)
                for values, column in zip(self.values, np.where(abstained, -1, rows).T)
            ]
        else:
            columns = [values.take(column) for values, column in zip(self.values, rows.T)]
        if self.labels is None:
            cells = np.array(columns, dtype=object if any_abstained else self.dtype).T
            return cells[:, 0] if self.flat else cells
        if self.library != "pandas":
            lists = {
                label: pd.Series(column, dtype=object).tolist() for label, column in zip(self.labels, columns)
            }
            frame = nw.from_dict(lists, backend=self.library)
            return (frame[self.labels[0]] if self.flat else frame).to_native()
        if self.flat:
            return pd.Series(columns[0], index=index, name=self.labels[0])
        return pd.DataFrame(dict(zip(self.labels, columns)), index=index, copy=False)

    def split(self, scores: Any) -> Any:
        """An array of scores for each target, with the columns of sorted()."""
        ends = np.cumsum([len(values) for values in self.values])
        blocks = np.split(np.asarray(scores).reshape(-1, ends[-1]), ends[:-1], axis=1)
        return self.packed([block[:, self.order(j)] for j, block in enumerate(blocks)])
