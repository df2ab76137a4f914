"""What `run FILE` says of targets, classes and rows."""

import html
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.metrics as theirs
from conftest import command

TARGETS = ["risk", "luck", "kind"]


@pytest.fixture
def patients():
    """`risk` can be told but is seldom the likeliest, `luck` is noise, and row 3 has no target."""
    random = np.random.default_rng(4)
    table = pd.DataFrame(random.normal(size=(1500, 2)).round(3), columns=["x", "y"])
    table["name"] = [f"p{at:04}" for at in range(1500)]
    table["risk"] = np.where(random.random(1500) < np.where(table.x > 0, 0.25, 0.01), "<ill>", "well")
    table["luck"] = random.choice(["heads", "tails"], 1500)
    table["kind"] = pd.cut(table.y + random.normal(size=1500) / 3, [-9, -1, 0.5, 9], labels=[*"abc"]).astype(
        str
    )
    table.loc[::4, "kind"] = None
    table.loc[2, TARGETS] = None
    table.to_csv("my table.csv", index=False)
    return table


def run(*options):
    return command(
        "run", "my table.csv", "--targets", ",".join(TARGETS), "--id", "name", "--out", "out", *options
    )


def test_the_page_of_one_table_opens_with_the_verdicts(patients):
    run("--methods", "BR-boost", "--folds", "3")
    page = Path("out/report.html").read_text()
    assert page.index("risk is predictable") < page.index("luck is not") < page.index("has a Hamming Score")
    assert page.count("risk is predictable") == 1


def test_scores_predictions_and_tallies_agree_with_scikit_learn(patients):
    metrics = ["hamming_score", "balanced_accuracy", "class_f1", "log_loss"]
    dataset = {"name": "t", "path": "my table.csv", "targets": TARGETS, "id": ["name"]}
    suite = {"datasets": [dataset], "methods": ["BR-boost"], "metrics": metrics, "protocol": {"folds": 3}}
    Path("suite.json").write_text(json.dumps(suite))
    command("run", "suite.json", "--out", "out", "--predictions")
    predicted = pd.read_csv("out/predictions/t/BR-boost.csv")
    truth = patients.iloc[predicted.row - 1].reset_index()
    assert truth.name.equals(predicted.name) and len(predicted) == 1499

    first = predicted[predicted.fold == 1]
    pairs = [(truth.loc[first.index, name].dropna(), name) for name in TARGETS]
    pairs = [(true, first.loc[true.index, name]) for true, name in pairs]
    own = [first.at[i, f"{true.name}={value}"] for true, _ in pairs for i, value in true.items()]
    scores = pd.read_csv("out/scores.csv").query("fold == 1").set_index("metric").value
    assert scores[metrics].tolist() == pytest.approx(
        [
            pd.concat([true == answer for true, answer in pairs]).mean(),
            np.mean([theirs.balanced_accuracy_score(*pair) for pair in pairs]),
            np.mean([theirs.f1_score(*pair, average="macro") for pair in pairs]),
            -np.log(own).mean(),
        ],
        abs=1e-6,
    )

    [record] = json.loads(Path("out/classes.json").read_text())
    tally, known = record["targets"][2], truth.kind.notna()
    expected = theirs.confusion_matrix(truth.kind[known], predicted.kind[known])
    assert tally["confusion"] == [[a, b, cells] for (a, b), cells in np.ndenumerate(expected) if cells]
    assert np.sum(tally["sureness"], axis=0)[:2].tolist() == [known.sum(), expected.trace()]


def test_it_ends_with_verdicts_and_a_command_that_works(patients):
    printed = run("--methods", "Auto,Majority", "--folds", 3).stdout
    words = " ".join(printed.split())
    assert "risk is predictable" in words and "luck is not predictable" in words
    assert "Never found: '<ill>' (0 of" in words
    train = shlex.split(printed.splitlines()[-1])
    assert "Auto, trained on 1499 rows and 2 features" in command(*train[1:]).stderr

    page = Path("out/report.html").read_text()
    assert "Reliability of Auto" in page and "<ill>" in html.unescape(page) and "<ill>" not in page
    command("report", "out")
    assert Path("out/report.html").read_text() == page


def test_only_the_row_without_any_target_is_left_out(patients):
    said = run("--methods", "CP", "--folds", 2).stderr
    assert said.count("warning") == 1 and ": 1 row " in said


def test_time_folds_train_on_the_past_alone():
    days = np.random.default_rng(0).permutation(90)
    table = pd.DataFrame({"day": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"), "x": days % 7})
    table.assign(era=days // 30).to_csv("log.csv", index=False)
    run = [
        "run",
        "log.csv",
        "--targets",
        "era",
        "--methods",
        "KNN",
        "--folds",
        2,
        "--predictions",
        "--out",
        "out",
    ]
    command(*run, "--time", "day")
    predicted = pd.read_csv("out/predictions/log/KNN.csv")
    assert (days[predicted.row - 1] // 30 == predicted.fold).all() and len(predicted) == 60
    assert (predicted.era < predicted.fold).all()
    assert json.loads(Path("out/manifest.json").read_text())["datasets"][0]["train_rows"] == [30, 60]

    table.assign(era=days // 30, day=table.day.mask(days == 5)).to_csv("log.csv", index=False)
    assert "'day' is empty in 1 row" in command(*run, "--time", "day", status=2).stderr
