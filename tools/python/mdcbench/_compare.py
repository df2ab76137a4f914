"""Significance tests on anyone's scores."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ._common import warn_all
from ._shown import Shown, html_tables


class Comparison(Shown):
    """The tests of `compare`. It shows as their tables.

    Attributes
    ----------
    ranks : data frame
        Each method's average rank, with a column for each metric.
    wilcoxon, t_test : data frame
        A row for each metric and each method that the control meets. The t-test needs folds.
    friedman : data frame
        A row for each metric, with the critical difference.
    """

    def __init__(self, folder: Path, tests: dict[str, Any]) -> None:
        super().__init__((folder / "tables.txt").read_text(encoding="utf-8"), html_tables(folder))
        self.ranks = pd.DataFrame({test["metric"]: test.pop("average_ranks") for test in tests["friedman"]})
        self.wilcoxon, self.t_test, self.friedman = (
            pd.DataFrame(tests[key]) for key in ("wilcoxon", "t_test", "friedman")
        )


def compare(
    scores: Any,
    *,
    control: str | None = None,
    against: Sequence[str] = (),
    metrics: Sequence[str] = (),
    lower_is_better: bool = False,
    folds: int | None = None,
) -> Comparison:
    """Ranks and the Wilcoxon, Friedman and corrected t-tests, by `mdcbench compare`.

    Parameters
    ----------
    scores : data frame
        Long, as `Results.scores` is; or wide, with a column for each method and the data sets as its index or
        in a column "dataset".
    control : str, optional
        The method that meets the others; by default the first.
    against, metrics : list of str, optional
        Those others, and the metrics to compare; by default all.
    lower_is_better : bool, default=False
        For the metrics that mdcbench does not know by name.
    folds : int, optional
        The folds of one repeat, if the frame's folds count on through repeats.
    """
    scores = pd.DataFrame(scores)
    if any(scores.index.names):
        scores = scores.reset_index()
    elif "dataset" not in {str(name).lower().replace(" ", "").replace("_", "") for name in scores.columns}:
        scores = scores.set_axis([f"set {name}" if isinstance(name, int) else name for name in scores.index])
        scores = scores.rename_axis("dataset").reset_index()
    options = [
        f"--{name}={value}" for name, value in (("control", control), ("folds", folds)) if value is not None
    ]
    for name, values in (("against", against), ("metrics", metrics)):
        items = [values] if isinstance(values, str) else list(values)
        options += [f"--{name}={','.join(items)}"] if items else []
    with tempfile.TemporaryDirectory() as folder:
        scores.to_csv(Path(folder, "scores"), index=False)
        command = [
            str(Path(__file__).with_name("mdcbench")),
            "compare",
            "scores",
            "--json",
            "--out=report",
            *options,
        ]
        done = subprocess.run(
            command + ["--lower-is-better"] * lower_is_better,
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode != 0:
            raise ValueError(done.stderr.removeprefix("mdcbench: ").strip())
        warn_all(
            line.removeprefix("warning: ")
            for line in done.stderr.splitlines()
            if line.startswith("warning: ")
        )
        return Comparison(Path(folder, "report"), json.loads(done.stdout))
