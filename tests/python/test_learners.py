"""Python's classifiers as base learners."""

import gc
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import jsonschema
import mdcbench
import numpy as np
import pandas as pd
import pytest
import sklearn
from conftest import PENGUINS, command
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

DATA = {"path": str(PENGUINS), "targets": ["species", "sex"]}
TREE = "sklearn.tree:DecisionTreeClassifier"
WITH_LEARNER = [
    made
    for made in vars(mdcbench).values()
    if getattr(made, "__module__", "") == "mdcbench" and "learner" in made().get_params()
]

# It notes the arguments of each fit in a file, and has no scores.
NOTING = """
import os, signal, numpy

class Noting:
    def __init__(self, way=None, **arguments):
        self.way, self.arguments = way, arguments
    def fit(self, X, y):
        print("fitting", type(X).__name__)
        with open("fits", "a") as file:
            print(self.arguments, file=file)
        if self.way and not os.path.exists(self.way):
            open(self.way, "w").close()
            dict(crash=os.abort, hang=signal.pause, fault=lambda: {}[7])[self.way]()
        self.answer = numpy.bincount(y).argmax()
    def predict(self, X):
        return numpy.full(X.shape[0], self.answer)
"""


@pytest.fixture
def rows():
    """Each column spans [0, 1], so encoding leaves it as it is."""
    random = np.random.default_rng(0)
    X = np.vstack([np.zeros(4), np.ones(4), random.random((98, 4))])
    noisy = X + random.normal(0, 0.1, X.shape)
    return X, np.column_stack(
        [noisy[:, 0] > 0.5, noisy[:, 0] > noisy[:, 1], noisy[:, 2].clip(0, 0.9) * 3 // 1]
    )


def run_config(*methods, options=(), status=0, threads=1, **keys):
    config = {"datasets": [DATA], "methods": methods, "protocol": {"folds": 2}, **keys}
    Path("suite.json").write_text(json.dumps(config))
    return command("run", "suite.json", "--out", "out", "--threads", threads, *options, status=status)


def fits():
    found = Path("fits").read_text().splitlines() if Path("fits").exists() else []
    Path("fits").unlink(missing_ok=True)
    return found


def test_br_and_cc_are_those_of_scikit_learn(rows):
    X, Y = rows
    new = np.random.default_rng(1).random((30, 4))
    ours, theirs = mdcbench.BR(learner=GaussianNB()).fit(X, Y), MultiOutputClassifier(GaussianNB()).fit(X, Y)
    for own, other in zip(ours.predict_proba(new), theirs.predict_proba(new), strict=True):
        assert own == pytest.approx(other)
    ridge = mdcbench.BR(learner=RidgeClassifier())
    assert not hasattr(ridge, "predict_proba")
    assert np.array_equal(
        ridge.fit(X, Y).predict(new), MultiOutputClassifier(RidgeClassifier()).fit(X, Y).predict(new)
    )
    chain = mdcbench.CC(learner=GaussianNB()).fit(X, Y)
    assert np.array_equal(chain.predict(new), ClassifierChain(GaussianNB()).fit(X, Y).predict(new))


def test_weights_arrive_as_sample_weight_or_are_refused(rows):
    X, Y = rows
    weights = np.random.default_rng(2).uniform(0.1, 5, len(X))
    ours = mdcbench.BR(learner=RidgeClassifier()).fit(X, Y[:, 0], weights)
    theirs = RidgeClassifier().fit(X, Y[:, 0], weights)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X))
    with pytest.raises(ValueError, match="takes no sample_weight"):
        mdcbench.BR(learner=KNeighborsClassifier()).fit(X, Y, weights)


def expect_a_good_model_that_pickles(model, X, Y):
    model = clone(model).fit(X[:70], Y[:70], hold_out=False)
    assert model.score(X[70:], Y[70:]) > 0.62  # Majority has under 0.5
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    with pytest.raises(ValueError, match="holds no code"):
        model.save("m.model")
    assert not Path("m.model").exists()


@pytest.mark.parametrize("made", WITH_LEARNER)
def test_every_method_that_takes_a_learner_takes_one_of_python(made, rows):
    expect_a_good_model_that_pickles(made(learner=DecisionTreeClassifier(max_depth=3)), *rows)


@pytest.mark.parametrize(
    "model",
    [
        mdcbench.Stack(members=[GaussianNB(), {"python": TREE, "parameters": {"max_depth": 2}}, "logistic"]),
        mdcbench.Stack(
            members=[{"name": "CC", "learner": {"python": TREE, "max_depth": 2, "splitter": "best"}}]
        ),
        mdcbench.SFAM(augmenters=["knn_count", GaussianNB()]),
        mdcbench.SFAMPlus(augmenters=["knn_count", GaussianNB()]),
        mdcbench.BR(learner=TREE, learner__max_depth=2, balanced=True),
        mdcbench.BR(learner={"python": DecisionTreeClassifier(max_depth=2), "sparse": True}),
        mdcbench.BR(learner=make_pipeline(StandardScaler(), RidgeClassifier())),
    ],
)
def test_members_augmenters_and_other_ways_to_name_one(model, rows):
    expect_a_good_model_that_pickles(model, *rows)


