"""An outside method: a random forest from scikit-learn. See docs/guides/own-methods.md."""
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

folder = Path(sys.argv[1])
task = json.loads((folder / "task.json").read_text(encoding="utf-8"))
train_x = np.loadtxt(folder / "train_x.csv", delimiter=",", ndmin=2)
train_y = np.loadtxt(folder / "train_y.csv", delimiter=",", ndmin=2, dtype=int)
test_x = np.loadtxt(folder / "test_x.csv", delimiter=",", ndmin=2)

model = RandomForestClassifier(random_state=task["seed"], **task["parameters"])
model.fit(train_x, train_y)
np.savetxt(folder / "predictions.csv", model.predict(test_x), fmt="%d", delimiter=",")
