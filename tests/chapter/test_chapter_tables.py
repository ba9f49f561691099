"""`Chapter.table`, with tables as pandas makes them."""

import re
from html import unescape

import pandas as pd
import pytest

from riskstats.chapter import Chapter, author, by_rules
from riskstats.parameters import read
from riskstats.report.page import render

GAMES = pd.DataFrame({"player": ["Ann", "Bo", "Ann"], "won": [1, 2, 5]})


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A table's rows on the page, and the lines of its CSV file."""
    shown = []
    monkeypatch.setattr(author, "_show", lambda content, *_: shown.append(content))

    def publish(data):
        Chapter(output_dir=tmp_path).table(data, "t", "A caption.")
        rows = re.findall(r"<tr>(.*?)</tr>", shown[0]["text/html"])
        on_page = ["|".join(re.findall(r"<t[hd][^>]*>(.*?)</t", row)) for row in rows]
        return list(map(unescape, on_page)), (tmp_path / "data/t.csv").read_text().splitlines()

    return publish


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (GAMES.groupby("player").sum(), ["player,won", "Ann,6", "Bo,2"]),
        (GAMES.groupby("player").won.sum(), ["player,won", "Ann,6", "Bo,2"]),
        (GAMES.groupby("won").count().head(1), ["won,player", "1,1"]),
        (GAMES.groupby("player").agg(["min", "max"]), ["player,won min,won max", "Ann,1,5", "Bo,2,2"]),
        (GAMES.value_counts(sort=False).head(1), ["player,won,count", "Ann,1,1"]),
        (GAMES.groupby("player").player.count(), ["player,player", "Ann,2", "Bo,1"]),
        (pd.Series([6, 6, 2]).value_counts(), ["index,count", "6,2", "2,1"]),
        (GAMES.describe().head(1), ["index,won", "count,3"]),
        (GAMES[GAMES.won > 1], ["player,won", "Bo,2", "Ann,5"]),
        (GAMES.set_index("player", drop=False).head(1), ["player,won", "Ann,1"]),
        (GAMES.head(0), ["player,won"]),
        (by_rules({"wall": GAMES.groupby("player").sum().head(1)}), ["rules,player,won", "wall,Ann,6"]),
    ],
)
def test_an_index_is_kept_unless_it_only_numbers_the_rows(published, data, lines):
    on_page, saved = published(data)
    assert saved == lines
    assert [row.lower() for row in on_page] == [line.replace(",", "|").lower() for line in lines]


@pytest.mark.parametrize(
    ("values", "texts", "fields"),
    [
        ([1999, 2023], ["1999", "2023"], ["1999", "2023"]),
        ([2023, None], ["2023", ""], ["2023", ""]),
        ([1296, 7776], ["1296", "7776"], ["1296", "7776"]),
        ([12345.6, 9999.9, 0.123456], ["12,346", "10,000", "0.1235"], ["12345.6", "9999.9", "0.123456"]),
        (pd.array([12345, pd.NA], "Int64"), ["12,345", ""], ["12345", ""]),
        (pd.array([0.5, pd.NA], "Float64"), ["0.5", ""], ["0.5", ""]),
        (pd.array(["a", pd.NA], "string"), ["a", ""], ["a", ""]),
        (pd.array([True, pd.NA], "boolean"), ["True", ""], ["True", ""]),
        ([True, False], ["True", "False"], ["True", "False"]),
        (pd.to_datetime(["2023-05-01", None]), ["2023-05-01", ""], ["2023-05-01", ""]),
        ([[6, 5], pd.NA, "<b>"], ["[6, 5]", "", "<b>"], ['"[6, 5]"', "", "<b>"]),
    ],
)
def test_values(published, values, texts, fields):
    on_page, saved = published(pd.DataFrame({"value": values, "n": 1}))
    assert on_page[1:] == [f"{text}|1" for text in texts]
    assert saved[1:] == [f"{field},1" for field in fields]


def test_data_that_is_too_large_for_the_page_is_explained_once(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/big.csv").write_bytes(b"1\n" * 1_000_000)
    blocks = [{"kind": "table", "name": name, "data": "big", "caption": "", "html": ""} for name in "abc"]
    title = {"level": 1, "anchor": "t", "html": "T"}
    part = {"name": "t", "group": "", "blocks": blocks, "headings": [title], "code": ""}
    page = render([part], read({}), {"riskstats": "1", "python": "3"}, tmp_path)
    assert page.count("too large for this page (2 MB)") == 1
    assert page.count("<code>data/big.csv</code>") == 3
    assert "data:text/csv" not in page
