# What a row of the table of reports yields.

from topicgrid.reports.catalogue import Report

WANTED_REPORTS = []


def add_report(*columns, **named_columns):
    """Takes the fields of `Report`."""
    row = Report(*columns, **named_columns)
    job, place = f"report_{row.name}", f"{row.name}/{FIT}" if row.per_model else row.name
    if isinstance(row.reads, str):
        row = row._replace(reads=[row.reads])
    if not row.per_model and any(re.search("{(vocabulary|model|k)}", str(p)) for p in row.reads):
        sys.exit(f"The report {row.name} reads the files of one model. Give it per_model=True.")
    if row.is_wanted:
        WANTED_REPORTS.append(row)

    # Figures and further pages are no `directory()` outputs, which go with all that is in them.
    rule:
        name:
            job
        input:
            *row.reads,
            ticket=ticket(job),
        output:
            page=report(
                row.page(RESULTS),
                caption=str(PROJECT / "workflow" / "report" / "page.rst"),
                category=row.section,
                labels={"report": place},
            ),
        log:
            f"{LOGS}/report_{place}.log",
        # In a short run, the others wait and then use the cores that a model's report leaves idle.
        priority: 0 if row.per_model or BUDGET.size.megabytes >= 2 else -1
        conda:
            ENVIRONMENT
        threads: row.threads
        resources:
            **needs(job),
        params:
            **notebook(row.name, **row.parameters),
            summary=lambda _: row.summary,
            also_reads=lambda _: row.also_reads,
            attempt=attempt(job),
        script:
            str(SCRIPTS / "render_report.py")


def wanted_files(_):
    """Every report, and all else that the configuration asks for."""
    of_models = [
        *(row.page(RESULTS) for row in WANTED_REPORTS if row.per_model),
        RESULTS.explorer["page"],
        *(EXPORTS[kind] for kind in STUDY.exports),
        *(RESULTS.at(name=name).new_documents["csv"] for name in STUDY.new_documents),
        *(RESULTS.at(rater=rater).forms["form"] for rater in STUDY.validation.raters),
    ]
    return GRID.for_chosen(of_models)


def report_pages(_):
    """Apart from `wanted_files`, so that they need not wait until the models are chosen."""
    return [row.page(RESULTS) for row in WANTED_REPORTS if not row.per_model]
