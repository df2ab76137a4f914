import inspect
import os
import pickle
import signal
import threading
import time

import joblib
import mdcbench
import numpy as np
import pandas as pd
import pytest
import sklearn
import threadpoolctl
from conftest import PENGUINS, ROOT, command
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_multilabel_classification
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import has_fit_parameter

CLASSES = [made for made in vars(mdcbench).values() if getattr(made, "__module__", "") == "mdcbench"]


@pytest.fixture
def labels():
    return make_multilabel_classification(120, 8, n_classes=3, random_state=0)


@pytest.mark.parametrize(
    "model",
    [mdcbench.Auto(seconds=0.1), mdcbench.SFAM(), mdcbench.SFAMPlus(), mdcbench.BR(), mdcbench.ECC()],
    ids=repr,
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore:.*is a copy of target", "ignore:.*outside its training range")
def test_scikit_learns_checks(model):
    # As with scikit-learn's own forests and solvers, weights and copies agree only roughly.
    rough = {f"check_sample_weight_equivalence_on_{kind}_data": "not exact" for kind in ("dense", "sparse")}
    can_expect = "expected_failed_checks" in inspect.signature(check_estimator).parameters
    check_estimator(model, **({"expected_failed_checks": rough} if can_expect else {}))


def test_sample_weight_gives_scikit_learns_fit_and_score(labels):
    X, y = MinMaxScaler().fit_transform(labels[0]), labels[1][:, 0]
    weights = np.random.default_rng(0).uniform(0.2, 2, len(y)) * (1 + 3 * y)
    ours = mdcbench.BR(learner__tolerance=1e-8).fit(X, y, weights)
    theirs = LogisticRegression(solver="liblinear", tol=1e-10).fit(X, y, weights)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)
    assert ours.score(X, y, weights) == pytest.approx(theirs.score(X, y, weights))
    assert has_fit_parameter(ours, "sample_weight") and not has_fit_parameter(mdcbench.KNN(), "sample_weight")


def test_every_method_has_a_class():
    listed = [line.split()[0] for line in command("methods").stdout.split("\n\n")[0].splitlines()]
    assert [type(mdcbench.estimator(name.lower())) for name in listed] == CLASSES


# test_neural.py has the two that are left out.
@pytest.mark.parametrize("made", [made for made in CLASSES if made not in (mdcbench.PIST, mdcbench.DCOM)])
def test_each_class_clones_pickles_and_documents_its_parameters(made, labels):
    X, Y = labels
    model = clone(made()).fit(X, Y, hold_out=False)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    model.save("m.model")
    assert mdcbench.load("m.model").get_params() == model.get_params()
    for name in inspect.signature(made).parameters:
        assert f"\n{name} : " in made.__doc__


@pytest.mark.warns("imputed_cells")
def test_classes_come_back_as_they_were_given(table):
    X, Y = table
    X.index = Y.index = X.index[::-1] * 2
    model = mdcbench.BRForest().fit(X, Y)
    predicted = model.predict(X)
    assert predicted.dtypes.equals(Y.dtypes) and predicted.index.equals(X.index)
    assert (predicted == Y).to_numpy().mean() > 0.95
    assert [list(classes) for classes in model.classes_] == [
        [False, True],
        [-1, 9, 10],
        ["A,B", "GRÜN", "RED"],
    ]
    for name, classes, block in zip(Y, model.classes_, model.predict_proba(X)):
        assert list(classes[block.argmax(1)]) == list(predicted[name])
    assert mdcbench.KNN(k=1).fit(X, Y.grade).predict(X).equals(Y.grade)
    for given in (
        Y.to_numpy(),
        Y.to_numpy().tolist(),
        Y.astype(str).to_numpy().astype(str),
        Y.grade.to_numpy() / 2,
    ):
        assert mdcbench.KNN(k=1).fit(X, given).predict(X).tolist() == np.asarray(given, dtype=object).tolist()


