import pytest
from inaugural import ROOT

from topicgrid.errors import StudyError
from topicgrid.study import load_study
from topicgrid.study.reference import configuration_reference


def load(tmp_path, text):
    path = tmp_path / "mine.yaml"
    path.write_text("corpus: {path: texts.csv}\n" + text, encoding="utf-8-sig", newline="\r\n")
    return load_study(path)


def test_defaults(tmp_path):
    study = load(tmp_path, "")
    assert study.results == "results/mine"
    assert list(study.vocabularies) == ["compounds", "words"]
    assert study.models["stm"].prevalence == "~ 1"


def test_yaml_words_stay_words(tmp_path):
    study = load(tmp_path, "vocabularies:\n  2020: {stop_words: no, keep_words: [on, yes]}\n  b:")
    assert study.vocabularies["2020"].stop_words == ["no"]
    assert study.vocabularies["2020"].keep_words == ["on", "yes"]


def test_names_that_look_like_numbers_stay_as_typed(tmp_path):
    study = load(tmp_path, "validation: {raters: [08, 007, 1e3, 2021-03-04, =], seed: 010}")
    assert study.validation.raters == ["08", "007", "1e3", "2021-03-04", "="]
    assert study.validation.seed == 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("documents: {min_word: 3}", "documents: unknown key 'min_word'. Did you mean 'min_words'"),
        ("vocabularies: {a: {min_documents: 0.05}}", "a.min_documents: 0.05 .* separate keys"),
        ("vocabularies: {a: {max_document_share: 50}}", "a.max_document_share: .* separate keys"),
        ("vocabularies: {a: {stop_words: tidytxt}}", "a.stop_words: .* Did you mean 'tidytext'"),
        ("vocabularies: {a: {stop_words: none.txt}}", "vocabularies.a: there is no file"),
        ("vocabularies: {a/b: {}}", "vocabularies: the name 'a/b'"),
        ("documents: {unit: parts}", "documents: `unit: parts` needs `n_chunks`"),
        ("documents: paragraph", "documents: expected keys"),
        ("models: {smt: {}}", "models.smt: .* Did you mean 'stm'"),
        ("models: {stm: {k: [1, 5]}}", "models.stm.k: .* 2, not 1"),
        ("models: {stm: {k: 5}}\nchosen: {k: 6}", "chosen.k: 6 is not in models.stm.k"),
        ("chosen: {vocabulary: word}", "chosen.vocabulary: .* Did you mean 'words'"),
        ("covariates: ~ a + b\neffects: {c: {}}", "effects.c: say which of .* to `vary`"),
        ("effects: {c: {formula: ~ s(a, df=4)}}", "Put quotes around"),
        ("covariates: ~ open(x)", "covariates: cannot read"),
        ("corpus: {path: b.csv}", "line 2: the key .corpus. is given twice"),
        ("models: {a: &a {family: lda}, b: {<<: *a, k: 3, k: 4}}", "the key 'k' is given twice"),
        pytest.param("a: [" + "1," * 2_000_000 + "]", "500,000 values", id="values"),
        ("documents:\n\tunit: text", "line 3: indent with spaces"),
        pytest.param("cleaning: " + "[" * 100_000, "line 2: .* 30 levels deep", id="brackets"),
        pytest.param("a:" + "".join(f"\n{' ' * n}a:" for n in range(1, 900)), "30 lev", id="keys"),
        ("cleaning: &a {patterns: *a}", "line 2: .* alias"),
        pytest.param(
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(900)),
            "30 levels deep",
            id="deep aliases",
        ),
        pytest.param(
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "500,000 values",
            id="wide aliases",
        ),
        pytest.param("split: {seed: " + "1" * 5000 + "}", "a value cannot be read", id="digits"),
        pytest.param(f"cleaning: {{patterns: '{'(' * 3000}'}}", "not a regular", id="groups"),
        ("results: 'a{1}'", "results: name a folder"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, text, message):
    with pytest.raises(StudyError, match=message) as error:
        load(tmp_path, text)
    assert "\n" not in str(error.value)


def test_an_effect_varies_the_covariate_that_it_is_named_after(tmp_path):
    study = load(tmp_path, "covariates: ~ s(Year) + Party\neffects: {party: {}}")
    assert study.effects["party"].vary == ["Party"]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "a.txt").touch()
    lists = "{stop_words: ~/a.txt, phrases: {files: ~/a.txt, veto_files: ~/a.txt}}"
    keys = f"results: ~/out\nlabels: ~/l\nvalidation: {{folder: ~/v}}\nvocabularies: {{a: {lists}}}"
    study = load(tmp_path, keys)
    paths = [study.results, study.labels, study.validation.folder, *study.vocabularies["a"].files]
    assert paths == [f"{tmp_path}/{name}" for name in ("out", "l", "v", *["a.txt"] * 3)]
    assert study.validation.study == "~/out"  # As forms that are already out have it.


def test_the_reference_is_current():
    assert (ROOT / "config" / "README.md").read_text(encoding="utf-8") == configuration_reference()
