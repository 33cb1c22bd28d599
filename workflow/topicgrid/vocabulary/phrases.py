"""A vocabulary's final phrases: deletions, lists and statistics, less the vetoed ones."""

from collections.abc import Sequence

import pandas as pd

from topicgrid.core.arrays import as_strings
from topicgrid.vocabulary.collocations import score_candidates, select_collocations
from topicgrid.vocabulary.phrase_lists import parse_phrases, read_phrase_file
from topicgrid.vocabulary.settings import PhraseSettings
from topicgrid.vocabulary.stream import Stream


def choose_phrases(
    stream: Stream, settings: PhraseSettings, languages: set[str], stop_phrases: Sequence[str] = ()
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The phrase table that `rewrite` takes, and all scored candidates with `selected`.

    Deletions outrank lists, and lists outrank statistics.
    """
    vetoed = set(parse_phrases(as_strings(settings.veto), stream, languages)["phrase"])
    for path in settings.veto_files:
        vetoed |= set(read_phrase_file(path, stream, languages)["phrase"])

    scores = score_candidates(stream, settings)
    found = select_collocations(scores[~scores["phrase"].isin(vetoed)], **settings.model_dump())
    sources = [found.assign(tier=2, order=-found["score"], source=settings.rule)]
    if stop_phrases:
        listed = parse_phrases(as_strings(stop_phrases), stream, languages)
        sources.append(listed.assign(token="", tier=0, order=-listed["ngram"], source="stop_words"))
    for path in settings.deletion_files:
        listed = read_phrase_file(path, stream, languages)
        sources.append(listed.assign(token="", tier=0, source=path))
    for path in settings.files:
        listed = read_phrase_file(path, stream, languages)
        is_attested = listed["n_documents"] >= settings.min_documents
        # A dictionary's single words are no phrases, and must not bring stop words back.
        is_phrase = (listed["ngram"] > 1) & is_attested | listed["is_renamed"]
        sources.append(
            listed[is_phrase & ~listed["phrase"].isin(vetoed)].assign(tier=1, source=path)
        )

    phrases = pd.concat(sources).sort_values("tier", kind="stable").drop_duplicates("phrase")
    phrases["rank"] = phrases.groupby(["tier", "order"]).ngroup()
    phrases = phrases.sort_values(["rank", "phrase"], ignore_index=True)
    joined = phrases.loc[phrases["token"] != "", "phrase"]
    scores["selected"] = scores["phrase"].isin(joined)
    scores["vetoed"] = scores["phrase"].isin(vetoed)
    return phrases[["phrase", "token", "rank", "source"]], scores
