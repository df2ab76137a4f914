"""Blank and known targets, rare classes, abstaining and importance, in Python and as commands."""

import html
import io
import json
import subprocess
import sys
from pathlib import Path

import mdcbench
import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM, ROOT, command
from sklearn.inspection import permutation_importance
from sklearn.metrics import balanced_accuracy_score

TARGETS = ["plain", "hidden", "echo", "rare"]


def rows(count, seed):
    """`echo` nearly repeats `hidden`, of which the features say nothing."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(count, 3)).round(4), columns=["strong", "weak", "noise"])
    X["kind"] = random.choice(["a", "b", "c"], count)
    hidden = random.integers(0, 3, count)
    odds = 3 * X.strong + X.weak + 2 * (X.kind == "b")
    Y = pd.DataFrame(
        {
            "plain": np.where(odds + random.logistic(size=count) > 0.7, "yes", "no"),
            "hidden": hidden,
            "echo": np.where(random.random(count) < 0.9, hidden, random.integers(0, 3, count)),
            "rare": X.weak + random.logistic(size=count) > 3,
        }
    )
    return X, Y


@pytest.fixture(scope="module")
def fitted():
    return mdcbench.Auto().fit(*rows(1200, 1))


@pytest.fixture
def files():
    pd.concat(rows(600, 1), axis=1).to_csv("train.csv", index=False)
    pd.concat(rows(300, 2), axis=1).rename_axis("id").to_csv("new.csv")
    return command("train", "train.csv", "--targets", ",".join(TARGETS), "--method", "BR", "--out", "m")


def read(done):
    return pd.read_csv(io.StringIO(done.stdout))


def test_the_held_out_accuracy_is_that_of_new_rows(fitted):
    X, Y = rows(4000, 2)
    assert fitted.held_out_accuracy_ == pytest.approx((fitted.predict(X) == Y).mean().tolist(), abs=0.04)


def test_known_targets_are_kept_and_help_where_they_can(fitted):
    X, Y = rows(2000, 2)
    known = Y.astype(object).assign(echo=None, plain=None)
    known.loc[::2, "hidden"] = None
    plain, helped = fitted.predict(X), fitted.predict(X, known=known)
    assert helped.rare.equals(Y.rare) and helped.hidden[1::2].equals(Y.hidden[1::2])
    assert (helped.echo == Y.echo)[1::2].mean() > 0.9 > 0.4 > (helped.echo == Y.echo)[::2].mean()
    assert (helped.plain == Y.plain).mean() > (plain.plain == Y.plain).mean() - 0.005
    assert fitted.predict(X, known=known.iloc[:, :0].assign(echo=None)).equals(plain)


def test_the_answered_cells_keep_to_the_greatest_error(fitted):
    X, Y = rows(4000, 2)
    answers = fitted.predict(X, max_error=0.05)
    answered = answers.plain.notna()
    assert 0.3 < answered.mean() < 0.9
    assert 0.02 < (answers.plain != Y.plain)[answered].mean() < 0.07
    assert answers.hidden.isna().all()


def test_a_balanced_model_finds_the_rare_class(fitted):
    X, Y = rows(4000, 2)
    balanced = mdcbench.Auto(balanced=True).fit(*rows(1200, 1))
    scores = [balanced_accuracy_score(Y.rare, model.predict(X).rare) for model in (fitted, balanced)]
    assert scores[0] < 0.56 and scores[1] > 0.64


def test_importance_is_that_of_scikit_learn():
    (X, Y), (new_X, new_Y) = rows(600, 1), rows(1000, 2)
    model = mdcbench.BRBoost(learner__rounds=30).fit(X, Y.plain)
    theirs = permutation_importance(model, new_X, new_Y.plain, scoring="neg_log_loss", random_state=0)
    ours = model.explain(new_X, new_Y.plain).iloc[:, 0]
    assert list(ours.index) == list(X.columns)
    assert ours.to_numpy() == pytest.approx(theirs.importances_mean, rel=0.1, abs=0.01)  # both are sampled


def test_a_rows_explanation_names_the_cell_that_decides(fitted):
    X, _ = rows(300, 2)
    X.loc[0] = [0, 0, 0, "a"]
    X.loc[0, "strong"] = 3
    assert fitted.explain(X, row=0).plain.idxmax() == "strong"


def test_blank_targets_teach_the_others():
    X, Y = rows(600, 1)
    Y = Y.astype(object)
    Y.loc[::2, "plain"] = Y.loc[1::2, "echo"] = None
    new_X, new_Y = rows(1000, 2)
    model = mdcbench.Auto().fit(X, Y)
    model.save("m")
    assert (model.predict(new_X).plain == new_Y.plain).mean() > 0.8
    assert mdcbench.load("m").predict(new_X).plain.equals(model.predict(new_X).plain)
    assert (mdcbench.CP().fit(X, Y).predict(new_X).plain == new_Y.plain).mean() > 0.75


def test_a_model_without_held_out_rows_says_what_it_lacks():
    X, Y = rows(100, 1)
    with pytest.raises(ValueError, match="hold_out"):
        mdcbench.BR().fit(X, Y, hold_out=False).predict(X, max_error=0.1)
    with pytest.raises(ValueError, match="above 0 and below 1"):
        mdcbench.BR().fit(X, Y).predict(X, max_error=5)


def test_the_commands_answer_as_python_does(files):
    assert "held-out" in files.stderr
    new = pd.read_csv("new.csv").assign(echo=None, plain=None)
    new.to_csv("partly.csv", index=False)
    done = command("predict", "m", "partly.csv", "--known", "--max-error", "0.1", "--id", "id,kind")
    assert list(read(done).columns) == ["id", "kind", *TARGETS]
    ours = mdcbench.load("m").predict(new, known=new[TARGETS], max_error=0.1)
    assert read(done).plain.fillna("").tolist() == ours.plain.fillna("").tolist()
    assert f"Answered {ours[['plain', 'echo']].notna().sum().sum()} of 600 cells" in done.stderr

    figures = json.loads(command("explain", "m", "--on", "new.csv", "--json").stdout)["importance"]
    new = pd.read_csv("new.csv")
    assert np.allclose(pd.DataFrame(figures), mdcbench.load("m").explain(new, new[TARGETS]))


def test_a_known_class_that_training_lacked_is_kept(files):
    Path("odd.csv").write_text("strong,weak,noise,kind,plain\n1,1,1,a,maybe\n9,1,1,a,\n")
    done = command("predict", "m", "odd.csv", "--known")
    assert read(done).plain.tolist() == ["maybe", "yes"] and "'maybe'" in done.stderr


def test_explain_leaves_out_noise_and_keeps_a_name_as_text(files):
    name = "<b>&strong"
    for file in ("train.csv", "new.csv"):
        pd.read_csv(file).rename(columns={"strong": name}).to_csv(file, index=False)
    command("train", "train.csv", "--targets", ",".join(TARGETS), "--method", "BR", "--out", "m")
    words = command("explain", "m", "--on", "new.csv", "--out", "page").stdout
    assert f"relies most on {name}" in " ".join(words.split()) and "noise" not in words
    for file in ("explanation.html", "importance-1.svg"):
        assert name not in (text := Path("page", file).read_text()) and name in html.unescape(text)
    assert "only 300 rows" in command("explain", "m", "--on", "new.csv", "--row", 301, status=2).stderr
    assert "--on" in command("explain", "m", "--row", 1, status=2).stderr


def test_explain_gives_the_baseline_and_names_what_is_not_used(files):
    new = pd.read_csv("new.csv")
    figures = json.loads(command("explain", "m", "--on", "new.csv", "--json").stdout)
    shares = {target: new[target].value_counts(normalize=True).max() for target in TARGETS}
    assert figures["accuracy_of_commonest"] == pytest.approx(shares) and figures["not_used"] == ["id"]
    words = " ".join(command("explain", "m", "--on", "new.csv").stdout.split())
    assert f"commonest class gets {shares['rare']:.1%}" in words and "Not used by the model: id." in words


def test_a_column_whose_shuffling_helps_is_not_relied_on():
    """Three bands have the risks 0.01, 0.45 and 0.55 in training. Later the upper two swap theirs."""

    def table(*risks):
        sizes = [100, 800, 800]
        cases = [np.arange(size) < size * risk for size, risk in zip(sizes, risks)]
        return pd.DataFrame({"band": np.repeat(["a", "b", "c"], sizes), "y": np.concatenate(cases)})

    table(0.01, 0.45, 0.55).to_csv("past.csv", index=False)
    table(0.01, 0.6, 0.4).to_csv("now.csv", index=False)
    command("train", "past.csv", "--targets", "y", "--method", "BR", "--out", "m")
    figures = json.loads(command("explain", "m", "--on", "now.csv", "--json").stdout)
    assert figures["importance"]["y"]["band"] > 2.5 * figures["standard_error"]["y"]["band"]
    assert figures["accuracy_lost"]["y"]["band"] < 0
    assert "relies most" not in command("explain", "m", "--on", "now.csv").stdout


def test_the_confidence_is_the_probability_of_the_answer(files):
    pd.read_csv("new.csv").assign(echo=None, plain=None).to_csv("partly.csv", index=False)
    options = ["--confidence", "--scores", "--known", "--max-error", "0.1"]
    answers = read(command("predict", "m", "partly.csv", *options))
    assert list(answers.columns[:8]) == [name + end for name in TARGETS for end in ("", " confidence")]
    answered = answers.plain.notna()
    assert 0 < answered.mean() < 1 and answers["plain confidence"].notna().equals(answered)
    likeliest = answers[["plain=no", "plain=yes"]].max(axis=1)
    assert answers["plain confidence"][answered].equals(likeliest[answered])
    assert (answers["hidden confidence"] == 1).all()
    command("predict", "m", "new.csv", "--confidence", "--out", "p.csv")
    scored = command("score", "new.csv", "p.csv", "--json")
    assert set(json.loads(scored.stdout)["accuracy"]) == set(TARGETS) and "confidence" not in scored.stderr


def test_train_foretells_the_share_that_is_answered():
    pd.concat(rows(2000, 1), axis=1).to_csv("train.csv", index=False)
    done = command("train", "train.csv", "--targets", ",".join(TARGETS), "--method", "BR", "--out", "m")
    lines = [line.split() for line in done.stderr.splitlines()]
    errors = next(line for line in lines if line[:1] == ["target"])[1:]
    shares = next(line for line in lines if line[:1] == ["plain"])[1:]
    X, _ = rows(4000, 2)
    for error, share in zip(errors, shares, strict=True):
        answered = mdcbench.load("m").predict(X, max_error=float(error)).plain.notna().mean()
        assert float(share.rstrip("%")) / 100 == pytest.approx(answered, abs=0.06)
    assert shares[0] != shares[-1]


def test_a_dash_is_standard_input(files):
    def piped(file, *words):
        return subprocess.run(
            [PROGRAM, *words], input=Path(file).read_bytes(), capture_output=True, check=True
        ).stdout

    piped("train.csv", "train", "-", "--targets", ",".join(TARGETS), "--method", "BR", "--out", "piped")
    assert piped("new.csv", "predict", "piped", "-").decode() == command("predict", "m", "new.csv").stdout
    command("predict", "m", "new.csv", "--out", "p.csv")
    assert piped("p.csv", "score", "new.csv", "-").decode() == command("score", "new.csv", "p.csv").stdout


@pytest.mark.parametrize("flag", ["--group", "--time"])
def test_a_group_or_time_keeps_near_copies_from_flattering_the_estimate(flag):
    X, Y = rows(100, 1)
    copies = pd.concat([X, Y.hidden], axis=1).rename_axis("visit").loc[np.repeat(range(100), 4)]
    copies.assign(noise=copies.noise + np.tile(range(4), 100) / 100).to_csv("copies.csv")
    command("train", "copies.csv", "--targets", "hidden", "--out", "apart", flag, "visit")
    command("train", "copies.csv", "--targets", "hidden", "--out", "mixed")
    apart, mixed = mdcbench.load("apart"), mdcbench.load("mixed")
    assert apart.held_out_accuracy_[0] < 0.55 and mixed.held_out_accuracy_[0] > 0.9
    assert "visit" not in apart.feature_names_in_


def test_train_chooses_auto(files):
    train = ["train", "train.csv", "--targets", "plain", "--out", "m"]
    assert "m: Auto," in command(*train, "--seconds", "0.1").stderr
    assert "m: Auto," in command(*train, "--set", "balanced=true").stderr
    assert "BR has no such parameter" in command(*train, "--seconds", "1", "--method", "BR", status=2).stderr


def test_auto_and_known_targets_hold_up_on_real_tables(outside):
    script, config = ROOT / "tools/benchmarks/own_tables.py", outside / "tables/suite.json"
    words = [sys.executable, script, config, "accuracy", "known", "--tables", "bridges", "vowel", "drugs"]
    ours = pd.read_csv(io.BytesIO(subprocess.check_output(words)), index_col=0).drop("mean")
    peers = pd.read_csv(outside.parent / "reference/tables.csv").query("method in ('AutoGluon', 'SFAM+')")
    assert (ours["Auto HS"] >= peers.groupby("dataset").hamming_score.max()[ours.index] - 0.01).all()
    gains = ours["others known"] - ours.ignored
    assert gains.drugs > 0.06 and gains.min() > -0.005
