import pickle

import mdcbench
import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier


@pytest.fixture
def rows():
    """Training rows, whose columns span [0, 1] so that encoding leaves them alone; classes; and new rows."""
    random = np.random.default_rng(0)
    X = np.vstack([np.zeros(3), np.ones(3), random.random((58, 3))])
    Y = pd.DataFrame({"a": random.choice(["x", "y"], 60), "b": random.choice(3, 60)})
    return X, Y, random.random((20, 3))


def counts_among(neighbours, Y, names):
    classes = [name.split()[1].split("=") for name in names]
    return np.column_stack(
        [(Y[target].astype(str) == text).values[neighbours].sum(1) for target, text in classes]
    )


def test_kram_gives_the_class_counts_of_the_neighbours(rows):
    X, Y, new = rows
    model, search = mdcbench.KRAM(k=5, balanced=True), NearestNeighbors(n_neighbors=5).fit(X)
    trained_on = model.fit_transform(X, Y)
    names = model.get_feature_names_out()
    assert sorted(names) == [f"knn_count {name}" for name in ("a=x", "a=y", "b=0", "b=1", "b=2")]
    assert np.array_equal(
        trained_on, counts_among(search.kneighbors()[1], Y, names)
    )  # without the row itself
    expected = counts_among(search.kneighbors(new)[1], Y, names)
    model.save("m.model")
    for one in (model, mdcbench.load("m.model"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(one.transform(new), expected)
    assert model.transform(new[:0]).shape == (0, 5)


def test_sfam_gives_a_block_for_each_augmenter(rows):
    X, Y, new = rows
    model = (
        mdcbench.SFAM(augmenters=["knn_count", GaussianNB()], k=5).set_output(transform="pandas").fit(X, Y)
    )
    features = model.transform(new)
    assert features.shape == (20, 10)
    assert np.array_equal(features.iloc[:, :5], mdcbench.KRAM(k=5).fit(X, Y).transform(new))
    chance = GaussianNB().fit(X, Y.a).predict_proba(new)[:, 1]
    assert features["python a=y"].values == pytest.approx(np.log((chance + 0.01) / (1.01 - chance)))


def test_a_pipeline_does_not_show_its_next_step_the_rows_own_classes(rows):
    X, Y, _ = rows
    steps = make_pipeline(mdcbench.KRAM(k=1), DecisionTreeClassifier()).fit(X, Y.b)
    assert steps[1].tree_.impurity[steps[1].tree_.children_left < 0].min() > 0


def test_a_class_without_a_row_has_no_column(rows):
    X, _, new = rows
    model = mdcbench.DeV1().fit(X, np.column_stack([X[:, 0] > 0.5, X[:, 0] > 2]).astype(int))
    assert model.transform(new).shape[1] == len(model.get_feature_names_out()) == 3


def test_free_text_that_a_learner_gets_reduced_is_transformed_too():
    random = np.random.default_rng(0)
    words = ["".join(random.choice([*"abcdefgh"], 5)) for _ in range(900)]
    X = pd.DataFrame({"note": [" ".join(random.choice(words, 30)) for _ in range(300)]})
    y = random.choice(2, 300)
    model = mdcbench.SFAM(augmenters=[GaussianNB()])
    assert model.fit_transform(X, y, text=["note"], hold_out=False).shape == (300, 2)
    features = model.transform(X)
    assert ((features[:, 1] > features[:, 0]) == y).mean() > 0.7  # it has memorised them
