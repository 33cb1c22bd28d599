import json
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from planted import plant

from topicgrid.errors import StudyError
from topicgrid.models import fit_stm, load_fit, save_fit

TOKENS = [f"wört_{i}" for i in range(400)]
IDS = [f"{i:03}" for i in range(600)]


@pytest.fixture(params=[2, 5])
def saved(request, tmp_path):
    truth = plant(request.param, effect=1.0)
    fit = fit_stm(truth.counts, request.param, truth.design)
    save_fit(fit, tmp_path / "model", TOKENS, IDS, {"formula": "~ group"})
    return truth, fit, tmp_path / "model"


def test_round_trip(saved):
    truth, fit, folder = saved
    loaded, tokens, ids, extra = load_fit(folder)
    assert (tokens, ids, extra) == (TOKENS, IDS, {"formula": "~ group"})
    for field in fields(fit):
        a, b = getattr(loaded, field.name), getattr(fit, field.name)
        np.testing.assert_array_equal(a, b, strict=True)
    np.testing.assert_allclose(
        loaded.infer(truth.counts, design=truth.design), fit.theta, atol=1e-6
    )
    np.testing.assert_array_equal(loaded.infer(truth.counts), fit.infer(truth.counts))


def test_files_are_plain_tables(saved):
    _, fit, folder = saved
    topics = [f"topic_{i + 1}" for i in range(len(fit.beta))]
    beta, theta = (pd.read_parquet(folder / f"{name}.parquet") for name in ("beta", "theta"))
    assert (list(beta), list(theta)) == (["token", *topics], ["document_id", *topics])
    np.testing.assert_array_equal(beta[topics], fit.beta.T)
    np.testing.assert_array_equal(theta[topics], fit.theta)
    record = json.loads((folder / "fit.json").read_text(encoding="utf-8"))
    assert (record["objective"], record["converged"]) == (fit.objective, True)


@pytest.mark.parametrize(
    ("change", "message"), [({"format_version": 99}, "version 99"), ({"family": "hdp"}, "'hdp'")]
)
def test_foreign_files_are_refused(saved, change, message):
    path = saved[2] / "fit.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(StudyError, match=message):
        load_fit(path.parent)


def test_names_must_match_the_fit(saved, tmp_path):
    with pytest.raises(StudyError, match="400 values of token, but 399"):
        save_fit(saved[1], tmp_path, TOKENS[1:], IDS)


def test_a_fresh_process_loads_fits_and_saves_without_slow_imports(saved):
    script = f"""
import sys
from topicgrid import models
fit, tokens, ids, _ = models.load_fit({str(saved[2])!r})
models.fit_stm(fit.theta, 2, seed=1, max_iter=3)
models.save_fit(fit, {str(saved[2])!r}, tokens, ids)
print(sorted({{"pandas", "scipy.optimize", "scipy.stats"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
