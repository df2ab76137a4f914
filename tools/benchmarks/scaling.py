"""Measures how `train` and `predict` grow with the rows, on generated files. It prints CSV.

    python3 tools/benchmarks/scaling.py BR-boost LightGBM "SFAM approximate=true" --rows 20000 200000

A method's name may be followed by its settings. LightGBM stands for that library, which must be installed,
with BR-boost's settings. Every figure is of a whole process, which reads its file, and `predict` answers as
many new rows as the model learned from.
"""

import argparse
import importlib
import pickle
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

TARGETS = ["y0", "y1", "y2"]
WORDS = 2000
WORDS_IN_A_ROW = 40
LABELS = 10


def dense_table(rows: int, duplicated: bool, seed: int) -> Any:
    """30 normal columns, and three targets of three classes. Duplicated rows are copies of 1,000."""
    fixed, random = np.random.default_rng(0), np.random.default_rng(seed)
    weights, originals = fixed.normal(size=(30, 9)) / 4, fixed.normal(size=(1000, 30))
    x = (originals[random.integers(1000, size=rows)] if duplicated else random.normal(size=(rows, 30))).round(
        3
    )
    scores = x @ weights + x[:, :9] * x[:, 9:18] + np.abs(x[:, 18:27]) + random.gumbel(size=(rows, 9)) / 2
    table = pd.DataFrame(x).add_prefix("x")
    table[TARGETS] = scores.reshape(rows, 3, 3).argmax(axis=2)
    return table


def text_table(rows: int, seed: int) -> Any:
    """A text of 5 to 40 words, drawn by Zipf's law from 50,000. Three targets follow the words."""
    fixed, random = np.random.default_rng(0), np.random.default_rng(seed)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(["".join(fixed.choice(letters, size)) for size in fixed.integers(2, 10, 50_000)])
    weights = fixed.normal(size=(len(words), 24))
    texts = [(len(words) ** random.random(size)).astype(int) for size in random.integers(5, 41, rows)]
    table = pd.DataFrame({"text": [" ".join(words[text]) for text in texts]})
    scores = np.array([weights[text].sum(axis=0) for text in texts])
    table[TARGETS] = scores.reshape(rows, 3, 8).argmax(axis=2)
    return table


def write_sparse(path: Path, rows: int, seed: int) -> Any:
    """Writes rows of words in sparse ARFF, and returns their labels."""
    weights, random = np.random.default_rng(0).normal(size=(WORDS, LABELS)), np.random.default_rng(seed)
    names = [f"y{j}" for j in range(LABELS)] + [f"w{j}" for j in range(WORDS)]
    labels = np.zeros((rows, LABELS), dtype=int)
    with path.open("w") as file:
        file.write(f"@relation 'words: -C {LABELS}'\n")
        file.writelines(f"@attribute {name} {'{0,1}' if name[0] == 'y' else 'numeric'}\n" for name in names)
        file.write("@data\n")
        for row in labels:
            words = np.unique(random.integers(WORDS, size=WORDS_IN_A_ROW))
            row[:] = weights[words].sum(axis=0) + 2 * random.normal(size=LABELS) > 5
            file.write("{" + ",".join(f"{j} 1" for j in [*np.flatnonzero(row), *(words + LABELS)]) + "}\n")
    return pd.DataFrame(labels, columns=names[:LABELS])


def generated(folder: Path, kind: str, rows: int, seed: int) -> Path:
    """The file, with its targets pickled beside it."""
    path = folder / f"{kind}-{rows}-{seed}.{'arff' if kind == 'sparse' else 'csv'}"
    if not path.with_suffix(".truth").exists():
        if kind == "sparse":
            truth = write_sparse(path, rows, seed)
        else:
            copies = kind == "duplicated"
            table = text_table(rows, seed) if kind == "text" else dense_table(rows, copies, seed)
            table.to_csv(path, index=False)
            truth = table[TARGETS]
        truth.to_pickle(path.with_suffix(".truth"))
    return path


