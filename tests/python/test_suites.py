import hashlib
import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import mdcbench
import numpy as np
import pandas as pd
import pytest
import scipy.io
import sklearn
from conftest import PENGUINS, command
from sklearn.multioutput import MultiOutputClassifier
from sklearn.tree import DecisionTreeClassifier

DATA = {"path": str(PENGUINS), "targets": ["species", "sex"]}

# It notes each fit, with its process, in a file.
MINE = """
import os
import helper
from sklearn.tree import DecisionTreeClassifier

class Mine:
    def __init__(self, depth=1):
        self.depth = depth
    def fit(self, X, Y):
        with open("fits", "a") as file:
            print(os.getpid(), file=file)
        self.tree = DecisionTreeClassifier(max_depth=self.depth + helper.extra(), max_features=2).fit(X, Y)
        self.classes_ = self.tree.classes_
    def predict(self, X):
        return self.tree.predict(X)
    def predict_proba(self, X):
        return self.tree.predict_proba(X)
"""


@pytest.fixture(autouse=True)
def code(in_empty_folder):
    Path("mine.py").write_text(MINE)
    Path("helper.py").write_text("def extra():\n    return 0\n")


def run(*methods, out="out", **keys):
    return mdcbench.run([DATA], methods, out, protocol={"folds": 3}, **keys)


def run_config(*methods, options=(), status=0, **keys):
    Path("suite.json").write_text(
        json.dumps({"datasets": [DATA], "methods": methods, "protocol": {"folds": 3}, **keys})
    )
    return command("run", "suite.json", "--out", "theirs", *options, status=status)


def fits():
    """The process of each fit since the last call."""
    found = Path("fits").read_text().split() if Path("fits").exists() else []
    Path("fits").unlink(missing_ok=True)
    return found


def in_new_python(script):
    call = f"mdcbench.run([{DATA}], [('Mine', own)], 'out', protocol=dict(folds=3))"
    head = f"import mdcbench\ndef run(own): {call}\n"
    subprocess.run([sys.executable, "-B", "-c", head + textwrap.dedent(script)], check=True)
    return len(fits())


def test_objects_workers_and_a_plain_loop_agree():
    tuned = {"grid": {"max_depth": [1, 3]}, "tune": True}
    keys = {"metrics": ["hamming_score", "log_loss"]}
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    results = run(
        ("Tree", tree),
        ("Tuned", DecisionTreeClassifier(max_features=1), tuned),
        ("ECC", mdcbench.ECC(learner="forest", learner__trees=3)),
        **keys,
    )
    theirs = {"python": "sklearn.tree:DecisionTreeClassifier", "scores": "probability"}
    run_config(
        {"name": "Tree", "parameters": {"max_depth": 2, "random_state": 0}, **theirs},
        {"name": "Tuned", "parameters": {"max_features": 1}, **theirs, **tuned},
        {"method": "ECC", "learner": {"name": "forest", "trees": 3}},
        **keys,
    )
    assert Path("out/scores.csv").read_text() == Path("theirs/scores.csv").read_text()
    assert results.scores.equals(pd.read_csv("out/scores.csv", float_precision="round_trip"))
    assert not hasattr(tree, "tree_")

    data = mdcbench.load_dataset(PENGUINS, targets=DATA["targets"], scaling="dataset")
    scores = mdcbench.run([DATA | {"scaling": "dataset"}], [tree], "ten").scores
    assert scores[scores.metric == "hamming_score"].value.tolist() == pytest.approx(
        [
            (tree.fit(data.X[train], data.Y[train]).predict(data.X[test]) == data.Y[test]).mean()
            for train, test in data.folds
        ]
    )


def test_results_show_as_tables_in_which_names_stay_text():
    results = run(("<b>Mine</b>", DecisionTreeClassifier, {"grid": {"max_depth": [1, None]}}), "BR")
    assert "<b>Mine</b>(max_depth=1)" in repr(results)
    assert (
        "<table" in results._repr_html_()
        and "Mine" in results._repr_html_()
        and "<b>Mine" not in results._repr_html_()
    )


def test_each_warning_of_a_suite_or_a_data_set_arrives_once():
    table = pd.read_csv(PENGUINS)
    table.loc[:2, table.select_dtypes("number").columns[0]] = np.nan
    table.to_csv("gaps.csv", index=False)
    short = mdcbench.BR(learner__max_iterations=1, learner__tolerance=1e-9)
    with pytest.warns(mdcbench.MdcbenchWarning) as caught:
        mdcbench.run([DATA | {"path": "gaps.csv"}], [short], "out", protocol={"folds": 3})
    of_data, of_units = (one.message for one in caught)
    assert of_data.kind == "imputed_cells" and "BR" in str(of_units)
    with pytest.warns(mdcbench.MdcbenchWarning) as caught:
        mdcbench.load_dataset("gaps.csv", targets=DATA["targets"])
    assert [(one.message.kind, one.message.count) for one in caught] == [("imputed_cells", 3)]


