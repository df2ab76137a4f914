"""Arrays, sparse matrices and data frames as the library's columns."""

import datetime
from array import array
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ._core import Frame

_NUMBERS = (Real, Decimal)
_DATES = (datetime.date, np.datetime64)
_DAY = pd.Timedelta(days=1)


def as_table(X: Any, role: str = "X") -> Any:
    """A data frame, a sparse matrix or an array, with rows and columns."""
    if not isinstance(X, pd.DataFrame) and not sparse.issparse(X):
        cells = np.asarray(X)
        # NumPy turns a list of numbers and texts into texts alone.
        X = np.asarray(X, dtype=object) if isinstance(X, Sequence) and cells.dtype.kind == "U" else cells
    if X.ndim != 2:
        raise ValueError(
            f"{role} must have rows and columns, and has the shape {X.shape}. Reshape your data "
            f"with {role}.reshape(1, -1) for one row or {role}.reshape(-1, 1) for one column"
        )
    if X.shape[1] == 0:
        raise ValueError(f"{role} has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    return X


def column_names(X: Any) -> list[str] | None:
    """None unless it is a data frame whose columns all have texts as names."""
    names = X.columns.tolist() if isinstance(X, pd.DataFrame) else [None]
    return names if all(isinstance(name, str) for name in names) else None


def is_missing(cell: Any) -> bool:
    return cell is None or cell is pd.NA or (isinstance(cell, (*_NUMBERS, *_DATES)) and bool(cell != cell))


def text_of(cell: Any) -> str:
    """As in a CSV file. A whole number has no point, which pandas adds for a missing cell's sake."""
    if isinstance(cell, (float, np.floating)) and float(cell).is_integer() and abs(float(cell)) < 2**53:
        return str(int(cell))
    if isinstance(cell, bytes):
        return cell.decode()
    return "" if is_missing(cell) else str(cell)


def add_texts(frame: Frame, name: str, cells: Any) -> None:
    codes, values = pd.factorize(np.asarray(cells) if cells.dtype == object else cells)
    frame.add_coded_categories(name, ["", *map(text_of, values)], (codes + 1).astype(np.uint32))


def _add_dates(frame: Frame, name: str, cells: Any) -> None:
    days = (pd.to_datetime(pd.Series(cells), utc=True) - pd.Timestamp(0, tz="UTC")) / _DAY
    frame.add_dates(name, days.to_numpy(dtype=float))


def _add_objects(frame: Frame, name: str, cells: list[Any]) -> None:
    kinds = set(map(type, cells))
    if kinds == {str}:
        return frame.add_categories(name, cells)
    if kinds <= {int, float}:
        return frame.add_numbers(name, array("d", cells))
    cells = [None if is_missing(cell) else cell for cell in cells]
    kinds = {type(cell) for cell in cells if cell is not None}
    if any(issubclass(kind, (complex, np.complexfloating)) for kind in kinds):
        raise ValueError(f"Complex data not supported, as in column '{name}'; split it into two columns")
    if kinds and all(issubclass(kind, (datetime.timedelta, np.timedelta64)) for kind in kinds):
        frame.add_numbers(name, (pd.to_timedelta(pd.Series(cells)) / _DAY).to_numpy(dtype=float))
    elif bool not in kinds and all(issubclass(kind, _NUMBERS) for kind in kinds):
        frame.add_numbers(name, array("d", [np.nan if cell is None else cell for cell in cells]))
    elif kinds == {pd.Period}:
        _add_dates(frame, name, [cell and cell.start_time for cell in cells])
    elif all(issubclass(kind, _DATES) for kind in kinds):
        _add_dates(frame, name, cells)
    else:
        frame.add_categories(name, [text_of(cell) for cell in cells])


def add_series(frame: Frame, name: str, cells: Any) -> None:
    if isinstance(cells.dtype, pd.CategoricalDtype) or cells.dtype.kind == "b":
        add_texts(frame, name, cells)
    elif cells.dtype.kind in "iuf":
        plain = isinstance(cells.dtype, np.dtype)
        frame.add_numbers(name, np.asarray(cells if plain else cells.astype(float), dtype=float))
    elif cells.dtype.kind == "M":
        _add_dates(frame, name, cells)
    else:
        _add_objects(frame, name, cells.tolist())


def frame_of(X: Any, names: Sequence[str | None], typed: bool) -> Frame:
    """X is from as_table. A column whose name is None is left out.

    Unless `typed`, a model will say what kind each column is, and a data frame's dtypes may be ignored.
    """
    frame = Frame()
    if sparse.issparse(X):
        if X.dtype.kind == "c":
            raise ValueError("Complex data not supported; split each column into two")
        X = sparse.csc_matrix(X, dtype=float, copy=True)
        X.sum_duplicates()
        rows = X.indices.astype(np.uint32)
        for name, first, last in zip(names, X.indptr, X.indptr[1:]):
            frame.add_sparse_numbers(str(name), X.shape[0], rows[first:last], X.data[first:last])
    elif isinstance(X, pd.DataFrame) and (
        typed or len(X) > 32
    ):  # each column costs pandas more than 32 cells do
        for name, (_, cells) in zip(names, X.items()):
            if name is not None:
                add_series(frame, name, cells)
    elif isinstance(X, np.ndarray) and X.dtype.kind in "biuf":
        for name, cells in zip(names, X.T):
            frame.add_numbers(str(name), cells.astype(float, copy=False))
    else:
        objects = (
            pd.DataFrame(X).to_numpy(dtype=object) if isinstance(X, np.ndarray) else X.to_numpy(dtype=object)
        )
        for name, cells in zip(names, objects.T.tolist()):
            if name is not None:
                _add_objects(frame, name, cells)
    return frame
