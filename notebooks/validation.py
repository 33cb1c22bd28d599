# %% tags=["parameters"]
results = "results"
folder = "results/reports/validation"
expected = []

# %%
import pandas as pd

from topicgrid.plots import intrusion as plots
from topicgrid.reports.blocks import bullets, folded, heading, paragraph, show, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.names import listed, model_name
from topicgrid.study.results import Results
from topicgrid.validation.intrusion.keys import TESTS

figure = Figures(folder)
answers, scores, topics, raters = (
    pd.read_parquet(Results(results).validation[name])
    for name in ("answers", "scores", "topics", "raters")
)
# By the state of the fit that a key was drawn from: its title, and what a reader must know.
FITS = {
    "present": ("{}", None),
    "earlier": (
        "An earlier fit of {}",
        "The model has been fitted again since these forms were written, and its topics have "
        "changed. These scores say nothing about the topics in the present report. To test "
        "those, hand out the new forms.",
    ),
    "absent": (
        "A fit that is not in these results: {}",
        "These scores are of the model as it was when the forms were written. There is no fit of "
        "that name in the study's results to compare it with.",
    ),
}
forms = scores.drop_duplicates("key").sort_values("fit", key=lambda fit: fit.map(list(FITS).index))
SHARES = {"share": "Found", "low": "Low", "high": "High", "chance": "Chance"}
FORMATS = dict.fromkeys([*SHARES, "agreement"], ".0%") | {"kappa": ".2f"}


def listing(rows, **headers):
    return table(rows.assign(test=rows["test"].map(TESTS)), {"test": "Test", **headers}, FORMATS)


def finding(row):
    verdict = "did better than" if row.above_chance else "were not shown to beat"
    evidence = "p < 0.001" if row.p_value < 0.001 else f"p = {row.p_value:.3f}"
    return (
        f"{TESTS[row.test]}: the intruder was found in {row.share:.0%} of {row.n_answers:,} "
        f"answers (95% interval {row.low:.0%} to {row.high:.0%}). These raters {verdict} the "
        f"{row.chance:.0%} of guessing ({evidence})."
    )


def log_odds(row):
    interval = f" (95% interval {row.log_odds_low:.2f} to {row.log_odds_high:.2f})"
    return paragraph(
        f"The topic log odds are {row.log_odds:.2f}",
        interval if pd.notna(row.log_odds_low) else "",
        ". They are 0 if raters always choose the intruder, and fall as raters reject topics that "
        "the model finds large in a document.",
    )


# %%
show(heading("Can people recognise the topics?", 1))
for form in forms.to_dict("records"):
    key, (title, caution) = form["key"], FITS[form["fit"]]
    tests = scores.query("key == @key and n_answers > 0")
    people = raters.query("key == @key").groupby("rater")[["n_answers", "n_open"]].sum()
    warnings = [
        f"{rater} left {n_open} of {n_answers + n_open} items open. Those are not scored."
        for rater, n_answers, n_open in people.query("n_open > 0").itertuples()
    ]
    if form["fit"] == "present" and (missing := [r for r in expected if r not in people.index]):
        warnings.append(f"There is no file yet from {listed(missing)}.")
    if tests["n_raters"].max() == 1:
        warnings.append("With one rater, the intervals describe that person alone.")
    show(heading(f"{title.format(model_name(form))} (key {key})"))
    show(bullets([caution] if caution else [], "warnings"))
    show(bullets(map(finding, tests.itertuples())), bullets(warnings, "warnings"))
    if tests.empty:
        continue
    show(
        figure(
            plots.plot_tests(tests),
            f"tests_{key}",
            "A dot is the share of answers that found the intruder, and its line a 95% interval "
            "for other items and other raters, which is wide if a few raters differ. The dashed "
            "line is what guessing gives.",
        ),
        *map(log_odds, tests.dropna(subset="log_odds").itertuples()),
        heading("Agreement between raters", 3),
        paragraph(
            "Agreement is how often two raters made the same choice, right or wrong. Kappa is 0 "
            "if they guess and 1 if they always agree."
        ),
        listing(tests, n_items="Items", n_raters="Raters", agreement="Agreement", kappa="Kappa"),
        heading("By topic", 3),
        figure(
            plots.plot_topics(topics.query("key == @key and n_answers > 0")),
            f"topics_{key}",
            "The topics that raters recognised least are at the bottom. Each rests on few answers, "
            "so take a low dot as a reason to read that topic. A document counts for its largest "
            "topic. Topics have the numbers that they had when the forms were written.",
        ),
        heading("By rater", 3),
        listing(raters.query("key == @key"), rater="Rater", n_answers="Answers", **SHARES),
        folded(
            "The answers that missed the intruder",
            listing(
                answers.dropna(subset="correct").query("key == @key and ~correct"),
                topic="Topic",
                **{c: c.capitalize() for c in ("label", "theme") if answers[c].notna().any()},
                words="Its words",
                intruder="Intruder",
                chosen="Chosen",
                rater="Rater",
            ),
        ),
    )

# %%
show(
    heading("The tests"),
    bullets(
        [
            "Word intrusion (Chang et al. 2009): a topic's top five words, and one that is "
            "improbable in it but ranks high in another topic.",
            "Word-set intrusion (Ying, Montgomery and Stewart 2022): three sets of four of a "
            "topic's top 20 words, and one set from another topic.",
            "Topic intrusion (both papers): a document, the top eight words of its three main "
            "topics, and those of a topic that is improbable in it.",
        ],
        "plain",
    ),
)