def test_an_object_runs_again_when_it_or_its_code_changes():
    assert in_new_python("import mine; run(mine.Mine()); run(mine.Mine())") == 3
    assert in_new_python("import mine; run(mine.Mine())") == 0
    assert in_new_python("import mine; run(mine.Mine(2))") == 3
    Path("helper.py").write_text("def extra():\n    return 1\n")
    assert in_new_python("import mine; run(mine.Mine())") == 3
    method = json.loads(Path("out/manifest.json").read_text())["methods"][0]
    assert method["files"] == {
        name: hashlib.sha256(Path(name).read_bytes()).hexdigest() for name in ("helper.py", "mine.py")
    }
    assert method["packages"]["sklearn"] == sklearn.__version__


def test_a_notebooks_class_is_known_by_its_code_and_its_variables():
    assert in_new_python("""
        cell = '''
        import dataclasses, numpy
        @dataclasses.dataclass
        class Guess:
            tags: frozenset = frozenset("abc")
            def fit(self, X, Y):
                open("fits", "a").write("fit ")
            def predict(self, X):
                return numpy.full((len(X), 2), ANSWER)
        '''
        for ANSWER, text in [(0, cell), (0, cell), (1, cell), (1, cell.replace("ANSWER", "ANSWER * 0"))]:
            exec(text)
            run(Guess())
    """) == 9


def test_an_entry_that_is_tuned_by_scores_is_asked_for_them():
    tuned = {"grid": {"max_depth": [1, 3]}, "tune": {"metric": "log_loss"}}
    run({"name": "Tree", "python": DecisionTreeClassifier(), **tuned})
    assert json.loads(Path("out/manifest.json").read_text())["methods"][0]["scores"] == "probability"


def test_the_random_state_of_a_built_in_method_is_said_to_have_no_effect():
    with pytest.warns(UserWarning, match="random_state has no effect"):
        run(mdcbench.estimator("ECC", random_state=1))


def test_an_object_with_a_fixed_random_state_counts_as_one_seed():
    methods = [
        ("Free", DecisionTreeClassifier(max_features=1)),
        ("Fixed", DecisionTreeClassifier(random_state=3)),
        ("Inner", MultiOutputClassifier(DecisionTreeClassifier(random_state=3)), {"seeds": 3}),
        ("Given", DecisionTreeClassifier, {"parameters": {"random_state": 3}}),
    ]
    results = mdcbench.run([DATA], methods, "out", protocol={"folds": 2, "seeds": 2})
    assert results.scores.dropna().method.nunique() == 4
    assert pd.read_csv("out/seeds.csv").groupby("method").seed.nunique().to_dict() == {"Free": 2}


def test_what_cannot_be_written_down_is_never_reused():
    class Counting(DecisionTreeClassifier):
        counter = (number for number in range(99))

        def fit(self, X, Y):
            next(self.counter)
            return super().fit(X, Y)

    for _ in range(2):
        with pytest.warns(UserWarning, match="runs anew"):
            run(("Mine", Counting(), {"grid": {"max_depth": [1, 2]}, "tune": {"folds": 2}}))
    assert next(Counting.counter) == 2 * 3 * 5