def lightgbm_job(job: str, data: str, model: str, out: str, threads: str) -> None:
    lightgbm = importlib.import_module("lightgbm")
    x = pd.read_csv(data)
    y = [x.pop(name) for name in TARGETS]
    if job == "train":
        settings = {"objective": "multiclass", "num_class": 3, "learning_rate": 0.05, "num_leaves": 15}
        settings |= {"min_data_in_leaf": 20, "lambda_l2": 1, "num_threads": int(threads), "verbose": -1}
        binned = lightgbm.Dataset(x, y[0], params=settings).construct()
        Path(model).write_bytes(
            pickle.dumps([lightgbm.train(settings, binned.set_label(one), 100) for one in y])
        )
    else:
        boosters = pickle.loads(Path(model).read_bytes())
        classes = [booster.predict(x, num_threads=int(threads)).argmax(axis=1) for booster in boosters]
        pd.DataFrame(dict(zip(TARGETS, classes))).to_csv(out, index=False)


@dataclass
class Job:
    options: argparse.Namespace
    method: str
    old: Path
    new: Path

    def commands(self, model: Path, out: Path) -> list[list[Any]]:
        threads = str(self.options.threads)
        if self.method == "LightGBM":
            jobs = [("train", self.old), ("predict", self.new)]
            return [
                [sys.executable, __file__, "--peer", job, data, model, out, threads] for job, data in jobs
            ]
        name, *settings = self.method.split()
        train = ["train", self.old, "--method", name, "--out", model, *(f"--set={one}" for one in settings)]
        train += ["--targets", ",".join(TARGETS)] if self.old.suffix == ".csv" else []
        predict = ["predict", model, self.new, "--out", out]
        return [[self.options.program, *words, "--threads", threads] for words in (train, predict)]

    def measure(self) -> list[float]:
        """Wall seconds and peak megabytes of both commands, and the Hamming Score."""
        figures = []
        with tempfile.TemporaryDirectory() as work:
            usage, out = Path(work, "usage"), Path(work, "out.csv")
            for command in self.commands(Path(work, "model"), out):
                timed = ["/usr/bin/time", "--format=%e %M", f"--output={usage}", *command]
                if (done := subprocess.run(timed, capture_output=True, text=True)).returncode != 0:
                    sys.exit(done.stderr)
                seconds, kibibytes = map(float, usage.read_text().split())
                figures += [seconds, kibibytes * 1024 / 1e6]
            truth = pd.read_pickle(self.new.with_suffix(".truth"))
            return [*figures, float((pd.read_csv(out)[truth.columns] == truth).to_numpy().mean())]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--rows", nargs="+", type=int, default=[20_000, 200_000])
    kinds = ["spread", "duplicated", "sparse", "text"]
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=["spread"])
    parser.add_argument("--repeats", type=int, default=3, help="the figures are their medians")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--program", default="build/mdcbench")
    parser.add_argument(
        "--folder", type=Path, default=Path("build/scaling"), help="keeps the generated files"
    )
    options = parser.parse_args()
    if "LightGBM" in options.methods and {"sparse", "text"} & {*options.kinds}:
        parser.error("LightGBM is given the dense kinds only")
    options.folder.mkdir(parents=True, exist_ok=True)
    print("kind,method,rows,train_s,train_mb,predict_s,predict_mb,hamming_score")
    for kind in options.kinds:
        for method in options.methods:
            for rows in options.rows:
                job = Job(options, method, *(generated(options.folder, kind, rows, seed) for seed in (1, 2)))
                runs = [job.measure() for _ in range(options.repeats)]
                medians = (f"{statistics.median(column):.4g}" for column in zip(*runs))
                print(kind, method, rows, *medians, sep=",", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        lightgbm_job(*sys.argv[2:])
    else:
        main()
