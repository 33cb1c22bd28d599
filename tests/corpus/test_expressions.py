"""`corpus.where` and `corpus.columns`."""

import numpy as np
import pandas as pd
import pytest
from corpus_files import read, read_with_dropped, write

from topicgrid.errors import StudyError

TABLE = """text,Year,party,user.followers,language,day
a,1940,Whig,0,en,1940-01-02
b,1950,Left,9,de,1950-03-04
c,2001,,99,en,2001-09-12
d,2010,Left,999,en,2010-05-06
"""


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "a.csv", TABLE)


def test_columns_in_order_and_then_the_condition(path):
    columns = {
        "after": "day > date '2001-09-11'",
        "reach": 'log10("user.followers" + 1)',
        "period": "case when after then 'late' else 'early' end",
        "decade": "year // 10 * 10",
        "month": "date_trunc('month', day)",
        "half": "0.5 * length(text)",
        "count": "language = 'en'",
    }
    texts, dropped = read_with_dropped(
        path, columns=columns, where="decade >= 1950 and party <> 'Whig'"
    )
    assert list(dropped) == ["1", "3"]
    assert texts[[*list(columns)[:-1], "count_user"]].to_numpy().tolist() == [
        [False, 1, "early", 1950, pd.Timestamp(1950, 3, 1), 0.5, False],
        [True, 3, "late", 2010, pd.Timestamp(2010, 5, 1), 0.5, True],
    ]
    assert (
        "".join(texts[name].dtype.kind for name in ("after", "reach", "decade", "month")) == "bfiM"
    )


def test_a_window_keeps_the_order_of_the_rows(tmp_path):
    table = pd.DataFrame({"text": "a", "who": np.random.default_rng(0).integers(900, size=5000)})
    table.to_csv(tmp_path / "a.csv", index=False)
    kept = read(tmp_path / "a.csv", where="count(*) over (partition by who) >= 8")
    expected = table["who"][table.groupby("who")["who"].transform("size") >= 8]
    assert kept["who"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("yeer > 1", "no column 'yeer'. Did you mean 'Year'"),
        ('party = "Left"', "single quotes"),
        ("user.followers", "double quotes"),
        ("year >", "cannot be worked out"),
        ("1; copy (select 1) to 'out.csv'", "cannot be worked out"),
        ("(select count(*) from read_csv('a.csv'))", "not allowed"),
        ("getenv('HOME')", "cannot be worked out"),
        ("random()", "not allowed"),
        ("now()", "not allowed"),
        ("current_date", "no column|not allowed"),
        ("avg(year) over ()", "not allowed"),
        ("sum(year)", "each text"),
        ("unnest([1, 2])", "each text"),
        ("party + 1", "cannot be worked out"),
    ],
)
def test_what_an_expression_cannot_do(path, monkeypatch, expression, message):
    monkeypatch.chdir(path.parent)
    with pytest.raises(StudyError, match=f"corpus.columns.x: .*(?:{message})"):
        read(path, columns={"x": expression})
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"where": "year"}, "true or false"),
        ({"where": "year > 3000"}, "none of the 4 texts"),
        ({"columns": {"year": "1"}}, "there is such a column"),
    ],
)
def test_mistakes(path, settings, message):
    with pytest.raises(StudyError, match=message):
        read(path, **settings)
