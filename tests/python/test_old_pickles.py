"""Estimators that 1.1 (v1) and 2.0 (v2) pickled, each beside the classes and scores that it gave new.csv."""

import pickle
from typing import Any

import mdcbench
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from sklearn.base import clone

SAMPLES = ROOT / "tests/samples"
TARGETS = ["fruit", "ripe", "grade"]


def unpickled(name: str) -> Any:
    return pickle.loads((SAMPLES / f"pickles/{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    "name, same",
    [
        ("v1/BR", mdcbench.BR(learner__cost=10)),
        ("v1/BR-balanced", mdcbench.BR()),
        ("v1/BR-forest", mdcbench.BRForest(learner__trees=3, random_state=1)),
        ("v1/BR-boost", mdcbench.BRBoost(learner__rounds=2)),
        ("v1/ECC", mdcbench.ECC(members=2, learner="forest", learner__trees=2)),
        ("v1/KRAM", mdcbench.KRAM(base="ECC", base__members=2, learner__cost=3)),
        ("v1/SFAM+", mdcbench.SFAMPlus(augmenters__2__trees=3)),
        ("v1/Stack", mdcbench.Stack(members=["logistic", {"name": "forest", "trees": 2}])),
        ("v2/BR", mdcbench.BR(learner__cost=10)),
        ("v2/SFAM+", mdcbench.SFAMPlus(augmenters__2__trees=3)),
        ("v2/Stack", mdcbench.Stack(members=["naive_bayes", "svm"])),
    ],
)
def test_a_fitted_one_predicts_the_same_and_can_be_fitted_again(name: str, same: Any) -> None:
    train, new = (pd.read_csv(SAMPLES / f"models/{file}.csv") for file in ("train", "new"))
    X, Y = train.drop(columns=TARGETS), train[TARGETS]
    expected = pd.read_csv(SAMPLES / f"pickles/{name}.csv")
    old = unpickled(name)
    with pytest.warns(mdcbench.MdcbenchWarning):  # both tables have missing cells
        for model in (old, pickle.loads(pickle.dumps(old))):
            assert model.predict(new).equals(expected[TARGETS])
            assert np.allclose(np.hstack(model.predict_scores(new)), expected.drop(columns=TARGETS))
        again, anew = (np.hstack(clone(one).fit(X, Y).predict_scores(new)) for one in (old, same))
    assert np.array_equal(again, anew)


def test_an_unfitted_one_keeps_its_parameters() -> None:
    parameters = clone(unpickled("v1/unfitted")).get_params()
    assert parameters.items() >= {"augmenters__2__trees": 4, "decode": "exact_match", "n_jobs": 1}.items()
