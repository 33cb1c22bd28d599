"""Effects in words: what the texts show, and whether that can be generalised."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import pandas as pd

from topicgrid.errors import some
from topicgrid.reports.names import counted
from topicgrid.study.findings import Findings
from topicgrid.topics.effects.trends import TREND

_MOST, _MOST_UNSURE = 8, 3
# A rise or fall of under this share of a curve's whole range is left out of its story.
_SLIGHT = 0.25
_OF_THESE_AUTHORS = (
    " Texts count as independent here, so that describes these authors, and no others."
)
_ENDS = "first", "last", "peak", "trough"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def percent(share: float) -> str:
    """With a decimal where whole numbers would hide too much."""
    if share < 0.0005:  # A measured share can be negative, and is then raised to 0.
        return "about 0%"
    return f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"


def agreement_sentence(row: Any) -> str:
    """How many other specifications agree, from a row of `Findings.contrasts` or `trends`."""
    if not row.tested:
        return "There is no other specification to compare."
    if not row.found:
        return "No other specification finds this topic."
    if row.found == 1:
        verdict = "disagrees in direction" if not row.same_sign else "agrees in direction"
        sentence = f"The one other specification that finds this topic {verdict}"
        sentence += ", with p < 0.05" * bool(row.significant or row.opposite)
    else:
        sentence = (
            f"Of the {row.found} other specifications, of any K, that find this topic, "
            f"{row.same_sign} {'agrees' if row.same_sign == 1 else 'agree'} in direction, "
            f"{row.significant} with p < 0.05"
        )
    if row.opposite and row.found > 1:
        verb = "finds" if row.opposite == 1 else "find"
        sentence += f", but {row.opposite} {verb} the opposite with p < 0.05"
    n = row.tested - row.found
    return sentence + f"; {n} more {'does' if n == 1 else 'do'} not find it" * bool(n) + "."


def _brief_agreement(row: Any) -> str:
    """For the opening, which would otherwise repeat one long sentence."""
    if not row.tested:
        return ""
    if not row.found:
        return "No other model has this topic."
    if row.found == 1:
        shown = "the opposite" if row.opposite else "that too"
        verb = (
            f"clearly shows {shown}"
            if row.significant or row.opposite
            else "does not clearly show that"
        )
        return f"The one other model with this topic {verb}."
    against = f", and {row.opposite} the opposite" * bool(row.opposite)
    return (
        f"Of {counted(row.found, 'other model')} with this topic, {row.significant} clearly "
        f"show{'s' * bool(row.significant == 1)} that too{against}."
    )


def contrast_sentence(contrast: Any) -> str:
    """The size of one difference."""
    interval = f"95% interval {100 * contrast.low:+.1f} to {100 * contrast.high:+.1f}"
    size = (
        f"{100 * contrast.estimate:+.1f} percentage points "
        f"({interval if contrast.low <= contrast.high else 'no interval can be given'})"
    )
    names = contrast.covariate.split(":")
    levels, references = contrast.level.split(" × "), contrast.reference.split(" × ")
    if len(names) == len(levels) == len(references) == 2:
        return (
            f"The difference by {names[0]}, {levels[0]} against {references[0]}, changes by {size} "
            f"where {names[1]} is {levels[1]} and not {references[1]}."
        )
    sign = -1 if contrast.estimate < 0 else 1
    low, high = sorted([100 * sign * contrast.low, 100 * sign * contrast.high])
    interval = (
        f"95% interval {low:.1f} to {high:.1f}" if low <= high else "no interval can be given"
    )
    return (
        f"It is {100 * abs(contrast.estimate):.1f} percentage points "
        f"{'lower' if sign < 0 else 'higher'} where {contrast.covariate} is {contrast.level} than "
        f"where it is {contrast.reference} ({interval})."
    )


def trend_sentence(trend: Any, is_category: bool) -> str:
    """The estimated shares where a topic is highest and lowest."""
    high, low = percent(trend.peak_share), percent(trend.trough_share)
    if is_category:
        return (
            f"It is highest where {trend.covariate} is {trend.peak} ({high}), and lowest where it "
            f"is {trend.trough} ({low})."
        )
    # Over years, a curve does not place its peak to the day.
    is_long = _DAY.match(trend.last) and int(trend.last[:4]) - int(trend.first[:4]) > 1
    at = {end: getattr(trend, end)[: 7 if is_long else None] for end in _ENDS}
    first = f"{percent(trend.first_share)} at {at['first']}"
    last = f"{percent(trend.last_share)} at {at['last']}"
    peak, trough = f"{high} around {at['peak']}", f"{low} around {at['trough']}"
    slight = _SLIGHT * (trend.peak_share - trend.trough_share)
    ends = trend.first_share, trend.last_share
    if trend.peak_share - max(ends) > slight:
        story = f"rises from {first} to {peak}, and falls to {last}"
    elif min(ends) - trend.trough_share > slight:
        story = f"falls from {first} to {trough}, and rises to {last}"
    elif trend.last_share > trend.first_share:
        story = f"rises from {first} to {last if trend.peak == trend.last else peak}"
    else:
        story = f"falls from {first if trend.peak == trend.first else peak} to {last}"
    return f"Along {trend.covariate}, it {story}."


def observed_extremes(findings: Findings) -> pd.DataFrame:
    """By `TREND`: the `high` and `low` level or period, their shares, and the `size` between.

    Groups with under a tenth of the usual number of documents are passed over.
    """
    rows = findings["observed"].query("group == ''")
    usual = rows.groupby(TREND)["n_documents"].transform("mean")
    groups = rows[rows["n_documents"] >= usual / 10].groupby(TREND, sort=False)["share"]
    high, low = (rows.loc[ends].set_index(TREND) for ends in (groups.idxmax(), groups.idxmin()))
    table = {"high": high["level"], "high_share": high["share"]}
    table |= {"low": low["level"], "low_share": low["share"], "size": high["share"] - low["share"]}
    return pd.DataFrame(table).reset_index()


def observed_sentence(row: Any) -> str:
    """From a row of `observed_extremes`."""
    return (
        f"In these texts it makes up {percent(row.high_share)} where {row.covariate} is "
        f"{row.high}, and {percent(row.low_share)} where it is {row.low}."
    )


def topic_sentences(findings: Findings, effect: str, topic: int) -> Iterator[str]:
    """For its own page: each covariate as observed, and whether that says more."""
    question, clear = findings.questions[effect], _clear_differences(findings, effect)
    name = f"Effect “{effect}”. " * (len(findings.questions) > 1)
    by_language = _by_language(findings, effect)
    for (own, covariate), seen in _descriptions(findings, effect).items():
        if own != topic:
            continue
        if (topic, covariate) in by_language:
            verdict = "That follows largely from the mix of languages."
        elif row := clear.get((topic, covariate)):
            verdict = f"There is a clear difference. {_finding(findings, row)}"
            if question["has_points"]:  # Then it was seen as the contrast itself.
                seen, verdict = (seen[0], "There is a clear difference."), _finding(findings, row)
        else:
            verdict = f"That is not clear enough to generalise beyond {sample_of(question)}."
        yield f"{name}{seen[1]} {verdict}"
    for (own, covariate), row in clear.items():
        if own == topic and covariate not in question["vary"]:
            yield f"{name}There is a clear interaction. {_finding(findings, row)}"


def effect_summary(findings: Findings, effect: str) -> tuple[str, list[str], str, list[str]]:
    """A sentence on the clear differences and the largest of them; then the same for large ones
    that are not clear. Topics like noise have none."""
    question, labels = findings.questions[effect], findings.labels
    real = labels.index[findings.topics["verdict"][labels.index] != "like noise"]
    clear, by_language = _clear_differences(findings, effect), _by_language(findings, effect)
    largest = sorted((r for r in clear.values() if r.topic in real), key=lambda r: -abs(r.estimate))
    lines = [
        f"“{labels[row.topic]}”. {_finding(findings, row, _brief_agreement)}"
        for row in largest[:_MOST]
    ]
    if len(largest) > _MOST:
        lines.append(f"This effect's tables, below, have {len(largest) - _MOST} more.")

    # Noise alone sets periods apart, so only a striking difference is worth a word.
    least = abs(largest[:_MOST_UNSURE][-1].estimate) if largest else 0
    unsure = [
        (size, f"“{labels[key[0]]}”. {sentence}")
        for key, (size, sentence) in _descriptions(findings, effect).items()
        if key[0] in real and key not in clear and key not in by_language and size > least
    ]
    others = [sentence for _, sentence in sorted(unsure, reverse=True)[:_MOST_UNSURE]]

    opening = "" if others else "No difference can be given as a finding."
    if largest:
        opening = (
            f"In {len({row.topic for row in largest})} of the {len(labels)} topics, a difference "
            f"is too large to be chance among {sample_of(question)}."
        )
        opening += _OF_THESE_AUTHORS * question["ignores_authors"]
    if n := len({topic for topic, _ in clear if topic not in real}):
        opening += f" Left out as like noise: {counted(n, 'topic')} with a clear difference."
    if n := len(by_language):
        opening += f" Left out as following from language: {counted(n, 'difference')}."
    return opening.strip(), lines, _caveat(question, bool(largest)) if others else "", others


@cache
def _clear_differences(findings: Findings, effect: str) -> dict[tuple[int, str], Any]:
    """By topic and covariate, a row of the trends, or else of the contrasts. Where the user chose
    the points to compare, only their contrasts count."""
    asked = "effect == @effect and is_finding"
    trends, contrasts = findings.trends.query(asked), findings.contrasts.query(asked)
    rows = [] if findings.questions[effect]["has_points"] else [*trends.itertuples()]
    return {(row.topic, row.covariate): row for row in reversed([*rows, *contrasts.itertuples()])}


@cache
def _by_language(findings: Findings, effect: str) -> set[tuple[int, str]]:
    rows = findings.trends.query("effect == @effect and is_language")
    return set(zip(rows["topic"], rows["covariate"]))


@cache
def _descriptions(findings: Findings, effect: str) -> dict[tuple[int, str], tuple[float, str]]:
    """By topic and covariate: the largest difference, clear or not, and a sentence on it."""
    question = findings.questions[effect]
    if not question["has_points"]:
        rows = observed_extremes(findings).query("effect == @effect").itertuples()
        return {(row.topic, row.covariate): (row.size, observed_sentence(row)) for row in rows}
    own = findings.contrasts.query("effect == @effect").dropna(subset="estimate")
    rows = (
        own[own["covariate"].isin(question["vary"])].sort_values("estimate", key=abs).itertuples()
    )
    return {(r.topic, r.covariate): (abs(r.estimate), contrast_sentence(r)) for r in rows}


def _finding(
    findings: Findings, row: Any, agreement: Callable[[Any], str] = agreement_sentence
) -> str:
    """From a row of `Findings.trends` or `contrasts`."""
    if not hasattr(row, "peak"):
        return f"{contrast_sentence(row)} {agreement(row)}".strip()
    is_category = row.covariate in findings.questions[row.effect]["categories"]
    parts = [trend_sentence(row, is_category)]
    if is_category:
        contrasts = findings.contrasts
        own = contrasts[(contrasts[TREND] == [row.effect, row.topic, row.covariate]).all(axis=1)]
        if len(untested := own["level"][own["std_error"].isna()]):
            parts.append(f"That leaves aside {some(untested)}, for which there is no interval.")
        for contrast in own.query("is_finding").head(1).itertuples():
            parts.append(_gap(contrast) if len(own) == 1 else contrast_sentence(contrast))
    return " ".join([*parts, agreement(row)]).strip()


def _gap(contrast: Any) -> str:
    """Between two levels that have just been named."""
    low, high = sorted([100 * abs(contrast.low), 100 * abs(contrast.high)])
    return (
        f"The gap is {100 * abs(contrast.estimate):.1f} percentage points (95% interval {low:.1f} "
        f"to {high:.1f})."
    )


def theme_sentences(findings: Findings, effect: str) -> list[str]:
    """The themes with a clear difference."""
    question, name = (
        findings.questions[effect],
        "theme_contrasts" if findings.questions[effect]["has_points"] else "theme_trends",
    )
    rows = findings.judged_themes(name).query("effect == @effect and is_finding")
    return [
        f"The theme “{row.theme}”. "
        + (
            trend_sentence(row, row.covariate in question["categories"])
            if hasattr(row, "peak")
            else contrast_sentence(row)
        )
        for row in rows.sort_values("p_value").head(_MOST).itertuples()
    ]


def sample_of(question: Mapping[str, Any]) -> str:
    """What the intervals take for a sample of something larger."""
    units = {"text_id": "texts", "document_id": "documents", None: "documents"}
    unit = units.get(question["cluster"]) or f"groups by {question['cluster']}"
    return f"these {question['n_clusters']:,} {unit}"


def _caveat(question: dict[str, Any], has_clear: bool) -> str:
    opening = "These large differences are not" if has_clear else "No difference is"
    text = (
        f"{opening} clear enough to generalise beyond {sample_of(question)}, once the number of "
        "topics is allowed for."
    )
    if question["cluster"] in ("text_id", "document_id", None):
        text += " More texts would help."
    else:
        text += " More such groups would help, but more texts from the same ones would help little."
    return text + " The largest:" * (not has_clear)