@pytest.mark.parametrize(
    "cause, answer",
    [
        ("ZeroDivisionError", lambda X: 1 // 0),
        ("it must give", lambda X: np.zeros(len(X))),
        ("whose classes are 0 to 1", lambda X: np.full((len(X), 2), 2)),
        ("gave 0.5", lambda X: np.full((len(X), 2), 0.5)),
    ],
)
def test_a_fault_in_an_object_fails_its_units_alone(cause, answer):
    faulty = type("Faulty", (), {"fit": lambda self, X, Y: None, "predict": lambda self, X: answer(X)})
    with pytest.warns(UserWarning, match=cause):
        results = run(faulty, "BR")
    assert len(results.failures) == 3
    assert results.scores.dropna().method.unique().tolist() == ["BR"]


def test_ctrl_c_ends_a_run_and_keeps_its_finished_units():
    class Interrupted(DecisionTreeClassifier):
        def fit(self, X, Y):
            with open("fits", "a") as file:
                print("fit", file=file)
            if Path("fits").read_text().count("fit") == 2:
                os.kill(os.getpid(), signal.SIGINT)
            return super().fit(X, Y)

    with pytest.raises(KeyboardInterrupt):
        run(Interrupted())
    assert not run(Interrupted()).failures
    assert len(fits()) == 4


def test_workers_stay_alive_and_see_changes():
    mine = {"name": "Mine", "python": "mine.py:Mine", "grid": {"depth": [1, 2]}}
    run_config(mine, options=["--threads", 2])
    processes = fits()
    assert len(processes) == 6 and len(set(processes)) <= 2
    assert not any(Path("/proc", process).exists() for process in processes)
    method = json.loads(Path("theirs/manifest.json").read_text())["methods"][0]
    assert method["files"]["helper.py"] == hashlib.sha256(Path("helper.py").read_bytes()).hexdigest()
    assert method["packages"].keys() == {"python", "numpy", "sklearn"}
    assert (pd.read_csv("theirs/timings.csv")[["fit_seconds", "predict_seconds"]] > 0).all(axis=None)
    run_config(mine)
    assert not fits()
    Path("helper.py").write_text("def extra():\n    return 1\n")
    for shard in ("1/2", "2/2"):
        run_config(mine, options=["--shard", shard])
    assert len(fits()) == 6
    assert "Mine(depth=2)" in command("report", "theirs").stdout


def test_a_crash_a_time_out_or_an_exception_fails_one_unit():
    Path("odd.py").write_text(textwrap.dedent("""
        import os, signal, numpy
        class Odd:
            def __init__(self, way):
                self.way = way
            def fit(self, X, Y):
                print("fitting", type(X).__name__)
                if not os.path.exists(self.way):
                    open(self.way, "w").close()
                    dict(crash=os.abort, hang=signal.pause, fault=lambda: {}[7], exit=exit)[self.way]()
            def predict(self, X):
                return numpy.zeros((X.shape[0], 2))
    """))
    odd = {
        "name": "Odd",
        "python": "odd.py:Odd",
        "grid": {"way": ["crash", "hang", "fault", "exit"]},
        "sparse": True,
    }
    done = run_config(odd | {"time_limit": 3}, options=["--threads", 1], status=1)
    for words in (
        "killed by signal 6",
        "time limit",
        "KeyError: 7 (odd.py, line 10)",
        "status 0",
        "4 of 12 units failed",
    ):
        assert words in done.stderr
    assert (
        sum("fitting csr_matrix" in log.read_text() for log in Path("theirs/logs").rglob("fold_2.log")) == 4
    )


@pytest.mark.parametrize(
    "name, cause",
    [
        ("mine.py", "and a class in it"),
        ("absent.py:Mine", "there is no file"),
        ("mine.py:Mien", "has no attribute 'Mien'"),
        ("absent:Mine", "No module named 'absent'"),
        ("pathlib:Path", "has no method fit"),
    ],
)
def test_a_class_that_cannot_be_loaded_is_refused_before_any_work(name, cause):
    assert cause in run_config({"name": "Mine", "python": name}, status=2).stderr
    assert not Path("theirs").exists()


def test_a_mat_file_is_read_without_a_fork():
    """Libraries such as OpenBLAS have fork handlers that wait for their threads."""
    random = np.random.default_rng(0)
    scipy.io.savemat("t.mat", {"X": random.random((30, 4)), "Y": random.integers(1, 4, (30, 2))})
    Path("cut.mat").write_bytes(Path("t.mat").read_bytes()[:300])
    in_new_python("""
        import ctypes, pytest
        libc = ctypes.CDLL(None)
        libc.__register_atfork(libc.abort, None, None, None)
        assert mdcbench.load_dataset("t.mat").X.shape == (30, 4)
        with pytest.raises(ValueError, match="cut.mat"):
            mdcbench.load_dataset("cut.mat")
    """)


def test_the_catalogs_sets_come_with_the_fields_folds(outside):
    data = mdcbench.load_dataset("enb", data_dir=outside)
    stored = scipy.io.loadmat(next(outside.rglob("Enb.mat")), squeeze_me=True)
    assert np.array_equal(data.Y + 1, stored["target"])
    for (train, test), fold in zip(data.folds, stored["idx_folds"], strict=True):
        assert sorted(test + 1) == sorted(fold["test"].item()) and len(train) + len(test) == 768
    assert np.array_equal(mdcbench.load_dataset("Enb", data_dir=outside, sparse=True).X.toarray(), data.X)


def test_a_set_that_is_not_fetched_says_how_to(tmp_path):
    with pytest.raises(ValueError, match="data fetch"):
        mdcbench.load_dataset("Enb", data_dir=tmp_path)
