import json

import numpy as np
import pandas as pd
import patsy
import pytest

from topicgrid.design.formula import parse_formula
from topicgrid.design.matrices import Design, build_design
from topicgrid.errors import StudyError


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    speaker = rng.integers(6, size=200)
    return pd.DataFrame(
        {
            "text_id": [f"t{i}" for i in range(200)],
            "id": [f"{i:03}" for i in range(200)],
            "day": rng.integers(1, 300, 200),
            "year": rng.integers(2019, 2022, 200),
            "group": rng.choice(list("abc"), 200),
            "speaker": [f"s{i}" for i in speaker],
            "party": np.where(speaker < 3, "left", "right"),
            "in office": rng.random(200) < 0.5,
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=200), "D"),
            "language": "en",
            "language_user": rng.choice(["R", "C"], 200),
        }
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("~ s(day)", "bs(day, df=10)"),
        ("group * s(day, df=4)", "group * bs(day, df=4)"),
        ("~ (group + party):day + factor(year)", "group:day + party:day + C(year)"),
        ("~ group:party + group + log(day)", "group:party + group + np.log(day)"),
    ],
)
def test_columns_span_what_patsys_do(table, ours, theirs):
    if ours.startswith("~ (group"):
        ours = "~ day + " + ours[2:]
    matrix, expected = build_design(ours, table).matrix, np.asarray(patsy.dmatrix(theirs, table))
    assert matrix.shape == expected.shape
    assert matrix @ np.linalg.lstsq(matrix, expected)[0] == pytest.approx(expected, abs=1e-8)


def test_a_spline_is_rs_basis(table):
    assert build_design("s(day)", table).matrix == pytest.approx(
        patsy.dmatrix("bs(day, 10)", table)
    )


def test_a_stored_design_gives_one_row_what_it_gave_among_all(table):
    design = build_design("~ group * s(day) + `in office` + s(date, 3) + language", table)
    stored = Design.from_state(json.loads(json.dumps(design.state)))
    assert stored.transform(table.iloc[[17]])[0] == pytest.approx(design.matrix[17])
    assert {"in office[True]", "language[R]", "group[b]:s(day)[10]"} <= set(design.names)
    assert np.isnan(stored.transform(table.head(1).assign(group="new"))).any()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("~ s(year)", r"s\(year\) needs df of 3"),
        ("~ party + speaker", "speaker cannot be told apart from party"),
        ("~ id", "id has another value for each of the 200 texts"),
        ("~ grop", "no column 'grop'. Did you mean 'group'"),
        ("~ s(group)", "needs numbers or dates"),
    ],
)
def test_formulas_that_cannot_be_estimated(table, formula, message):
    with pytest.raises(StudyError, match=message):
        build_design(formula, table)


def test_blanks_and_stray_words_are_named(table):
    with pytest.raises(StudyError, match=r"'day' is blank in 1 text.*'t3'.*corpus.drop_missing"):
        build_design("~ day", table.assign(day=table["day"].mask(table.index == 3)))
    with pytest.raises(StudyError, match="holds numbers, but also 'unknown'"):
        build_design(
            "~ day", table.assign(day=table["day"].astype(str).mask(table.index == 3, "unknown"))
        )


@pytest.mark.parametrize(
    "formula",
    [
        "~ print(1)",
        "~ s(x.sum())",
        "~ I(x**2)",
        "y ~ x",
        "~ x - 1",
        "~ s(x, df=y)",
        "~ x[0]",
        "~ 'x'",
    ],
)
def test_a_formula_runs_no_code(formula):
    with pytest.raises(StudyError, match="A formula may hold"):
        parse_formula(formula)
