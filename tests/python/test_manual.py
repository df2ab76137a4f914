import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import mdcbench
import pandas as pd
from conftest import PROGRAM, ROOT


def follow(page):
    """Saves the page's files, runs its Python as one script, and then its commands."""
    script, commands = "", ""
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S):
        if named := re.match(r"# (\w+\.py)\n", text):
            Path(named[1]).write_text(text)
        elif language == "json":
            Path(named[1] if (named := re.match(r"// (\S+)\n", text)) else "suite.json").write_text(text)
        elif language == "python":
            script += text
        else:
            commands += text
    assert script or commands
    subprocess.run([sys.executable, "-c", script], check=True)
    installed = Path(sys.executable).with_name("mdcbench")
    folder = (installed if "site-packages" in PROGRAM.parts else PROGRAM).parent
    subprocess.run(["sh", "-ec", commands], check=True, env=os.environ | {"PATH": f"{folder}:{os.defpath}"})


def test_the_readme():
    Path("data").symlink_to(ROOT / "data")
    follow("README.md")


def test_the_guide_to_predicting():
    follow("docs/guides/python.md")


def test_the_guide_to_own_methods():
    Path("data").symlink_to(ROOT / "data")
    follow("docs/guides/own-methods.md")
    assert pd.read_csv("runs/learners/scores.csv").dropna().method.nunique() == 4
    assert set(pd.read_csv("runs/notebook/scores.csv").dropna().method) == {"Mine", "SFAM"}


def test_the_tutorial_on_a_fair_comparison():
    Path("data").symlink_to(ROOT / "data")
    follow("docs/tutorials/fair-comparison.md")
    scores = pd.read_csv("runs/study/scores.csv").query("metric == 'hamming_score'")
    means = scores.groupby(["method", "dataset"]).value.mean().groupby("method").mean()
    pivot = Path("runs/study/tables/learners-hamming_score.tex").read_text()
    assert len(means) == 7 and all(f"{mean:.3f}"[1:] in pivot for mean in means)
    curve = Path("runs/fewer-rows/figures/curve-train_share.svg").read_text()
    assert ">0.3<" in curve and "Exact Match" not in curve


def test_the_tutorial_on_predicting():
    Path("data").symlink_to(ROOT / "data")
    follow("docs/tutorials/predict-from-your-table.md")
    test, predicted, routed, filled = (
        pd.read_csv(f"{name}.csv") for name in ("test", "predicted", "routed", "filled")
    )
    pairs = set(zip(test.category, test.issue))
    assert all(set(zip(answers.category, answers.issue)) <= pairs for answers in (predicted, filled))
    assert (predicted.issue == test.issue).mean() > 0.75
    assert 0.6 < routed.issue.notna().mean() < 0.95 and routed.priority.isna().all()
    assert filled.category.equals(test.category) and filled.notna().all(axis=None)
    assert Path("explained/importance-1.svg").exists()


def test_the_tutorial_on_comparing_a_method():
    Path("data").symlink_to(ROOT / "data")
    follow("docs/tutorials/compare-your-method.md")
    assert "Mine" in Path("runs/mine/tables/scores-main.tex").read_text() and Path("supplement.zip").is_file()

    # The same class gives the same scores as an object.
    config = json.loads(Path("mine.json").read_text().partition("\n")[2])
    mine = ("Mine", runpy.run_path("mine.py")["Chain"](), {"grid": {"depth": [2, 4, 8]}, "tune": True})
    scores = mdcbench.run(config["datasets"], [mine], metrics=config["metrics"]).scores
    stored = pd.read_csv("runs/mine/scores.csv", float_precision="round_trip").query("method == 'Mine'")
    assert scores.value.tolist() == stored.value.tolist() != []
