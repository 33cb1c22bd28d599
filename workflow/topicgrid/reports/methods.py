"""A methods paragraph, written from what the study actually did."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from platform import python_version

import pandas as pd

from topicgrid import __version__
from topicgrid.core.storage import read_json
from topicgrid.embeddings.settings import PASSAGE_TOKENS
from topicgrid.embeddings.sources import Source
from topicgrid.models.family import as_model, find_family
from topicgrid.reports.coding_sentences import coding_methods
from topicgrid.reports.names import counted, listed
from topicgrid.study.findings import Findings
from topicgrid.study.results import model_key
from topicgrid.topics.wording.comparison import FALSE_SHARE, LEAST_RATIO

REFERENCES = {
    "Bell and McCaffrey 2002": "Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in "
    "standard errors for linear regression with multi-stage samples. Survey Methodology 28(2), "
    "169–181.",
    "Bischof and Airoldi 2012": "Bischof, J. M. and Airoldi, E. M. (2012). Summarizing topical "
    "content with word frequency and exclusivity. ICML, 201–208.",
    "Bouma 2009": "Bouma, G. (2009). Normalized (pointwise) mutual information in collocation "
    "extraction. Proceedings of the Biennial GSCL Conference, 31–40.",
    "Denny and Spirling 2018": "Denny, M. J. and Spirling, A. (2018). Text preprocessing for "
    "unsupervised learning. Political Analysis 26(2), 168–189.",
    "Egami et al. 2023": "Egami, N., Hinck, M., Stewart, B. M. and Wei, H. (2023). Using imperfect "
    "surrogates for downstream inference: Design-based supervised learning for social science "
    "applications of large language models. NeurIPS.",
    "Krippendorff 2004": "Krippendorff, K. (2004). Content Analysis: An Introduction to Its "
    "Methodology, 2nd edition. Sage.",
    "Särndal et al. 1992": "Särndal, C.-E., Swensson, B. and Wretman, J. (1992). Model Assisted "
    "Survey Sampling. Springer.",
    "Hopkins and King 2010": "Hopkins, D. J. and King, G. (2010). A method of automated "
    "nonparametric content analysis for social science. American Journal of Political Science "
    "54(1), 229–247.",
    "Mimno et al. 2011": "Mimno, D., Wallach, H. M., Talley, E., Leenders, M. and McCallum, A. "
    "(2011). Optimizing semantic coherence in topic models. EMNLP, 262–272.",
    "Reimers and Gurevych 2019": "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: Sentence "
    "embeddings using Siamese BERT-networks. EMNLP-IJCNLP, 3982–3992.",
}
_FILTERS = {
    "min_tokens": "documents with at least {} words besides stop words",
    "min_documents": "tokens in at least {} documents",
    "min_document_share": "tokens in at least {:.2%} of the documents",
    "max_documents": "tokens in at most {} documents",
    "max_document_share": "tokens in at most {:.0%} of the documents",
    "min_count": "tokens that occur at least {} times",
    "max_count": "tokens that occur at most {} times",
    "max_types": "the {} most frequent tokens",
    "min_tf_idf": "counts with a tf-idf above {}",
    "tf_idf_quantile": "counts above the {} quantile of tf-idf within each n-gram size",
}


def methods_paragraph(findings: Findings) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    parts = [_corpus, _vocabulary, _model, _evidence, _coding, _software]
    text = " ".join(sentence for part in parts for sentence in part(findings))
    return text, cited(text, find_family(findings.fit["family"]).references)


def cited(text: str, further: Mapping[str, str] | None = None) -> list[str]:
    """The references that a text names."""
    known = {**REFERENCES, **(further or {})}
    return [known[key] for key in sorted(known) if key in text]


def _corpus(findings: Findings) -> Iterator[str]:
    stored, folder = findings.preparation, findings.results.corpus
    documents = pd.read_parquet(folder["documents"], columns=["n_words", "duplicate_of", "split"])
    flow, unit = pd.read_parquet(folder["flow"]), stored["documents"]
    kinds = {
        "text": "kept whole",
        "paragraph": "cut into paragraphs",
        "chunk": "cut into chunks of whole paragraphs, of about {chunk_words} words",
        "words": "cut every {chunk_words} words",
        "parts": "cut into {n_chunks} equal parts",
        "pool": "pooled by {by}",
    }
    yield (
        f"The corpus of {flow['rows_in'][0]:,} texts was "
        f"{kinds[unit['unit']].format(**unit, by=' and '.join(unit['pool_by']))}, which gave "
        f"{len(documents):,} documents with {documents['n_words'].sum():,} words."
    )
    cleaning = stored["cleaning"]
    removed = {
        "links": cleaning["links"],
        "e-mail addresses": cleaning["emails"],
        "handles": cleaning["handles"] == "remove",
        "hashtags": cleaning["hashtags"] == "remove",
        "boilerplate": cleaning["patterns"],
    }
    if any(removed.values()):
        yield f"Cleaning removed {listed(name for name, done in removed.items() if done)}."
    reasons = {
        "reading": "that were empty, repeated or unreadable",
        "metadata": "of metadata without a text",
        "where": f"that did not meet the condition {stored.get('where')}",
        "cleaning": "that cleaning left empty",
        "missing values": "with missing covariates",
        "language": f"not in {', '.join(stored['languages']['keep'])}",
        "length": f"of fewer than {unit['min_words']} words"
        if unit["min_words"] > 1
        else "without words",
        "max_chunks": f"beyond {unit['max_chunks']} of a text",
        "duplicates": "that were duplicates",
    }
    lost = [
        f"{counted(r.dropped, r.unit)} {reasons[r.stage]}" for r in flow.itertuples() if r.dropped
    ]
    if lost:
        yield f"These figures leave out {listed(lost)}."
    if n := documents["duplicate_of"].notna().sum():
        threshold = stored["duplicates"]["threshold"]
        near = f", or a Jaccard similarity of five-word sequences of {threshold} or more"
        near *= stored["duplicates"]["method"] == "near"
        yield (
            f"We left {counted(n, 'duplicate')} (the same words{near}) "
            "out of the fit, and gave each its original's topic shares."
        )
    if n := (documents["split"] == "test").sum():
        yield f"A test side of {counted(n, 'document')} shaped neither vocabulary nor topics."


def _vocabulary(findings: Findings) -> Iterator[str]:
    settings, phrases = findings.vocabulary["settings"], findings.vocabulary["phrases"]
    steps = pd.read_parquet(findings.results.vocabulary["diagnostics"])
    lists = [
        {"auto": "each text's language's function words"}.get(name, f"the {name} list")
        for name in settings["stop_words"]
        if name != "none"
    ]
    lists += [f"the {n} most frequent words"] if (n := settings["frequent_stop_words"]) else []
    lists += [f"{n} further words"] if (n := len(settings["extra_stop_words"])) else []
    spared = f", except {listed(settings['keep_words'])}" if settings["keep_words"] else ""
    yield (
        "Words were lower-cased and split at Unicode word boundaries; we removed "
        f"{'words with digits' if settings['digits'] is False else 'numbers'}, words under "
        f"{settings['min_nchar']} characters and "
        + (f"stop words ({listed(lists)}{spared})." if lists else "no stop words.")
    )
    if settings["normalize"] != "none":
        yield f"Words were {'stemmed' if settings['normalize'] == 'stem' else 'lemmatised'}."
    if n := sum(map(bool, phrases["token"])):
        rule = settings["phrases"]
        ways = {
            "npmi": ["an NPMI of at least {min_npmi} (Bouma 2009) and {min_count} occurrences"],
            "top_n": ["their rank by {measure}"],
        }.get(rule["rule"], []) + ["phrase lists"] * bool(rule["files"])
        yield f"{n:,} phrases, chosen by {listed(ways).format(**rule)}, became single tokens."
    if settings["ngrams"] > 1:
        yield f"Sequences of up to {settings['ngrams']} words were counted beside the words."
    kept = [_FILTERS[step].format(settings[step]) for step in steps["step"] if step in _FILTERS]
    kept += [
        "counts above the {quantile} quantile of {metric}".format(**q)
        for q in settings["quantiles"]
    ]
    last = steps.iloc[-1]
    yield (
        f"Keeping {listed(kept)} left {last.n_types:,} distinct tokens and "
        f"{last.n_occurrences:,} occurrences in {last.n_documents:,} documents."
    )


def _model(findings: Findings) -> Iterator[str]:
    fit, settings = findings.fit, findings.fit["extra"]["settings"]
    vocabulary, model, k = findings.results.fit_name.values()
    description = as_model(settings).describe(k, fit["extra"]["start"])
    if settings["starts"] > 1:
        description += f", the best of {settings['starts']} starts"
    ending = "converged after" if fit["converged"] else "had not converged after"
    if encoder := fit["extra"].get("encoder"):
        yield _encoding(Source.of(encoder))
        if findings.language_terms:
            yield "Directions that only tell the languages apart were taken out of the vectors."
        yield "The counted words serve only to describe the topics and to compare values of K."
    yield f"We report {description}; it {ending} {counted(fit['iterations'], 'iteration')}."
    if n := len(findings.categories):
        keywords = counted(len(findings["keywords"]), "keyword")
        yield f"The first {n} of its topics followed the categories of a codebook with {keywords}."
        if len(absent := findings.topics.query("is_absent")):
            yield f"The corpus showed no sign of {listed('“' + absent['label'] + '”')}."
    models = pd.read_parquet(findings.results.selection["models"])
    grid = models[(models["vocabulary"] == vocabulary) & (models["model"] == model)]
    if len(grid) > 1:
        scores = [
            "semantic coherence (Mimno et al. 2011)",
            "exclusivity (Bischof and Airoldi 2012)",
        ]
        scores += ["held-out likelihood"] if grid["heldout"].notna().any() else []
        yield f"K = {listed(grid['k'])} were compared on {listed(scores)}."
    for chosen in read_json(findings.results.selection["chosen"]):
        if model_key(chosen) == findings.key and chosen["rule"]:
            yield f"We took {chosen['rule']}."


def _encoding(source: Source) -> str:
    if source.kind == "file":
        name = Path(source.name).name
        return f"The documents' vectors were read from {name} (SHA-256 {source.revision[:12]})."
    name = source.name if source.kind == "hub" else Path(source.name).name
    kind = "revision" if source.kind == "hub" else "files with the digest"
    return (
        f"Each document's text was encoded in passages of at most {PASSAGE_TOKENS} tokens with "
        f"{name} ({kind} {source.revision[:12]}), a sentence encoder (Reimers and Gurevych 2019)."
    )


def _evidence(findings: Findings) -> Iterator[str]:
    if n := sum(label.hide for label in findings.placed.values()):
        yield f"We set aside {counted(n, 'topic')} as uninformative."
    for theme, parts in findings.themes.items():
        yield f"The theme “{theme}” sums {counted(len(parts), 'topic')} ({listed(parts)})."
    for name, question in findings.questions.items():
        yield f"The effect “{name}” uses {question['formula']}. {question['note']}"
    if len(compared := findings["wording"]["covariate"].unique()):
        yield (
            f"To compare wording by {listed(compared)}, we regressed each frequent word's share of "
            "a topic on the group and the other covariates, with clustered errors. We list a word "
            f"if one group uses it {LEAST_RATIO} times as often as the others, at a false "
            f"discovery rate of {FALSE_SHARE:.1%} within the topic."
        )
    fits = len(findings["robustness"].drop_duplicates(["vocabulary", "model", "k", "start"]))
    if fits:
        robust = (findings.topics["verdict"] == "robust").sum()
        yield (
            "Since preprocessing can change a topic model (Denny and Spirling 2018), each topic "
            f"was matched in {counted(fits, 'other fit')}, against a fit to shuffled words; "
            f"{robust} of {len(findings.topics)} were clearly more cohesive than that baseline and "
            "recurred or split in at least three quarters of the fits with at least as many "
            "topics, one of which used a random sample of the documents."
        )


def _coding(findings: Findings) -> Iterator[str]:
    if findings.coding:
        agreement = pd.read_parquet(findings.results.coding["agreement"])
        yield from coding_methods(findings.coding, agreement, findings.questions)


def _software(findings: Findings) -> Iterator[str]:
    used = "snakemake", "numpy", "numba", *find_family(findings.fit["family"]).packages
    packages = ", ".join(f"{name} {version(name)}" for name in used)
    yield f"We used topicgrid {__version__} (Python {python_version()}, {packages})."
