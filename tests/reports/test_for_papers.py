"""What goes from the pages into a paper."""

import warnings

import numpy as np
import pandas as pd
import pytest
from browser import browser_page
from matplotlib import font_manager
from PIL import Image

from topicgrid.exports.names import with_main_topic, with_names
from topicgrid.plots.topics import plot_prevalence
from topicgrid.reports.blocks import P_VALUE, paragraph, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.names import counted, share_of
from topicgrid.reports.pages import write_page
from topicgrid.reports.references import REFERENCES, as_bibtex
from topicgrid.topics.labels import parse_labels


def draw(folder, *names):
    topics = range(1, len(names) + 1)
    figure = plot_prevalence(pd.Series(0.3, topics), pd.Series(names, topics))
    Figures(folder)(figure, "sizes", "")
    return figure


def test_figures_have_300_dpi_real_fonts_and_whole_labels(tmp_path):
    name = "the long and winding name that a researcher gave to one of her topics"
    figure = draw(tmp_path, name, "short")
    assert Image.open(tmp_path / "figures/sizes.png").info["dpi"] == pytest.approx((300, 300), 0.01)
    assert Image.open(tmp_path / "figures/sizes.png").convert("RGB").getpixel((0, 0)) == (255,) * 3
    assert b"/Type3" not in (tmp_path / "figures/sizes.pdf").read_bytes()
    assert name.split() in [tick.get_text().split() for tick in figure.axes[0].get_yticklabels()]


def test_chinese_and_arabic_are_drawn_as_text(tmp_path):
    if not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("there is no font for Chinese")
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each missing glyph.
        draw(tmp_path, "经济政策", "الاقتصاد")
    assert b"CJK" in (tmp_path / "figures/sizes.pdf").read_bytes()


def test_a_right_to_left_name_leaves_the_numbers_after_it_in_place(tmp_path):
    write_page(tmp_path / "a.html", paragraph("Topic الاقتصاد (12%) is large."))
    place = """text => {
        const nodes = document.createTreeWalker(document.querySelector("p"), NodeFilter.SHOW_TEXT);
        while (!nodes.nextNode().data.includes(text));
        const range = new Range(), at = nodes.currentNode.data.indexOf(text);
        range.setStart(nodes.currentNode, at);
        range.setEnd(nodes.currentNode, at + text.length);
        return range.getBoundingClientRect().left;
    }"""
    with browser_page() as page:
        page.goto((tmp_path / "a.html").as_uri())
        assert page.evaluate(place, "الاقتصاد") < page.evaluate(place, "12")


def test_a_long_table_says_so_and_links_all_its_rows(tmp_path):
    write_page(tmp_path / "a.html", table(pd.DataFrame({"n": range(700)})))
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "first 500 of 700 rows" in page and 'href="a_table_1.csv"' in page
    assert pd.read_csv(tmp_path / "a_table_1.csv")["N"].tolist() == list(range(700))


def test_no_figure_is_rounded_into_an_untruth():
    assert "0.000" not in table(pd.DataFrame({"p": [1e-9]}), formats={"p": P_VALUE})
    assert (share_of(0.995), counted(1, "phrase")) == ("99.5%", "1 phrase")


def test_every_reference_becomes_a_full_entry():
    entries = as_bibtex(REFERENCES.values())
    assert "@misc" not in entries and entries.count("{") == entries.count("}")
    assert entries.count("author = ") == entries.count("year = ") == len(REFERENCES)


def test_spaces_and_capitals_split_no_theme():
    typed = {1: {"theme": "The economy"}, 2: {"theme": "the  economy "}}
    (topics,) = parse_labels({"a/b/k2": typed}, "labels.yaml").values()
    assert {label.theme for label in topics.values()} == {"The economy"}


def test_names_are_added_to_exports_and_replace_no_column():
    topics = pd.DataFrame({"label": ["Tax", "War"], "theme": [None, "Abroad"]}, [1, 2])
    named = with_names(pd.DataFrame({"topic": [2], "label": ["mine"]}), topics)
    assert named.iloc[0].tolist() == [2, "mine", "War", "Abroad"]
    theta = pd.DataFrame({"topic_1": [0.7, np.nan], "topic_2": [0.3, np.nan]})
    assert with_main_topic(theta, topics)["main_label"].fillna("").tolist() == ["Tax", ""]
