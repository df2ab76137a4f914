"""The multi-label baselines, thresholds and metrics, against Mulan and scikit-learn."""

import io
import json
from pathlib import Path

import mdcbench
import numpy as np
import pandas as pd
import pytest
import sklearn.metrics as theirs
from conftest import command
from mdcbench import metrics
from sklearn.datasets import make_multilabel_classification
from sklearn.ensemble import RandomForestClassifier

LABELS = [*"abcde"]


@pytest.fixture
def labelled():
    """Training and test rows, each as X and Y, and as a file."""
    X, Y = make_multilabel_classification(700, 12, n_labels=1, length=30, random_state=0)
    X, Y = pd.DataFrame(X).add_prefix("x"), pd.DataFrame(Y, columns=LABELS)
    X.join(Y)[:300].to_csv("train.csv", index=False)
    X.join(Y)[300:].to_csv("test.csv", index=False)
    return X[:300], Y[:300], X[300:], Y[300:]


def run_suite(*options, **config):
    Path("suite.json").write_text(json.dumps(config))
    command("run", "suite.json", "--out", "out", *options)
    return pd.read_csv("out/scores.csv")


def test_ml_knn_has_mulans_figures_on_emotions(catalog):
    # Mulan's output, in Java-session-mulan.md of github.com/ZJGSU-master/MLC-Tools-Sessions at db1f264.
    mulan = {"hamming_loss": 0.2120, "jaccard": 0.5165, "example_f1": 0.5959}
    suite = {"datasets": ["emotions-split"], "methods": [{"method": "ML-kNN", "k": 5}], "metrics": [*mulan]}
    scores = run_suite(**suite).set_index("metric").value
    assert scores[[*mulan]].to_dict() == pytest.approx(mulan, abs=5e-5)


def test_the_metrics_agree_with_scikit_learn(labelled):
    X, Y, new_X, truth = labelled
    predicted = mdcbench.RAkEL().fit(X, Y).predict(new_X)
    assert ((truth + predicted).sum(axis=1) == 0).any()
    pairs = [(truth[label], predicted[label]) for label in LABELS]
    expected = {
        "example_f1": theirs.f1_score(truth, predicted, average="samples", zero_division=0),
        "jaccard": theirs.jaccard_score(truth, predicted, average="samples", zero_division=0),
        "worst_balanced_accuracy": min(theirs.balanced_accuracy_score(*pair) for pair in pairs),
        "worst_class_recall": min(min(theirs.recall_score(*pair, average=None)) for pair in pairs),
    }
    assert {name: getattr(metrics, name)(truth, predicted) for name in expected} == pytest.approx(expected)
    predicted.to_csv("predicted.csv", index=False)
    scored = json.loads(command("score", "test.csv", "predicted.csv", "--json").stdout)
    assert {name: scored[name] for name in expected} == pytest.approx(expected)


def test_a_threshold_is_the_same_in_python_a_model_file_and_a_suite(labelled):
    X, Y, new_X, truth = labelled
    answers = mdcbench.MLKNN(threshold="cardinality").fit(X, Y).predict(new_X).to_numpy()
    plain = mdcbench.MLKNN().fit(X, Y).predict(new_X).to_numpy()
    assert abs(answers.sum() - truth.to_numpy().sum()) < abs(plain.sum() - truth.to_numpy().sum()) / 2

    words = ["--targets", ",".join(LABELS), "--method", "ML-kNN", "--set", "threshold=cardinality"]
    command("train", "train.csv", *words, "--out", "model")
    assert np.array_equal(pd.read_csv(io.StringIO(command("predict", "model", "test.csv").stdout)), answers)
    assert mdcbench.load("model").threshold == "cardinality"

    dataset = {"name": "t", "path": "train.csv", "test": "test.csv", "targets": LABELS}
    method = {"name": "it", "method": "ML-kNN", "threshold": "cardinality"}
    run_suite("--predictions", datasets=[dataset], methods=[method], protocol={"seed": 0})
    assert np.array_equal(pd.read_csv("out/predictions/t/it.csv").sort_values("row")[LABELS], answers)


def test_a_suite_of_several_sets_reports_each_recall(outside):
    methods = ["BR", "KNN"]
    run_suite("--data-dir", outside, "--predictions", datasets=["Enb", "emotions-split"], methods=methods)
    table = Path("out/tables.txt").read_text().partition("Recall per class")[2]
    assert "Enb" in table and Path("out/tables/recall.tex").is_file()
    lines = (outside / "multilabel/emotions-test.arff").read_text().partition("@data")[2].split()
    truth = [int(line[-1]) for line in lines]
    answers = [pd.read_csv(f"out/predictions/emotions-split/{name}.csv") for name in methods]
    recalls = [theirs.recall_score(truth, one["angry-aggresive"]) for one in answers]
    _, rows, *shown = next(line for line in table.splitlines() if "angry-aggresive=1" in line).split()
    assert int(rows) == sum(truth) and [*map(float, shown)] == pytest.approx(recalls, abs=5e-4)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
def test_rf_pct_is_as_near_to_scikit_learns_forest_as_another_seed_is(criterion):
    X, labels = make_multilabel_classification(700, 12, n_classes=4, length=30, random_state=0)
    Y = np.column_stack([labels[:, :2], labels[:, 2] + labels[:, 3]])

    def scores(model):
        return np.hstack(model.fit(X[:300], Y[:300]).predict_proba(X[300:]))

    # With one row a leaf, it does not matter that scikit-learn counts the copies of a row once.
    first, second = (
        scores(RandomForestClassifier(150, criterion=criterion, max_features=6, random_state=seed))
        for seed in (0, 1)
    )
    ours = scores(mdcbench.RFPCT(trees=150, criterion=criterion, feature_share=0.5, min_leaf=1))
    assert np.abs(ours - first).mean() < 1.1 * np.abs(second - first).mean()
