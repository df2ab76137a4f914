"""PIST and DCOM, for a few epochs of narrow networks."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import mdcbench
import numpy as np
import pandas as pd
import pytest
from conftest import PENGUINS, command

DATA = {"path": str(PENGUINS), "targets": ["species", "sex"]}
SMALL = {"epochs": 40, "width": 16}


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def neural(torch):
    from mdcbench import _neural

    return _neural


@pytest.fixture
def rows():
    X = np.random.default_rng(0).random((120, 2))
    return X, np.column_stack([X[:, 0] > 0.5, X[:, 1] > 0.5, np.ones(120)])


def fix_output(torch, layer, values):
    layer.weight.data.zero_()
    layer.bias.data = torch.tensor(values, dtype=torch.float32)


def test_the_networks_have_the_published_sizes(torch, neural):
    y = torch.tensor([[a, b] for a in range(2) for b in range(4)] * 2)
    sizes = [
        sum(one.numel() for one in made(6, y, [2, 4], 512).parameters())
        for made in (neural.PistNetwork, neural.DcomNetwork)
    ]
    assert sizes == [290_766, 1_336_853]


def test_the_loss_of_pist_on_a_worked_example(torch, neural):
    y = torch.tensor([[0, 0]])
    network = neural.PistNetwork(1, y, [2, 2], 4).eval()
    for head, shares in zip(network.heads, [[0.8, 0.2], [0.1, 0.2, 0.3, 0.4], [0.5, 0.5]]):
        fix_output(torch, head, np.log(shares))
    network.embeddings[1].data = torch.tensor([[0.0, 1], [2, 4]])[..., None].repeat(1, 1, 32)
    x = torch.zeros(1, 1)
    assert torch.cat(network(x), 1)[0].tolist() == pytest.approx([0.55, 0.45, 0.45, 0.55])
    assert network.loss(x, y).item() == pytest.approx(0.698139 + 0.411111, abs=1e-5)


def test_the_loss_of_dcom_on_a_worked_example(torch, neural):
    y = torch.tensor([[0, 0], [0, 0], [1, 1], [1, 1], [1, 0]])
    network = neural.DcomNetwork(1, y, [2, 2], 2).eval()
    fix_output(torch, network.encoder[1], [1, 0])
    fix_output(torch, network.decoder[1], [0])
    fix_output(torch, network.joint[1], [0, 0, 0])
    for head, shares in zip(network.heads, [[0.5, 0.5], [0.8, 0.2]]):
        fix_output(torch, head[1], np.log(shares))
    x, marginals = torch.full((1, 1), 0.5), -np.log(0.5 * 0.8) / 2
    assert network.loss(x, y[:1]).item() == pytest.approx(marginals + np.log(3) + 0.067672, abs=1e-5)
    assert network.loss(x, y[4:]).item() == pytest.approx(marginals, abs=1e-5)  # a rare combination


def test_dropout_keeps_half_of_the_values_and_doubles_them(torch, neural):
    torch.manual_seed(0)
    kept = neural.Dropout()(torch.ones(3001, 7))
    assert kept.unique().tolist() == [0, 2] and kept.mean(0).tolist() == pytest.approx([1] * 7, abs=0.07)


@pytest.mark.parametrize("made", [mdcbench.PIST, mdcbench.DCOM])
def test_each_learns_repeats_itself_and_pickles(made, rows, torch):
    X, Y = rows
    state = torch.get_rng_state()
    first, again, other = (
        made(epochs=100, width=32, rate=0.1, random_state=seed, n_jobs=jobs).fit(X, Y, hold_out=False)
        for seed, jobs in [(0, 1), (0, 2), (1, 1)]
    )
    assert torch.equal(state, torch.get_rng_state())
    assert (first.predict(X) == Y).mean(0).min() > 0.8
    shares = [
        np.hstack(model.predict_proba(X))
        for model in (first, again, pickle.loads(pickle.dumps(first)), other)
    ]
    assert shares[0].tolist() == shares[1].tolist() == shares[2].tolist() != shares[3].tolist()
    with pytest.raises(ValueError, match="holds no code"):
        first.save("m.model")


def test_one_target_and_wrong_settings(rows, torch):
    X, Y = rows
    for made in (mdcbench.PIST, mdcbench.DCOM):
        assert made(epochs=2, width=4).fit(X, Y[:, 0]).predict(X).shape == (120,)
    with pytest.raises(RuntimeError, match="not finite"):
        mdcbench.DCOM(**SMALL, rate=1e9).fit(X, Y)
    with pytest.raises(ValueError, match="device 'nowhere'"):
        mdcbench.PIST(device="nowhere").fit(X, Y)


def test_a_config_names_them_and_dcom_chooses_its_rate_on_the_training_rows(torch):
    methods = [{"method": "PIST", **SMALL}, {"method": "DCOM", **SMALL}]
    Path("suite.json").write_text(
        json.dumps({"datasets": [DATA], "methods": methods, "protocol": {"folds": 2}})
    )
    command("run", "suite.json", "--out", "out", "--threads", 1)
    assert pd.read_csv("out/scores.csv").query("metric == 'hamming_score'").value.min() > 0.5
    assert (
        json.loads(Path("out/manifest.json").read_text())["methods"][0]["packages"]["torch"]
        == torch.__version__
    )
    log = next(Path("out/logs").glob("*/DCOM/fold_1.log")).read_text()
    fits = [(int(words[2]), words[-1]) for words in map(str.split, log.splitlines()) if words[0] == "trained"]
    assert [rate for _, rate in fits] == ["0.01", "0.1", "0.1"]
    assert fits[0][0] == fits[1][0] == pytest.approx(0.8 * fits[2][0], abs=2)


def test_without_pytorch_the_error_says_what_to_install():
    Path("torch.py").write_text("raise ModuleNotFoundError('torch')")
    Path("suite.json").write_text(json.dumps({"datasets": [DATA], "methods": ["DCOM"]}))
    assert "pip install torch" in command("run", "suite.json", "--out", "out", status=2).stderr
    script = "import mdcbench; mdcbench.PIST().fit([[0], [1]], [0, 1])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ImportError: PIST and DCOM need PyTorch" in done.stderr
