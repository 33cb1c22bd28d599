"""What a model found, in words."""

from typing import Any

from topicgrid.study.findings import Findings
from topicgrid.topics.label_drafts import is_proposal
from topicgrid.topics.labels import Match

_MOST = 8


def agreement_sentence(contrast: Any) -> str:
    """How many other specifications agree, from a row of `Findings.contrasts`."""
    if not contrast.tested:
        return "There is no other specification to compare."
    if not contrast.found:
        return f"This topic is in none of the {contrast.tested} other specifications."
    return (
        f"{contrast.same_sign} of the {contrast.found} other specifications that find this topic "
        f"agree in sign, {contrast.significant} with an interval that excludes zero"
        + (f"; {n} more do not find it." if (n := contrast.tested - contrast.found) else ".")
    )


def contrast_sentence(contrast: Any) -> str:
    """The size of one difference."""
    interval = f"95% interval {100 * contrast.low:+.1f} to {100 * contrast.high:+.1f}"
    return (
        f"{contrast.covariate}, {contrast.level} against {contrast.reference}: "
        f"{100 * contrast.estimate:+.1f} percentage points "
        f"({interval if contrast.low <= contrast.high else 'no interval can be given'})."
    )


def verdict_sentence(topic: Any) -> str:
    """From a row of `Findings.topics`."""
    return {
        "like noise": "Its words go together no more than those of topics fitted to shuffled "
        "words, so it may be an accident of the fit.",
        "weak": "Its words go together only a little more than those of topics fitted to shuffled "
        f"words. It recurs or splits in {topic.found} of {topic.tested} comparable fits.",
        "untested": "The study has no comparable fit to test it against.",
    }.get(
        topic.verdict,
        f"It is {topic.verdict}: it recurs or splits in {topic.found} of {topic.tested} "
        "comparable fits.",
    )


def headline(findings: Findings) -> list[str]:
    """The largest topics, how many are robust, and the clearest effects."""
    topics, labels = findings.topics.loc[findings.labels.index], findings.labels
    largest = topics["prevalence"].nlargest(3).items()
    verdicts = topics["verdict"].value_counts()
    tested = findings.topics["tested"].max()
    shown = " shown" * (len(topics) < len(findings.topics))
    meanings = {
        "robust": "A robust topic comes back in at least three quarters of the comparable fits, "
        f"of which this study has {tested}.",
        "weak": "A weak one holds together only a little better than topics of shuffled words.",
        "like noise": "One like noise holds together no better than topics of shuffled words.",
    }
    lines = [
        f"The largest topics{shown} are "
        + "; ".join(f"“{labels[t]}” ({share:.0%})" for t, share in largest)
        + ".",
        f"Of {len(topics)} topics{shown}, "
        + ", ".join(f"{n} {'is' if n == 1 else 'are'} {verdict}" for verdict, n in verdicts.items())
        + ". "
        + " ".join(meanings[verdict] for verdict in meanings if verdict in verdicts),
    ]
    clear = findings.contrasts.query("is_finding").drop_duplicates(["effect", "topic"])
    clear = clear[clear["topic"].map(topics["verdict"]) != "like noise"]
    lines += [
        f"“{labels[row.topic]}”. {contrast_sentence(row)} {agreement_sentence(row)}"
        for row in clear.loc[clear["estimate"].abs().nlargest(_MOST).index].itertuples()
    ]
    if len(clear) > _MOST:
        lines.append(f"{len(clear) - _MOST} smaller effects are as clear. They are listed below.")
    if findings.questions and clear.empty:
        lines.append("No contrast is clear once the number of topics tested is allowed for.")
    return lines


def cautions(findings: Findings) -> list[str]:
    """What a reader must know before trusting the rest."""
    own = [entry for entry in findings.unplaced if entry.model == findings.key]
    lines = [unplaced_sentence(entry, findings) for entry in own]
    if others := sorted({entry.model for entry in findings.unplaced} - {findings.key}):
        lines.append(
            f"Your labels are for {' and '.join(others)}, and were not applied to this model. "
            "Its labels_draft.yaml proposes those that fit one of its topics."
        )
    if moved := [str(topic) for topic, label in findings.placed.items() if is_proposal(label)]:
        lines.append(
            f"The labels and themes of these topics are unconfirmed proposals: {', '.join(moved)}. "
            f"Read each topic, then delete its line “proposed from …” in {findings.label_file}."
        )
    lines += [
        f"The theme “{theme}” has no share or effects here, because one of its entries was not "
        "applied. Place that entry or delete it."
        for theme in findings.incomplete_themes
    ]
    if not findings.fit["converged"]:
        lines.append(f"The fit did not converge in {findings.fit['iterations']} iterations.")
    if findings.topics["verdict"].isin(["like noise", "weak"]).all():
        lines.append(
            "No topic can safely be told from noise. The corpus may be too small, or its documents "
            "too short: the vocabulary report shows how much text was fitted."
        )
    pairs = findings["correlations"].query("near_identical and topic < other")
    if len(pairs):
        listed = ", ".join(f"{row.topic} and {row.other}" for row in pairs.head(20).itertuples())
        lines.append(f"These topics are near-identical: {listed}. Try a smaller K, or merge them.")
    return lines


def unplaced_sentence(entry: Match, findings: Findings) -> str:
    """Why a label was not applied, and where it might go."""
    name = entry.label.label or entry.label.theme or "hide"
    opening = f"“{name}”, written for {entry.origin}, was not applied: "
    cause = "no topic of that number has those words now."
    if isinstance(entry.topic, str):
        opening = f"“{name}”, kept as {entry.origin}, was not applied: "
        cause = "it waits for you to give it to a topic or delete it."
    if not entry.label.words:
        return opening + "it has no `words` to tie it to a topic. Start from labels_draft.yaml."
    if entry.closest is None:
        return opening + "no topic here has any of its words."
    return opening + (
        f"{cause} The closest is topic {entry.closest} "
        f"({', '.join(findings.leading_words[entry.closest][:5])}), with {entry.overlap:.0%} of "
        "its words."
    )
