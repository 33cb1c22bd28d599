"""A methods paragraph, written from what the study actually did."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from platform import python_version

import pandas as pd
from babel import Locale

from topicgrid import __version__
from topicgrid.core.storage import read_json
from topicgrid.embeddings.settings import PASSAGE_TOKENS
from topicgrid.embeddings.sources import Source
from topicgrid.models.family import as_model, find_family
from topicgrid.reports.coding_sentences import coding_methods
from topicgrid.reports.names import counted, listed
from topicgrid.reports.references import cited
from topicgrid.study.findings import Findings
from topicgrid.study.results import model_key
from topicgrid.topics.effects.question import SHARES
from topicgrid.topics.effects.tables import SCALE_ERROR
from topicgrid.topics.wording.comparison import FALSE_SHARE, LEAST_RATIO
from topicgrid.vocabulary.stems import can_reduce
from topicgrid.vocabulary.summaries import joined_phrases

_NOTABLE = 0.02  # of the documents, for a language to be named
_FILTERS = {
    "min_tokens": "documents with at least {} words besides stop words",
    "min_documents": "tokens in at least {} documents",
    "min_document_share": "tokens in at least {share} of the documents",
    "max_documents": "tokens in at most {} documents",
    "max_document_share": "tokens in at most {share} of the documents",
    "min_count": "tokens that occur at least {} times",
    "max_count": "tokens that occur at most {} times",
    "max_types": "the {} most frequent tokens",
    "min_tf_idf": "counts with a tf-idf above {}",
    "tf_idf_quantile": "counts above the {} quantile of tf-idf within each n-gram size",
}


def methods_paragraph(findings: Findings) -> tuple[str, list[str]]:
    """The methods, in paragraphs, and the references that they cite."""
    parts = [[_corpus, _vocabulary], [_model], [_effects], [_robustness, _coding, _software]]
    paragraphs = (" ".join(line for part in own for line in part(findings)) for own in parts)
    text = "\n\n".join(filter(None, paragraphs))
    return text, cited(text, find_family(findings.fit["family"]).references)


def _corpus(findings: Findings) -> Iterator[str]:
    stored, folder = findings.preparation, findings.results.corpus
    columns = ["n_words", "duplicate_of", "split"]
    documents = pd.read_parquet(folder["documents"], columns=columns)
    flow, unit = pd.read_parquet(folder["flow"]), stored["documents"]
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

    def lost(rows: pd.DataFrame) -> str:
        parts = [
            f"{counted(r.dropped, r.unit)} {reasons[r.stage]}"
            for r in rows.query("dropped > 0").itertuples()
        ]
        return listed(parts) if parts else ""

    of_texts, of_documents = (flow[flow["unit"] == name] for name in ("text", "document"))
    n_texts, without = of_texts["kept"].iloc[-1], lost(of_texts)
    yield (
        f"We read {counted(flow['rows_in'].iloc[0], 'text')}"
        + f", and left out {without}" * bool(without)
        + "."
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
        yield f"Cleaning removed any {listed(name for name, done in removed.items() if done)}."
    kinds = {
        "paragraph": "cut into paragraphs",
        "chunk": "cut, where longer, into passages of about {chunk_words} words",
        "words": "cut every {chunk_words} words",
        "parts": "cut into {n_chunks} equal parts",
        "pool": "pooled by {by}",
    }
    is_whole = unit["unit"] != "pool" and of_documents["rows_in"].iloc[0] == n_texts
    done = (
        "kept whole"
        if is_whole
        else kinds[unit["unit"]].format(**unit, by=" and ".join(unit["pool_by"]))
    )
    result = f"Leaving out {lost(of_documents)}, that" if lost(of_documents) else "That"
    yield (
        f"The {counted(n_texts, 'text')} were {done}. {result} gave "
        f"{counted(len(documents), 'document')} with {documents['n_words'].sum():,} words."
    )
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


def _languages(codes: list[str]) -> str:
    return listed(Locale("en").languages.get(code, code) for code in codes)


def _vocabulary(findings: Findings) -> Iterator[str]:
    settings, phrases = findings.vocabulary["settings"], findings.vocabulary["phrases"]
    steps = pd.read_parquet(findings.results.vocabulary["diagnostics"])
    spoken = pd.read_parquet(findings.results.corpus["documents"], columns=["language"])["language"]
    shares = spoken.value_counts(normalize=True)
    languages = list(shares.index[shares >= min(_NOTABLE, shares.max())])
    lists = [f"the {name} list" for name in settings["stop_words"] if name not in ("auto", "none")]
    with_list = [code for code in languages if findings.vocabulary["stop_words"].get(code)]
    lists += [f"the function words of {_languages(with_list)}"] if with_list else []
    lists += [f"the {n} most frequent words"] if (n := settings["frequent_stop_words"]) else []
    lists += [counted(n, "further word")] if (n := len(settings["extra_stop_words"])) else []
    spared = f", except {listed(settings['keep_words'])}" if settings["keep_words"] else ""
    removed = ["words with digits" if settings["digits"] is False else "numbers"]
    removed += [f"words under {settings['min_nchar']} characters"] * (settings["min_nchar"] > 1)
    removed += [f"stop words ({listed(lists)}{spared})"] if lists else []
    if n := sum(not token for token in phrases["token"]):
        removed.append(counted(n, "listed phrase"))
    yield (
        "Words were split at Unicode word boundaries and lower-cased. We removed "
        f"{listed(removed)}."
    )
    if "auto" in settings["stop_words"] and (
        others := [c for c in languages if c not in with_list]
    ):
        yield f"There was no list of function words for {_languages(others)}."
    if (method := settings["normalize"]) != "none":
        verb = "stemmed" if method == "stem" else "lemmatised"
        can = [code for code in languages if can_reduce(method, code)]
        if can:
            yield f"Words in {_languages(can)} were {verb}."
        if others := [code for code in languages if code not in can]:
            yield f"Words in {_languages(others)} could not be {verb}."
    tokens = pd.DataFrame(findings.vocabulary["tokens"]).query("is_kept")["token"]
    if n := joined_phrases(pd.DataFrame(phrases), tokens)["token"].nunique():
        rule = settings["phrases"]
        ways = {
            "npmi": ["an NPMI of at least {min_npmi} (Bouma 2009) and {min_count} occurrences"],
            "top_n": ["their rank by {measure}"],
        }.get(rule["rule"], []) + ["phrase lists"] * bool(rule["files"])
        yield (
            f"We joined {counted(n, 'phrase')} into single tokens, chosen by "
            f"{listed(ways).format(**rule)}."
        )
    if settings["ngrams"] > 1:
        yield f"Sequences of up to {settings['ngrams']} words were counted beside the words."
    kept = [
        _FILTERS[step].format(settings[step], share=f"{100 * settings[step]:g}%")
        for step in steps["step"]
        if step in _FILTERS
    ]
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
    description += f", from {fit['origin']}" if fit.get("origin") else ""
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


def _effects(findings: Findings) -> Iterator[str]:
    if n := sum(label.hide for label in findings.placed.values()):
        yield f"We set aside {counted(n, 'topic')} as uninformative."
    for theme, parts in findings.themes.items():
        yield f"The theme “{theme}” {'sums topics' if parts[1:] else 'is topic'} {listed(parts)}."
    usual = {name: q for name, q in findings.questions.items() if not q["match_r"]}
    if usual:
        yield (
            f"{SHARES[findings.fit['extra']['shares_from']]} regressed by fractional logit, with "
            "any other covariates averaged over the corpus. The 95% intervals are cluster-robust "
            f"(Bell and McCaffrey 2002), and allow for an error of {SCALE_ERROR:.0%} in the scale "
            "of the shares."
        )
    alike: dict[str, list[str]] = {}
    for name, q in usual.items():
        weighted = f", on documents weighted {listed(q['weighting'])}" if q["weighting"] else ""
        method = (
            f"{q['formula'].strip()}{weighted}, with {counted(q['n_clusters'], 'cluster')} by "
            f"{q['cluster_reason']}"
        )
        alike.setdefault(method, []).append(name)
    for method, names in alike.items():
        yield (
            f"For the {'effects' if names[1:] else 'effect'} {listed(f'“{n}”' for n in names)}, "
            f"the formula was {method}."
        )
    yield from dict.fromkeys(q["note"] for q in findings.questions.values() if q["match_r"])
    varied = {column for question in findings.questions.values() for column in question["vary"]}
    rows = findings["contrasts"].drop_duplicates(["covariate", "reference"])
    if references := [
        f"“{r.reference}” for {r.covariate}" for r in rows.itertuples() if r.covariate in varied
    ]:
        yield (
            f"Contrasts are against {listed(references)}. We call a difference clear at a false "
            "discovery rate of 5% within its effect."
        )
    if len(compared := findings["wording"]["covariate"].unique()):
        yield (
            f"To compare wording by {listed(compared)}, we regressed each frequent word's share of "
            "a topic on the group"
            + " and the effect's other covariates"
            * bool(findings.questions)
            + ", with errors clustered as for an effect of that group. We list a word "
            f"if one group uses it {LEAST_RATIO} times as often as the others, at a false "
            f"discovery rate of {FALSE_SHARE:.1%} within the topic."
        )


def _robustness(findings: Findings) -> Iterator[str]:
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