def test_a_pickle_opens_in_another_process_and_holds_no_inner_fold(rows):
    X, Y = rows
    model = mdcbench.BR(learner=ExtraTreesClassifier(3)).fit(X, Y)
    assert model.held_out_accuracy_
    gc.collect()
    forests = [one for one in gc.get_objects() if type(one) is ExtraTreesClassifier]
    assert sum(hasattr(forest, "estimators_") for forest in forests) == 3
    Path("m.pickle").write_bytes(pickle.dumps((model, X, model.predict_proba(X)[2])))
    script = "m, X, p = pickle.load(open('m.pickle', 'rb')); assert (m.predict_proba(X)[2] == p).all()"
    subprocess.run([sys.executable, "-c", "import pickle; " + script], check=True)


def test_the_seed_alone_decides_and_the_callers_generators_are_left_alone(rows):
    def scores(**keys):
        model = mdcbench.ECC(learner=DecisionTreeClassifier(splitter="random"), members=3, **keys)
        return model.fit(*rows).predict_proba(rows[0] * 0.9)[2].tolist()

    np.random.seed(5)
    assert scores(n_jobs=1) == scores(n_jobs=3) != scores(random_state=1)
    assert np.random.random() == np.random.RandomState(5).random()


def test_a_search_reaches_the_learners_parameters(rows):
    model = mdcbench.BR(learner=DecisionTreeClassifier(min_samples_leaf=90))
    search = GridSearchCV(model, {"learner__min_samples_leaf": [90, 5]}, cv=KFold(2)).fit(*rows)
    assert search.best_estimator_.learner.min_samples_leaf == 5
    assert model.get_params()["learner__min_samples_leaf"] == 90
    for one in (model, mdcbench.Stack(members=[GaussianNB(), "forest"]), mdcbench.BR(learner=TREE)):
        before = repr(sorted(one.get_params()))
        assert repr(sorted(one.set_params(**one.get_params()).get_params())) == before


def test_a_class_that_few_rows_have_leaves_no_gap_in_the_labels(rows):
    class Strict(DummyClassifier):
        def fit(self, X, y):
            assert np.array_equal(np.unique(y), np.arange(y.max() + 1)) and y.max() > 0
            return super().fit(X, y)

    X, Y = rows
    Y[:, 0], Y[0, 2] = 1, -1
    assert (mdcbench.BR(learner=Strict()).fit(X, Y).predict(X[:1])[:, 0] == 1).all()


@pytest.mark.parametrize(
    "learner, error, words",
    [
        (DecisionTreeClassifier(max_depth=-1), ValueError, "max_depth"),
        (StandardScaler(), TypeError, "no classifier"),
        (LinearRegression(), ValueError, "whose classes are 0 to 1"),
        ("absent:Mine", ModuleNotFoundError, "absent"),
        ("python", ValueError, "must name a file or a module"),
        ({"python": TREE, "parameters": {"depth": 1}}, TypeError, "depth"),
    ],
)
def test_a_learners_fault_reaches_the_caller(learner, error, words, rows):
    with pytest.raises(error, match=words):
        mdcbench.BR(learner=learner).fit(*rows)


def test_objects_and_workers_give_the_same_scores():
    tuned = {"grid": {"learner.max_depth": [1, 3]}, "tune": {"folds": 2}}
    tree, named = DecisionTreeClassifier(max_features=1), {"python": TREE, "parameters": {"max_features": 1}}
    keys = {"metrics": ["hamming_score", "log_loss"]}
    entries = [
        [
            {"name": "A", "method": "ECC", "members": 2, "learner": learner, **tuned},
            {"name": "B", "method": "Stack", "members": [learner, "logistic"]},
            {"name": "C", "method": "SFAM", "augmenters": [learner], "seeds": 2},
        ]
        for learner in (tree, named)
    ]
    assert not mdcbench.run([DATA], entries[0], "objects", protocol={"folds": 2}, **keys).failures
    run_config(*entries[1], threads=2, **keys)
    assert Path("objects/scores.csv").read_text() == Path("out/scores.csv").read_text()
    assert pd.read_csv("out/seeds.csv").query("metric == 'hamming_score'").value.nunique() > 2
    assert (pd.read_csv("out/timings.csv").fit_seconds > 0).all()
    for folder in ("objects", "out"):
        method = json.loads(Path(folder, "manifest.json").read_text())["methods"][0]
        assert method["packages"]["sklearn"] == sklearn.__version__
    assert "used an object" in command("bundle", "objects", "--out", "b.zip", status=2).stderr
    jsonschema.validate(json.loads(Path("suite.json").read_text()), json.loads(command("schema").stdout))


