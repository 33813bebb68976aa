"""`monitor audit`."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import AsJson, Log, option, takes_log
from monitor.errors import MonitorError

app = typer.Typer()


@app.command()
@takes_log
def audit(
    log: Log,
    scores: Annotated[
        Path | None, option("FILE", "Model scores: the item's columns, and one for each model.")
    ] = None,
    category: Annotated[
        str | None, option("COLUMN", "What to mask by, such as the emotion.")
    ] = None,
    intended: Annotated[
        str | None, option("COLUMN", "The label that each item was sampled to have.")
    ] = None,
    intended_present: Annotated[
        str | None, option("X,Y", "The task types that were sampled to be present.")
    ] = None,
    by: Annotated[
        list[str] | None, option("A,B", "More columns to test for a leak and break down by.")
    ] = None,
    labels: Annotated[
        Path | None, option("FILE", "Write the adjusted labels, as CSV or Parquet.")
    ] = None,
    html: Annotated[Path | None, option("FILE", "Write the audit as a page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say how far the labels can be trusted."""
    from monitor import pipeline
    from monitor.auditing import audit_and_label, tabulate
    from monitor.cli.audit_text import show_audit
    from monitor.cli.terminal import print_json, say

    flags = {
        "category": category,
        "intended": intended,
        "intended_present": intended_present,
        "by": ",".join(by or ()),
    }
    if given := {name: value for name, value in flags.items() if value}:
        log = log.overriding(audit=given)
    if labels:
        _check_labels_file(labels, log, scores)
    with log.open() as database:
        campaign = pipeline.read_campaign(database, log.settings, judge=False)
        result, labelled = audit_and_label(campaign, scores)
        if labels:
            from monitor.calibration.export import write_table

            write_table(tabulate(labelled), labels, database)

    if html:
        from monitor.reports.audit_page import audit_page

        log.write(html, audit_page(result, log.settings))
    if as_json:
        print_json(result.to_dict())
        return
    show_audit(result)
    if written := [str(path) for path in (labels, html) if path]:
        say(f"\nWrote {' and '.join(written)}.")


def _check_labels_file(path: Path, log: Log, scores: Path | None) -> None:
    from monitor.cli.destination import check_destination

    check_destination(path, log.settings, force=True)
    if scores and scores.resolve() == path.resolve():
        raise MonitorError(f"{path} holds the scores, and was left as it is.")
