"""The way from a config to a paper and its supplement."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import mdcbench
import pandas as pd
import pytest
import scipy.stats
from conftest import PENGUINS, PROGRAM, ROOT, command
from sklearn.tree import DecisionTreeClassifier

RESULTS = Path("runs/relay")
ZEROS = 'sed "s/.*/0,0/" "$1/test_x.csv" > "$1/predictions.csv"\n'


@pytest.fixture(scope="module")
def example_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The example, run on fewer folds and seeds."""
    top = tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "data/demo", top / "data/demo")
    folder = top / "examples/paper"
    shutil.copytree(ROOT / "examples/paper", folder, ignore=shutil.ignore_patterns("runs"))
    config = json.loads((folder / "paper.json").read_text()) | {"protocol": {"folds": 3, "seeds": 2}}
    (folder / "paper.json").write_text(json.dumps(config))
    environment = os.environ | {"MDCBENCH_PYTHON": sys.executable}
    subprocess.run([PROGRAM, "run", "paper.json"], cwd=folder, env=environment, check=True)
    return folder


@pytest.fixture
def example(example_folder: Path, in_empty_folder: None, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(example_folder)


def rows_of(table: str) -> list[list[str]]:
    lines = (RESULTS / "tables" / f"{table}.tex").read_text().splitlines()
    return [line.removesuffix(r" \\").split(" & ") for line in lines if " & " in line]


def rerun(bundle: str, folder: Path) -> "subprocess.CompletedProcess[str]":
    zipfile.ZipFile(bundle).extractall(folder)
    environment = os.environ | {"MDCBENCH": str(PROGRAM)}
    return subprocess.run(["sh", folder / "rerun.sh"], env=environment, capture_output=True, text=True)


def test_marks_and_p_values_are_scipys_on_the_means_over_seeds(example: None) -> None:
    scores = pd.read_csv(RESULTS / "scores.csv").set_index(["metric", "dataset", "method"]).sort_index().value
    marked = [row for row in rows_of("scores-main") if r"\pm" in row[1]]
    others, tested = rows_of("p-values-main")[0][1:], [
        row for row in rows_of("p-values-main") if "[" in row[1]
    ]
    assert len(marked) == len(tested) == 15
    for at, (marks, findings) in enumerate(zip(marked, tested)):
        folds = scores[["hamming_score", "exact_match", "sub_exact_match"][at // 5], marks[0]]
        for other, cell, finding in zip(others, marks[2:], findings[1:], strict=True):
            ours, theirs = folds["Relay"].to_numpy(), folds[other].to_numpy()
            if (ours - theirs).std() < 1e-9:
                continue
            t, p = scipy.stats.ttest_rel(ours, theirs)
            assert float(finding.split("[")[1][:-1]) == pytest.approx(p, rel=0.006)
            assert ("bullet" in cell, "circ" in cell) == (p < 0.05 and t > 0, p < 0.05 and t < 0)


def test_seeds_are_averaged_and_their_spread_is_shown(example: None) -> None:
    seeds, keys = pd.read_csv(RESULTS / "seeds.csv"), ["dataset", "method", "fold", "metric"]
    assert {*seeds.method} == {"Relay", "One stage", "SFAM", "ECC"}
    means = seeds.groupby(keys).value.mean()
    assert [*pd.read_csv(RESULTS / "scores.csv").set_index(keys).value[means.index]] == pytest.approx(
        [*means]
    )
    ours = seeds.query("method == 'Relay' and metric == 'hamming_score'")
    spread = ours.groupby(["dataset", "seed"]).value.mean().groupby("dataset").std()
    assert spread.max() > 0.001
    assert {row[0]: float(row[1]) for row in rows_of("seeds-main")[1:6]} == pytest.approx(
        {**spread}, abs=6e-5
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_paper_compiles_cleanly(example: None) -> None:
    for _ in range(2):
        subprocess.run(["pdflatex", "-interaction=batchmode", "-halt-on-error", "paper"], check=True)
    assert not re.findall("Overfull.*|.*Warning.*", Path("paper.log").read_text(errors="replace"))


def test_the_bundle_reruns_elsewhere_and_is_the_same_again(example: None, tmp_path: Path) -> None:
    for name in ("first.zip", "second.zip"):
        command("bundle", RESULTS, "--with-data", "--out", name)
    assert Path("first.zip").read_bytes() == Path("second.zip").read_bytes()
    assert {entry.date_time[0] for entry in zipfile.ZipFile("first.zip").infolist()} == {1980}
    done = rerun("first.zip", tmp_path)
    assert done.returncode == 0 and "Passed: 240 of the 240" in done.stdout, done.stderr
    assert (tmp_path / "rerun/seeds.csv").read_text() == (RESULTS / "seeds.csv").read_text()
    assert "numpy " in (tmp_path / "README.txt").read_text()


def write_suite(*methods: object) -> None:
    Path("configs").mkdir(exist_ok=True)
    data = {"path": str(PENGUINS), "targets": ["species", "sex"]}
    Path("configs/s.json").write_text(
        json.dumps({"datasets": [data], "methods": methods, "protocol": {"folds": 2}})
    )
    command("run", "configs/s.json")


def test_a_bundle_keeps_names_beyond_ascii() -> None:
    Path("größe.sh").write_text(ZEROS)
    write_suite({"name": "Mine", "command": ["sh", "../größe.sh"]})
    command("bundle", "runs/s", "--out", "s.zip")
    assert "suite/größe.sh" in zipfile.ZipFile("s.zip").namelist()


def test_a_bundle_has_no_absolute_path_and_no_data_unasked(tmp_path: Path) -> None:
    Path("code").mkdir()
    Path("code/mine.sh").write_text(ZEROS)
    Path("quoted.csv").write_text("dataset,metric,mean\npenguins,hamming_score,0.5\n")
    command("data", "export", PENGUINS, "--targets", "species,sex", "--folds", 2, "--out", "exported")
    for fold in Path("exported").glob("*/fold_*"):
        subprocess.run(["sh", "code/mine.sh", fold], check=True)
    write_suite(
        {"name": "Mine", "command": ["/bin/sh", str(tmp_path / "code/mine.sh")]},
        {"name": "Made", "predictions": str(tmp_path / "exported")},
        {"name": "Said", "quoted": str(tmp_path / "quoted.csv")},
    )
    assert "--with-data" in command("bundle", "runs/s", "--out", "s.zip").stderr
    with zipfile.ZipFile("s.zip") as bundle:
        texts = "".join(name + bundle.read(name).decode() for name in bundle.namelist())
    for secret in (
        str(tmp_path),
        str(ROOT),
        '/bin/sh"',
        PENGUINS.read_text().splitlines()[1],
        "train_x.csv\n",
    ):
        assert secret not in texts
    assert rerun("s.zip", tmp_path / "far").returncode != 0
    Path("far/data/penguins").mkdir(parents=True)
    shutil.copy(PENGUINS, "far/data/penguins")
    assert "Passed: 6 of the 6" in rerun("s.zip", tmp_path / "far").stdout


def test_what_would_mislead_or_give_away_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def refusal(*options: str) -> str:
        return str(command("bundle", "runs/s", "--out", "s.zip", *options, status=2).stderr)

    monkeypatch.setenv("USER", "account7")
    mine = {"name": "Mine", "command": ["sh", "../mine.sh"]}
    for line, cause in (("by Account7", "the name 'Account7'"), (f"see {tmp_path}", "the absolute path")):
        Path("mine.sh").write_text(f"{ZEROS}# {line}\n")
        write_suite(mine)
        assert f"mine.sh:2: has {cause}" in refusal()
    shutil.rmtree("runs/s/units")
    assert "--from" in refusal("--signed")
    assert not Path("s.zip").exists()
    command("bundle", "runs/s", "--out", "s.zip", "--signed", "--from", "configs")
    Path("mine.sh").write_text(ZEROS)
    assert "has changed since the run" in refusal("--from", "configs")
    shutil.rmtree("runs")
    data = {"path": str(PENGUINS), "targets": ["species", "sex"]}
    mdcbench.run([data], [("Tree", DecisionTreeClassifier())], "runs/s", protocol={"folds": 2})
    assert "a bundle cannot run it" in refusal()