def test_a_learner_that_is_an_object_runs_again_when_it_changes():
    class Counting(DecisionTreeClassifier):
        def fit(self, X, y):
            with open("fits", "a") as file:
                print("fit", file=file)
            return super().fit(X, y)

    for depth, count in [(1, 4), (1, 0), (2, 4)]:
        mdcbench.run([DATA], [mdcbench.BR(learner=Counting(max_depth=depth))], "out", protocol={"folds": 2})
        assert len(fits()) == count


def test_arguments_arrive_as_written_and_again_from_a_bundle():
    Path("noting.py").write_text(NOTING)
    odd = {"a": 1.0, "b": 1, "c": None, "d": {"name": [-1, "x (y"]}, "e": "7", "f": "u:v w", "sparse": True}
    learner = {"python": "noting.py:Noting", "parameters": odd}
    entries = [
        {"name": "Fixed", "method": "CP", "learner": learner | {"time_limit": 100}},
        {"method": "CP", "grid": {"learner": [learner | {"parameters": odd | {"b": 2}}, "logistic"]}},
    ]
    run_config(*entries)
    first = fits()
    assert {repr(sorted(eval(line).items())) for line in first} == {
        repr(sorted((odd | {"b": b}).items())) for b in (1, 2)
    }
    entries[0]["learner"]["time_limit"] = 200
    run_config(*entries)
    assert not fits()

    command("bundle", "out", "--out", "b.zip", "--with-data")
    zipfile.ZipFile("b.zip").extractall("b")
    config = next(Path("b").rglob("suite.json"))
    command("run", config, "--out", "again", "--threads", 1)
    assert (config.parent / "fits").read_text().splitlines() == first

    Path("noting.py").write_text(NOTING + "# changed\n")
    for shard in ("1/2", "2/2"):
        run_config(*entries, options=["--shard", shard])
    assert fits() == first


def test_a_crash_a_time_out_or_an_exception_fails_one_unit():
    Path("noting.py").write_text(NOTING)
    learner = {"python": "noting.py:Noting", "time_limit": 3, "sparse": True}
    done = run_config(
        {"method": "BR", "learner": learner, "grid": {"learner.way": ["crash", "hang", "fault"]}}, status=1
    )
    for words in (
        "killed by signal 6",
        "time limit",
        "KeyError: 7 (noting.py, line 13)",
        "3 of 6 units failed",
    ):
        assert words in done.stderr
    logs = [log.read_text() for log in Path("out/logs").rglob("fold_2.log")]
    assert logs == ["fitting csr_matrix\n" * 2] * 3


@pytest.mark.parametrize(
    "learner, cause",
    [
        ("python", "and a class in it"),
        ("absent.py:Mine", "there is no file"),
        ("absent:Mine", "No module named 'absent'"),
        ({"python": "noting.py:Noting", "files": "a"}, "must be a list"),
        ({"python": TREE, "paramters": {}}, "paramters"),
    ],
)
def test_a_learner_that_cannot_be_made_is_refused_before_any_work(learner, cause):
    Path("noting.py").write_text(NOTING)
    assert cause in run_config({"method": "BR", "learner": learner}, status=2).stderr
    assert not Path("out").exists()


def test_train_refuses_before_it_reads_or_imports_anything():
    Path("mine.py").write_text("open('imported', 'w')")
    for options in (
        ["BR", "--set", "learner=mine.py:Mine"],
        ["Stack", "--set", "members=mine.py:Mine"],
        ["PIST"],
    ):
        done = command("train", "absent.csv", "--targets", "a", "--out", "m", "--method", *options, status=2)
        assert "holds no code" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["mine.py"]


def test_a_model_file_that_names_a_class_does_not_import_it(rows):
    Path("mine.py").write_text("from sklearn.naive_bayes import GaussianNB\nopen('imported', 'w').close()")
    model = mdcbench.BR(learner="mine.py:GaussianNB").fit(*rows)
    sys.modules.pop("mine")
    Path("imported").unlink()
    Path("m.model").write_bytes(model.__getstate__()["_pipeline"])
    assert "holds no code" in command("predict", "m.model", PENGUINS, status=2).stderr
    with pytest.raises(ValueError, match="holds no code"):
        mdcbench.load("m.model")
    assert not Path("imported").exists()


def test_shards_over_a_python_learner_give_a_plain_runs_scores():
    """Slurm's scripts run these same commands."""
    config = {
        "datasets": [{"path": str(PENGUINS), "targets": ["species", "sex"]}],
        "methods": [{"method": ["BR", "CC"], "learner": ["sklearn.tree:ExtraTreeClassifier"]}],
        "protocol": {"folds": 2},
    }
    Path("suite.json").write_text(json.dumps(config))
    command("run", "suite.json", "--out", "plain")
    for shard in ("1/2", "2/2"):
        command("run", "suite.json", "--out", "parts", "--shard", shard)
    command("report", "parts")
    assert Path("parts/scores.csv").read_text() == Path("plain/scores.csv").read_text()
