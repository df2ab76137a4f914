"""Uses an installed wheel as a newcomer would. tools/scripts/check-wheel runs it in an empty folder."""

import subprocess
import sys
from pathlib import Path

HOME = Path("/opt/mdcbench")
PENGUINS = HOME / "share/mdcbench/data/demo/penguins.csv"

# Each of these packages brings or expects an OpenMP runtime, and the order of imports decides whose is used.
TOGETHER = """
import {}
import pandas
from sklearn.ensemble import HistGradientBoostingClassifier

table = pandas.read_csv("{}").dropna()
X, Y = table.select_dtypes("number"), table[["species", "sex"]]
peers = lightgbm.LGBMClassifier(n_estimators=10, verbose=-1), HistGradientBoostingClassifier(max_iter=10)
for learner in "forest", *peers, "svm":
    assert mdcbench.ECC(learner=learner, members=2, n_jobs=2).fit(X, Y, hold_out=False).score(X, Y) > 0.6
    assert torch.ones(2000, 2000).sum() == 4e6
try:
    raise SystemExit(mdcbench.BR(learner="none such").fit(X, Y))
except ValueError:
    pass
assert mdcbench.PIST(epochs=2).fit(X, Y).predict(X).shape == Y.shape
mdcbench.run([dict(path="{}", targets=list(Y))], ["BR", "KNN"], out="from-python")
"""


def command(*words: str | Path) -> str:
    return subprocess.check_output([sys.executable, HOME / "bin/mdcbench", *words], text=True)


def main() -> None:
    assert "Wilcoxon" in command("run", HOME / "share/mdcbench/configs/demo.json")
    command("train", PENGUINS, "--targets", "species,island,sex", "--out", "model")
    assert "Adelie" in command("predict", "model", PENGUINS)
    for order in "mdcbench, sklearn, torch, lightgbm", "torch, lightgbm, sklearn, mdcbench":
        subprocess.run([sys.executable, "-c", TOGETHER.format(order, PENGUINS, PENGUINS)], check=True)
    for folder in "runs/demo", "from-python":
        assert b"LiberationSans" in Path(folder, "figures/time.pdf").read_bytes()


if __name__ == "__main__":
    main()
