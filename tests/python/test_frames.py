"""The same cells give the same model and the same answers, whatever holds them."""

import datetime as dt
import pickle
from typing import Any

import mdcbench
import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

ROWS = 600  # above 500, a frame of pandas is read column by column


@pytest.fixture
def plain() -> Any:
    random = np.random.default_rng(3)
    X = pd.DataFrame(random.normal(size=(ROWS, 3)), columns=["a", "b", "c"])
    Y = pd.DataFrame(
        (X.to_numpy()[:, :2] + random.normal(size=(ROWS, 2)) > 0).astype(int), columns=["p", "q"]
    )
    return X, Y


def fitted(X: Any, Y: Any, **more: Any) -> Any:
    return mdcbench.BR().fit(X, Y, **{"hold_out": False, **more})


def scores(model: Any, X: Any, **more: Any) -> Any:
    return np.hstack(model.predict_scores(X, **more))


def assert_same(one: Any, other: Any) -> None:
    np.testing.assert_allclose(one, other, atol=1e-6)


def in_library(library: str, table: Any) -> Any:
    pytest.importorskip(library)
    lists = {name: cells.astype(object).where(cells.notna(), None).tolist() for name, cells in table.items()}
    return nw.from_dict(lists, backend=library)


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
@pytest.mark.warns("imputed_cells", "unlabelled_rows")
def test_other_libraries_frames_are_read_as_those_of_pandas(library: str, table: Any) -> None:
    X, Y = table
    Y = Y.astype({"grade": "Int64"}).mask(np.eye(90, 3, dtype=bool))
    X = X.assign(code=X.code.cat.rename_categories(str), member=X.member.mask(X.index == 5))
    their_X = in_library(library, X).with_columns(nw.col("code").cast(nw.Categorical))
    their_Y = in_library(library, Y).to_native()
    ours, theirs = fitted(X, Y), pickle.loads(pickle.dumps(fitted(their_X.to_native(), their_Y)))
    turned = their_X[:, ::-1].to_native()
    for model, rows in ((ours, turned), (theirs, turned), (theirs, X)):
        assert_same(scores(model, rows), scores(ours, X))
    batch = turned.lazy() if library == "polars" else turned.to_batches()[0]
    assert_same(scores(ours, batch), scores(ours, X))

    predicted = theirs.predict(turned)
    assert isinstance(predicted, type(their_Y))
    assert nw.from_native(predicted).to_dict(as_series=False) == ours.predict(X).to_dict("list")
    assert nw.from_native(predicted).schema == nw.from_native(their_Y).schema
    one = fitted(turned, their_Y["grade"]).predict(turned)
    assert isinstance(one, type(their_Y["grade"])) and len(one) == 90
    assert theirs.score(turned[3:], their_Y.select(["tint", "late", "grade"])[3:]) == ours.score(X[3:], Y[3:])


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
def test_compare_takes_their_frames(library: str) -> None:
    wide = pd.DataFrame({"dataset": [*"uvw"], "A": [0.1, 0.2, 0.6], "B": [0.3, 0.4, 0.5]})
    ranks = mdcbench.compare(in_library(library, wide).to_native(), lower_is_better=True).ranks
    assert ranks.iloc[:, 0].to_dict() == pytest.approx({"A": 4 / 3, "B": 5 / 3})


@pytest.mark.parametrize(
    "names", [[7, 3, 5], [0, 1, 2], [("m", 1), ("m", 2), ("n", 1)], ["a", 1, 2.5]], ids=str
)
def test_any_name_finds_its_column(names: Any, plain: Any) -> None:
    X, Y = plain
    named_X, named_Y = X.set_axis(pd.Index(names), axis=1), Y.set_axis(pd.Index(names[1:]), axis=1)
    model, usual = fitted(named_X, named_Y, hold_out=True), fitted(X, Y, hold_out=True)
    turned_X, turned_Y = named_X.iloc[:, ::-1], named_Y.iloc[:, ::-1]
    model.save("m")
    for one in (model, mdcbench.load("m")):
        assert_same(scores(one, turned_X), scores(usual, X))
    assert model.predict(turned_X).columns.equals(named_Y.columns)
    assert_same(scores(model, turned_X, known=turned_Y.iloc[:, :1]), scores(usual, X, known=Y[["q"]]))
    for metric in ("hamming_score", "macro_auc"):
        scorer = mdcbench.metrics.scorer(metric)
        assert scorer(model, turned_X, turned_Y) == pytest.approx(scorer(usual, X, Y))
    with pytest.raises(ValueError, match="no column"):
        model.predict(named_X.iloc[:, 1:])


def test_a_frame_without_names_goes_by_order(plain: Any) -> None:
    X, Y = plain
    model = fitted(X, Y)
    assert_same(scores(model, pd.DataFrame(X.to_numpy())), scores(model, X))