@pytest.mark.warns("imputed_cells")
def test_texts_that_look_like_numbers_keep_their_scores(table):
    X, Y = table
    model = mdcbench.BRForest().fit(X, Y.grade.astype(str))
    assert list(model.classes_) == ["-1", "10", "9"]
    assert list(model.classes_[model.predict_proba(X).argmax(1)]) == list(model.predict(X))


def test_a_label_that_is_never_on_has_both_classes(labels):
    X, Y = labels
    Y[:, 1] = 0
    model = mdcbench.BRForest(learner__trees=5).fit(X, Y)
    assert list(model.classes_[1]) == [0, 1] and not model.predict(X)[:, 1].any()


@pytest.mark.warns("imputed_cells")
def test_columns_are_found_by_name_however_few_the_rows(table):
    X, Y = table
    model = mdcbench.BR().fit(X, Y)
    assert list(model.feature_names_in_) == list(X)
    scores = np.hstack(model.predict_scores(X))
    for same in (
        X[X.columns[::-1]].assign(other=[[1]] * 90),
        X.to_numpy(),
        X.assign(day=X.day.dt.date),
        X.assign(day=X.day.dt.strftime("%Y-%m-%d")),
    ):
        assert np.array_equal(np.hstack(model.predict_scores(same)), scores)
    for row in range(5):
        assert np.allclose(np.hstack(model.predict_scores(X.iloc[[row]])), scores[row], atol=1e-9)
    with pytest.raises(ValueError, match="no column 'size'"):
        model.predict(X.drop(columns="size"))


def test_sparse_matrices_give_what_arrays_give(labels):
    X, Y = labels
    dense = mdcbench.BR(learner__tolerance=1e-8).fit(X, Y)
    for form in (sparse.csr_matrix, sparse.coo_array):
        model = mdcbench.BR(learner__tolerance=1e-8).fit(form(X), sparse.csr_matrix(Y))
        assert np.allclose(model.predict_scores(form(X)), dense.predict_scores(X), atol=1e-5)


@pytest.mark.parametrize("method", ["SFAM+", "SFAM", "ECC"])
@pytest.mark.warns("imputed_cells")
def test_it_trains_the_command_lines_model(method, table):
    pd.concat(table, axis=1).to_csv("t.csv", index=False)
    for file, targets in (("t.csv", list(table[1])), (PENGUINS, ["species", "island", "sex"])):
        frame = pd.read_csv(file, float_precision="round_trip")
        command(
            "train", file, "--targets", ",".join(targets), "--method", method, "--seed", 3, "--out", "c.model"
        )
        model = mdcbench.estimator(method, random_state=3).fit(frame.drop(columns=targets), frame[targets])
        model.save("p.model")
        assert (
            command("predict", "p.model", file, "--scores").stdout
            == command("predict", "c.model", file, "--scores").stdout
        )
        loaded = mdcbench.load("c.model")
        assert loaded.predict(frame).to_numpy().tolist() == model.predict(frame).to_numpy().tolist()
        assert np.array_equal(np.hstack(loaded.predict_scores(frame)), np.hstack(model.predict_scores(frame)))


@pytest.mark.warns("imputed_cells", "new_category", "outside_range")
def test_a_model_of_the_first_release_loads():
    samples = ROOT / "tests/samples/models"
    predicted = mdcbench.load(samples / "v1/SFAM+.model").predict(pd.read_csv(samples / "new.csv"))
    assert (
        predicted.to_numpy().tolist()
        == pd.read_csv(samples / "v1/SFAM+.csv")[list(predicted)].to_numpy().tolist()
    )


def test_a_learners_parameters_nest(labels):
    model = mdcbench.ECC(members=2).set_params(learner__trees=3, learner="forest")
    assert clone(model).get_params()["learner__trees"] == 3 and "learner__cost" not in model.get_params()
    model.fit(*labels).save("m.model")
    assert mdcbench.load("m.model").get_params()["learner__trees"] == 3
    assert mdcbench.estimator("SFAM", **{"lambda": 2}).lambda_ == 2
    assert mdcbench.KRAM(base="gMML", base__lambda_=2).fit(*labels).get_params()["base__lambda_"] == 2


