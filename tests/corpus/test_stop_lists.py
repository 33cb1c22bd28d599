import pytest

from topicgrid.corpus.stop_lists import list_names, stop_list


def test_over_forty_languages_have_a_list_of_some_length():
    assert sum(len(stop_list(name)) >= 70 for name in list_names()) > 45


@pytest.mark.parametrize(
    ("language", "stopped", "kept"),
    [
        ("bg", "като това", "живот глас"),
        ("cs", "protože který", "strana"),
        ("el", "είναι ότι αυτός όπως", "δικαίωμα"),
        ("fa", "است برای", "مردم"),
        ("ms", "yang kerana dan", "islam ekonomi politik china"),
        ("sr", "који koji", "право"),
        ("uk", "на і що", "право"),
    ],
)
def test_function_words_go_and_content_words_stay(language, stopped, kept):
    assert stop_list(language).issuperset(stopped.split())
    assert stop_list(language).isdisjoint(kept.split())