def test_one_index_in_two_orders_is_refused(plain: Any) -> None:
    X, Y = plain
    model, turned = fitted(X, Y, hold_out=True), Y[::-1]
    for attempt in (
        lambda: fitted(X, turned),
        lambda: fitted(X, turned.p),
        lambda: fitted(X, Y, groups=turned.p),
        lambda: fitted(X, Y, times=turned.p),
        lambda: model.predict(X, known=turned),
        lambda: model.explain(X, turned),
        lambda: fitted(X, Y.to_numpy()).score(X, turned),
        lambda: mdcbench.metrics.exact_match(turned, model.predict(X)),
    ):
        with pytest.raises(ValueError, match="same index in different orders"):
            attempt()
    assert model.score(X, Y.set_axis(Y.index + 1)) == model.score(X, Y)


def test_truth_values_are_0_and_1_in_any_form(plain: Any) -> None:
    X, Y = plain[0] > 0, plain[1]
    array = X.to_numpy()
    forms = [
        X,
        X.astype("boolean"),
        X.astype(int),
        array,
        array * 1.0,
        array.tolist(),
        sparse.csr_matrix(array),
    ]
    expected = fitted(X, Y).predict(X).to_numpy()
    for training in forms:
        model = fitted(training, Y)
        assert np.array_equal(model.predict(training), expected)
        for rows in forms:
            assert_same(scores(model, rows), scores(model, training))


def test_truth_values_as_text_are_read_alike_in_few_rows_and_in_many(plain: Any) -> None:
    X, Y = plain
    model = fitted(X.assign(a=np.select([X.a > 0.5, X.a < -0.5], ["1", "0"], "unsure")), Y)
    new = X.assign(a=np.where(X.a > 0, "True", "False"))
    assert_same(scores(model, new[:8]), scores(model, new)[:8])


@pytest.mark.parametrize(
    "categories",
    [
        pd.period_range("2020-01", periods=3, freq="M"),
        pd.date_range("2020-01-01", periods=3),
        pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo"),
        pd.to_timedelta([1, 2, 3], "h"),
        pd.interval_range(0, 3),
        np.float32([0.1, 1e-5, 3]),
        [2**60, 2**60 + 1, 5],
    ],
    ids=lambda categories: type(categories[0]).__name__,
)
def test_a_category_is_the_same_in_few_rows_and_without_its_dtype(categories: Any, plain: Any) -> None:
    X, Y = plain
    codes = (X.a > 0).astype(int) + (X.b > 0)
    typed = X[["c"]].assign(kind=pd.Categorical.from_codes(codes, categories))
    model, lettered = fitted(typed, Y), X[["c"]].assign(kind=np.array([*"xyz"])[codes])
    np.testing.assert_allclose(scores(model, typed), scores(fitted(lettered, Y), lettered), atol=1e-3)
    for rows in (typed[:5], typed.astype({"kind": object}), typed.to_numpy(object)):
        assert_same(scores(model, rows), scores(model, typed)[: len(rows)])


@pytest.mark.parametrize(
    "form",
    [
        lambda day: day,
        lambda day: dt.datetime.combine(day, dt.time(2), dt.timezone(dt.timedelta(hours=2))),
        np.datetime64,
        lambda day: pd.Period(year=day.year, month=day.month, day=day.day, freq="D"),
    ],
)
def test_dates_of_any_year_are_numbers_of_days(form: Any, plain: Any) -> None:
    X, Y = plain
    # Week 10 of a year starts on a Monday in March, so the weekday and the month add no column.
    years = [5000 + int(900 * value) for value in X.a[2:]] + [1500]
    days = [dt.date.fromisocalendar(year, 10, 1) for year in years] + [dt.date.max]
    dated = X.assign(day=pd.Series(map(form, days), dtype=object))
    counted = X.assign(day=[(day - dt.date(1970, 1, 1)).days for day in days])
    assert_same(scores(fitted(dated, Y), dated), scores(fitted(counted, Y), counted))


@pytest.mark.parametrize("dtype", [float, int])
@pytest.mark.warns("imputed_cells")
def test_a_masked_cell_is_missing(dtype: Any, plain: Any) -> None:
    X, Y = (plain[0] * 9).round().to_numpy(), plain[1].to_numpy()
    gaps = np.arange(X.size).reshape(X.shape) % 7 == 0
    masked_X, masked_Y = (
        np.ma.masked_array(np.where(mask, 99, cells).astype(dtype), mask)
        for cells, mask in ((X, gaps), (Y, gaps[:, 1:]))
    )
    X, Y = np.where(gaps, np.nan, X), np.where(gaps[:, 1:], np.nan, Y)
    model, usual = fitted(masked_X, masked_Y), fitted(X, Y)
    assert_same(scores(model, masked_X), scores(usual, X))
    assert model.predict(X).dtype == dtype and model.score(masked_X, masked_Y) == usual.score(X, Y)