def test_searches_and_pipelines(labels):
    X, Y = labels
    search = GridSearchCV(
        make_pipeline(StandardScaler(), mdcbench.BR()), {"br__learner__cost": [1e-6, 10]}, cv=3, n_jobs=2
    )
    assert search.fit(X, Y).best_params_ == {"br__learner__cost": 10}
    predicted = cross_val_predict(mdcbench.KNN(), X, Y, cv=KFold(2))
    assert np.array_equal(predicted[60:], mdcbench.KNN().fit(X[:60], Y[:60]).predict(X[60:]))
    assert len(cross_val_predict(mdcbench.KNN(), X, Y, cv=2, method="predict_proba")) == 3


@pytest.mark.parametrize("method", ["BR", "SFAM", "BR-forest"])
def test_scikit_learns_scorers_rank_labels(method, labels):
    X, Y = labels
    model = mdcbench.estimator(method).fit(X, Y, hold_out=False)
    on = np.column_stack([block[:, 1] for block in model.predict_scores(X)])
    assert get_scorer("roc_auc")(model, X, Y) == pytest.approx(roc_auc_score(Y, on))
    assert get_scorer("average_precision")(model, X, Y) == pytest.approx(average_precision_score(Y, on))


@pytest.mark.filterwarnings("ignore::mdcbench.MdcbenchWarning")
def test_bagging_gives_weights_or_draws_rows(labels):
    X, y = labels[0], labels[1][:, 0]
    for model in (mdcbench.BR(), mdcbench.KNN()):
        assert BaggingClassifier(model, 3, random_state=0).fit(X, y).score(X, y) > 0.7


@pytest.mark.skipif("enable_metadata_routing" not in sklearn.get_config(), reason="scikit-learn is too old")
def test_metadata_routing_scores_and_hands_on_the_groups(labels):
    X, Y = labels
    groups = np.arange(120) // 10
    direct = mdcbench.BR().fit(StandardScaler().fit_transform(X), Y, groups=groups)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make_pipeline(StandardScaler(), mdcbench.BR()).fit(X, Y, groups=groups)
        assert routed.score(X, Y) == (routed.predict(X) == Y).mean()
    assert routed[-1].held_out_accuracy_ == direct.held_out_accuracy_


def test_a_limit_of_threadpoolctl_sets_the_number_of_threads():
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(1500, 10)), random.integers(0, 3, (1500, 2))

    def most_threads(limit):
        counts, done = [], threading.Event()

        def count():
            while not done.wait(0.001):
                counts.append(len(os.listdir("/proc/self/task")))

        with threadpoolctl.threadpool_limits(limit, "openmp"):
            (counter := threading.Thread(target=count)).start()
            mdcbench.BRForest().fit(X, Y, hold_out=False)
            done.set()
            counter.join()
        return max(counts)

    if joblib.cpu_count() < 2:
        pytest.skip("there is one core")
    assert most_threads(1) < most_threads(2)


def test_the_seed_matters_and_the_threads_do_not(labels):
    def scores(**params):
        model = mdcbench.BRForest(learner__trees=9, **params).fit(*labels)
        return np.hstack(model.predict_proba(labels[0]))

    assert np.array_equal(scores(n_jobs=1), scores(n_jobs=3, random_state=0))
    assert not np.array_equal(scores(), scores(random_state=1))


