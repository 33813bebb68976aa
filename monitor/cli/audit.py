"""`monitor audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from monitor.cli.options import AsJson, Log, takes_log

if TYPE_CHECKING:
    from monitor.auditing import Audit
    from monitor.auditing.exhibits import Exhibit

app = typer.Typer()

MOST_ROWS = 10
_STYLES = {"warning": "bold yellow", "clear": "bold green", "info": "bold", "unknown": "bold dim"}


def _option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


@app.command()
@takes_log
def audit(
    log: Log,
    scores: Annotated[
        Path | None, _option("FILE", "Model scores: the item's columns, and one for each model.")
    ] = None,
    category: Annotated[
        str | None, _option("COLUMN", "What to mask by, such as the emotion.")
    ] = None,
    intended: Annotated[
        str | None, _option("COLUMN", "The label that each item was sampled to have.")
    ] = None,
    intended_present: Annotated[
        str | None, _option("X,Y", "The task types that were sampled to be present.")
    ] = None,
    by: Annotated[
        list[str] | None, _option("A,B", "More columns to test for a leak and break down by.")
    ] = None,
    labels: Annotated[
        Path | None, _option("FILE", "Write the adjusted labels, as CSV or Parquet.")
    ] = None,
    html: Annotated[Path | None, _option("FILE", "Write the audit as a page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say how far the labels can be trusted."""
    from monitor import pipeline
    from monitor.auditing import audit_campaign
    from monitor.calibration.export import write_table
    from monitor.cli.terminal import print_json, say
    from monitor.reports.audit_page import audit_page

    flags = {
        "category": category,
        "intended": intended,
        "intended_present": intended_present,
        "by": ",".join(by or ()),
    }
    if given := {name: value for name, value in flags.items() if value}:
        log = log.overriding(audit=given)
    with log.open() as database:
        campaign = pipeline.read_campaign(database, log.settings, judge=False)
        result = audit_campaign(campaign, scores, with_labels=labels is not None)

    if labels:
        write_table(result.labels, labels)
    if html:
        html.write_text(audit_page(result, log.settings), encoding="utf-8")
    if as_json:
        print_json(result.to_dict())
        return
    _show(result)
    for path in filter(None, (labels, html)):
        say(f"Wrote {path}.")


def _show(result: "Audit") -> None:
    from monitor.auditing.conclusions import conclude
    from monitor.auditing.exhibits import exhibits
    from monitor.cli.terminal import heading, say
    from monitor.wording import counted

    ledger = result.ledger
    rejected = f"; {counted(ledger.rejected, 'row')} rejected" if ledger.rejected else ""
    say(
        f"{counted(ledger.ratings, 'rating')} by {counted(ledger.raters, 'rater')} on "
        f"{counted(ledger.items, 'item')}{rejected}. Ranges are 95% intervals."
    )
    for line in result.inferred:
        say(line, "dim")
    for found in result.questions:
        if len(result.questions) > 1:
            heading(f"Question: {found.question}")
        say()
        for each in conclude(found):
            say(each.claim, _STYLES[each.tone])
            say(f"  {each.evidence}")
        if len(result.questions) == 1:
            for exhibit in exhibits(found):
                if not exhibit.is_detail:
                    _show_table(exhibit)
    if len(result.questions) > 1:
        say("\nFor the tables and a dataset-card statement, add --question NAME or --html FILE.")
    elif ledger.ratings:
        heading("For the dataset card")
        say(result.statement)


def _show_table(exhibit: "Exhibit") -> None:
    from monitor.cli.figures import short
    from monitor.cli.terminal import heading, say, table

    shown = exhibit.ends(MOST_ROWS)
    headings = shown.headings
    heading(exhibit.title)
    say(exhibit.how_to_read, "dim")
    table(headings, ([short(row.cells[each]) for each in headings] for row in shown.rows))
    if len(shown.rows) < len(exhibit.rows):
        say(f"The first and last {MOST_ROWS // 2} of {len(exhibit.rows):,}; --json has all.", "dim")
