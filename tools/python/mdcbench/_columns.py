"""The cells of a table as the library's columns."""

import datetime
from collections.abc import Container, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy import sparse

from ._core import Frame
from ._tables import columns_of

_NUMBERS = (Real, Decimal)
_TRUTHS = (bool, np.bool_)
_DATES = (datetime.date, np.datetime64, pd.Period)
_SAME_TRUTH = {"0": "False", "1": "True", "False": "0", "True": "1"}
_DAY = np.timedelta64(1, "D")


def _is_missing(cell: Any) -> bool:
    return cell is None or cell is pd.NA or (isinstance(cell, (*_NUMBERS, *_DATES)) and bool(cell != cell))


def text_of(cell: Any) -> str:
    """As in a CSV file. A whole number has no point, which pandas adds for a missing cell's sake."""
    if isinstance(cell, (float, np.floating)):
        cell = int(cell) if abs(float(cell)) < 2**53 and float(cell).is_integer() else float(cell)
    return cell.decode() if isinstance(cell, bytes) else "" if _is_missing(cell) else str(cell)


def add_texts(frame: Frame, name: str, cells: Any, categories: Container[str] = ()) -> Any:
    """Adds an array or a series as categories, and returns its distinct values.

    A truth value and the number 0 or 1 stand for each other, where the model's `categories` have only one.
    """
    if isinstance(cells, nw.Series):
        exact = (cells.dtype.is_integer() or cells.dtype == nw.Boolean) and not cells.null_count()
        cells = cells.to_numpy() if exact else np.fromiter(cells.to_list(), object)
    try:
        codes, values = pd.factorize(cells)
    except TypeError:  # a cell such as a list has no hash
        codes, values = np.arange(len(cells)), cells
    texts = [
        _SAME_TRUTH[text] if text not in categories and _SAME_TRUTH.get(text, "") in categories else text
        for text in map(text_of, values)
    ]
    frame.add_categories(name, ["", *texts], (codes + 1).astype(np.uint32))
    return values


def _moment(cell: Any) -> Any:
    """In UTC. Microseconds reach far beyond the years 1677 to 2262 of pandas' nanoseconds."""
    if isinstance(cell, pd.Period):
        return np.datetime64(cell.asfreq("us", "start").ordinal, "us")
    if getattr(cell, "tzinfo", None):
        return np.datetime64(cell.replace(tzinfo=None), "us") - np.timedelta64(cell.utcoffset())
    return np.datetime64(cell, "us")


def _typed(objects: list[Any], truths_are_numbers: bool) -> Any:
    """An array of numbers, durations or dates if all the cells are such, and else of objects."""
    kinds = set(map(type, objects))
    if kinds <= {int, float}:
        return np.array(objects, float)
    if str in kinds:
        return np.fromiter(objects, object)
    objects = [None if _is_missing(cell) else cell for cell in objects]
    kinds = {type(cell) for cell in objects if cell is not None}
    if any(issubclass(kind, (complex, np.complexfloating)) for kind in kinds):
        return np.array(objects, complex)
    if kinds and all(issubclass(kind, (datetime.timedelta, np.timedelta64)) for kind in kinds):
        return np.array(objects, "timedelta64[us]")
    if all(truths_are_numbers if kind in _TRUTHS else issubclass(kind, _NUMBERS) for kind in kinds):
        return np.array(objects, float)
    if all(issubclass(kind, _DATES) for kind in kinds):
        return np.array([*map(_moment, objects)])
    return np.fromiter(objects, object)


def add_column(frame: Frame, name: str, cells: Any, truths_are_numbers: bool = False) -> None:
    """Adds an array or a series as the kind of column that its cells suggest."""
    if isinstance(cells, nw.Series):
        plain = cells.dtype.is_numeric() or cells.dtype.is_temporal() or cells.dtype == nw.Boolean
        cells = cells.to_numpy() if plain else _typed(cells.to_list(), truths_are_numbers)
    if cells.dtype == object:
        cells = _typed(cells.tolist(), truths_are_numbers)
    kind = cells.dtype.kind
    if kind == "c":
        raise ValueError(f"Complex data not supported, as in column '{name}'; split it into two columns")
    if kind == "M":
        frame.add_dates(name, (cells.astype("datetime64[us]") - np.datetime64(0, "us")) / _DAY)
    elif kind == "m":
        frame.add_numbers(name, cells / _DAY)
    elif kind in "iuf" or (kind == "b" and truths_are_numbers):
        frame.add_numbers(name, cells.astype(float, copy=False))
    else:
        add_texts(frame, name, cells)


def declared_categories(X: Any, names: Sequence[str]) -> list[str]:
    """The columns whose type says that they hold categories."""
    dtypes = X.schema.values() if isinstance(X, nw.DataFrame) else ()
    return [name for name, dtype in zip(names, dtypes) if dtype in (nw.Categorical, nw.Enum)]


def frame_of(
    X: Any, names: Sequence[str | None], categories: Mapping[str, Container[str]], fitted: bool
) -> Frame:
    """The table X, without the columns whose name is None. Those in `categories` hold categories.

    For a model that is `fitted`, no other column does.
    """
    frame = Frame()
    if sparse.issparse(X):
        if X.dtype.kind == "c":
            raise ValueError("Complex data not supported; split each column into two")
        X = sparse.csc_matrix(X, dtype=float, copy=True)
        X.sum_duplicates()
        rows = X.indices.astype(np.uint32)
        for place, (name, first, last) in enumerate(zip(map(str, names), X.indptr, X.indptr[1:])):
            if name in categories:
                add_texts(frame, name, X[:, place].toarray().ravel(), categories[name])
            else:
                frame.add_sparse_numbers(name, X.shape[0], rows[first:last], X.data[first:last])
        return frame
    if isinstance(X, nw.DataFrame) and X.implementation.is_pandas() and len(X) <= 500:
        X = X.to_native().to_numpy(dtype=object)  # taking out a column costs more than 500 cells do
    for column, cells in zip(names, columns_of(X)):
        if column is None:
            continue
        if len(cells) <= 32 and all(type(cell) is str and cell not in _SAME_TRUTH for cell in cells):
            # For a few words, this is quicker than finding the equal ones.
            frame.add_categories(column, [*cells], np.arange(len(cells), dtype=np.uint32))
        elif column in categories:
            add_texts(frame, column, cells, categories[column])
        else:
            add_column(frame, column, cells, truths_are_numbers=fitted)
    return frame