def test_groups_reach_the_inner_folds(labels):
    X, Y = labels
    apart, together = (
        mdcbench.SFAMPlus(augmenters__2__trees=9).fit(X, Y, groups=groups)
        for groups in (None, np.arange(120) // 10)
    )
    assert together.n_features_in_ == 8
    assert not np.array_equal(apart.predict_proba(X), together.predict_proba(X))


def test_each_warning_arrives_once_as_a_value_at_the_callers_line(table):
    X, Y = table
    with pytest.warns(mdcbench.MdcbenchWarning) as caught:
        model = mdcbench.BR().fit(X, Y)
    assert sorted(one.message.kind for one in caught) == ["imputed_cells"]
    assert {one.filename for one in caught} == {__file__}
    for rows in (2, 50):  # a few rows are predicted on the caller's thread
        with pytest.warns(mdcbench.MdcbenchWarning, match="blue") as caught:
            model.predict(X.tail(rows).assign(colour="blue"))
        assert [(one.message.column, one.message.count) for one in caught] == [("colour", rows)]


def test_a_warning_names_a_cure_that_a_data_frame_has(table):
    X, Y = table[0].drop(index=3), table[1].late.drop(index=3)
    with pytest.warns(mdcbench.MdcbenchWarning, match="'note'.*the dtype .category.") as caught:
        mdcbench.BR().fit(X.assign(note=[f"text {row}" for row in X.index]), Y)
    assert not any("nominal" in str(one.message) for one in caught)


@pytest.mark.parametrize(
    "cause, attempt",
    [
        ("did you mean 'SFAM'", lambda X, Y: mdcbench.estimator("SFAN")),
        ("did you mean 'members'", lambda X, Y: mdcbench.ECC(membrs=3)),
        ("a number above 0", lambda X, Y: mdcbench.BR(learner__cost=-1).fit(X, Y)),
        ("did you mean 'learner.cost'", lambda X, Y: mdcbench.BR(cost=2)),
        ("infinite in row 1", lambda X, Y: mdcbench.BR().fit(X.assign(size=np.inf), Y)),
        ("both X and y", lambda X, Y: mdcbench.BR().fit(X.assign(late=1), Y)),
        ("90 rows and y has 9", lambda X, Y: mdcbench.BR().fit(X, Y[:9])),
        ("continuous", lambda X, Y: mdcbench.BR().fit(X, X["size"].rename("y"))),
        ("written alike", lambda X, Y: mdcbench.BR().fit(X, pd.Series([1, "1"] * 45))),
        ("no column 'size'", lambda X, Y: mdcbench.BR().fit(X, Y).predict(Y)),
        ("absent.model", lambda X, Y: mdcbench.load("absent.model")),
        ("cannot weigh", lambda X, Y: mdcbench.KNN().fit(X, Y, np.arange(1, 91))),
        ("is -1.0 in row 1", lambda X, Y: mdcbench.BR().fit(X, Y, np.arange(-1, 89))),
        ("is zero", lambda X, Y: mdcbench.BR().fit(X, Y, np.zeros(90))),
        ("one number for each row", lambda X, Y: mdcbench.BR().fit(X, Y, ["a"] * 90)),
        ("groups has 3 columns", lambda X, Y: mdcbench.BR().fit(X, Y, groups=Y)),
        ("has lists", lambda X, Y: mdcbench.BR().fit(X, pd.Series([["a"], ["a", "b"]] * 45))),
        ("n_jobs", lambda X, Y: mdcbench.BR(n_jobs=0).fit(X, Y)),
    ],
)
@pytest.mark.warns("imputed_cells")
def test_bad_input_is_a_value_error(cause, attempt, table):
    with pytest.raises(ValueError, match=cause):
        attempt(*table)


@pytest.mark.parametrize(
    "model",
    [
        mdcbench.BRBoost(learner__rounds=100_000, learner__leaves=1000, learner__min_leaf=1),
        mdcbench.ECC(members=10_000, learner="svm"),
    ],
    ids=repr,
)
def test_fitting_releases_the_gil_and_stops_on_ctrl_c(model):
    """Either fit would take hours, and the signal comes from a thread that needs the GIL."""
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(5000, 20)), random.integers(0, 3, (5000, 2))
    threading.Thread(target=lambda: (time.sleep(0.3), os.kill(os.getpid(), signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, Y)
    assert not hasattr(model, "classes_")
    assert mdcbench.KNN(k=1).fit(X, Y).score(X[:9], Y[:9]) == 1
