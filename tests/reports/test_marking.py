import pytest

from topicgrid.reports.marking import highlight_words, word_pattern


def test_words_are_marked_as_written_and_markup_is_escaped():
    marked = highlight_words("<b>Civil-War</b> wars; war", word_pattern(["war", "civil_war"]))
    assert marked == "&lt;b&gt;<mark>Civil-War</mark>&lt;/b&gt; wars; <mark>war</mark>"
    assert highlight_words("Economy", word_pattern(["economi"], True)) == "<mark>Economy</mark>"


@pytest.mark.parametrize(
    ("filler", "word"), [("Some filler. ", "tariff"), ("日本語の文章です。", "経済")]
)
def test_a_long_text_is_cut_around_its_matches(filler, word):
    marked = highlight_words(filler * 300 + f"{word}. " + filler * 300, word_pattern([word]), 200)
    assert f"<mark>{word}</mark>" in marked
    assert marked.startswith("… ") and marked.endswith(" …") and len(marked) < 220
