import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import mdcbench
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(mdcbench.__file__).with_name("mdcbench")
PENGUINS = ROOT / "data/demo/penguins.csv"

# A shell starts its background jobs with Ctrl-C ignored, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MDCBENCH_PYTHON", sys.executable)


@pytest.fixture(autouse=True)
def expected_warnings(request):
    """A warning is an error, unless the test has the mark `warns` with the warning's kind."""
    mark = request.node.get_closest_marker("warns")
    if mark is None:
        yield
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", mdcbench.MdcbenchWarning)
        yield
    assert {one.message.kind for one in caught if one.category is mdcbench.MdcbenchWarning} <= {*mark.args}


OUTSIDE = Path(os.environ.get("MDCBENCH_TEST_INPUTS", ROOT.parent / "shared")) / "data"


@pytest.fixture
def outside():
    if not OUTSIDE.is_dir():
        pytest.skip("the outside inputs are not here; MDCBENCH_TEST_INPUTS names their folder")
    return OUTSIDE


@pytest.fixture
def catalog(monkeypatch):
    """Lets mdcbench find the catalog's sets: among the outside inputs, or where `data fetch` puts them."""
    if OUTSIDE.is_dir():
        monkeypatch.setenv("MDCBENCH_DATA", str(OUTSIDE))
    elif subprocess.run([PROGRAM, "data", "inspect", "emotions-split"], capture_output=True).returncode != 0:
        pytest.skip("needs the catalog's sets; run mdcbench data fetch")


@pytest.fixture
def table():
    """90 rows of every kind of column, and three targets that follow from them."""
    random = np.random.default_rng(1)
    X = pd.DataFrame(
        {
            "size": random.normal(size=90),
            "count": pd.array(random.integers(0, 9, 90), dtype="Int64"),
            "colour": random.choice(["red", "grün", "a,b"], 90),
            "code": pd.Categorical(random.choice([10, 20, 30], 90)),
            "member": random.random(90) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 400, 90), "D"),
        }
    )
    tints = X.colour.str.upper().where(X.member | (X.colour != "red"), "A,B")
    Y = pd.DataFrame(
        {
            "late": X.day > pd.Timestamp("2024-07-15"),
            "grade": np.where(X["size"] > 0, 10, np.where(X.member, 9, -1)),
            "tint": pd.Categorical(tints, ["RED", "GRÜN", "A,B"], ordered=True),
        }
    )
    X.loc[3, ["size", "count", "colour", "code", "day"]] = [np.nan, pd.NA, None, np.nan, pd.NaT]
    return X, Y


def command(*words, status=0):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done
