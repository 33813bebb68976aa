"""`monitor report`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Log, takes_log
from monitor.errors import MonitorError

app = typer.Typer()

WHOLE_LOG = "all"


@app.command()
@takes_log
def report(
    log: Log,
    week: Annotated[
        str | None,
        typer.Option(
            metavar="2026-W15", help="Or `all` for the whole log. Default: the latest rating's."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: report.html in `output`.")
    ] = None,
    sheets: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also write a sheet for each rater.")
    ] = None,
) -> None:
    """Write the calibration report."""
    from monitor import pipeline, reports
    from monitor.cli.terminal import say
    from monitor.store.alerts import RETIREMENTS, load_alerts
    from monitor.store.notes import load_notes
    from monitor.wording import counted

    settings, now = log.settings, datetime.now(UTC)
    chosen = reports.Week.parse(week, settings.zone) if week and week != WHOLE_LOG else None
    out = out or settings.output / "report.html"
    with log.open() as database:
        campaign = pipeline.read_campaign(database, settings, until=chosen.end if chosen else None)
        if chosen and not reports.has_weeks(campaign):
            raise MonitorError("The log has no times, and so no weeks. Leave out --week.")
        if week is None:
            chosen = reports.latest_week(campaign)
        alerts, notes = load_alerts(database), load_notes(database)
        retired = RETIREMENTS.load(database)
        page = reports.report_page(
            campaign, week=chosen, alerts=alerts, notes=notes, retired=retired, now=now
        )
        log.write(out, page)
        say(f"Wrote {out}, on {chosen or 'the whole log'}.")
        if sheets:
            written = 0
            for name, page in reports.rater_sheets(campaign, week=chosen, retired=retired, now=now):
                log.write(sheets / name, page)
                written += 1
            say(f"Wrote {counted(written, 'sheet')} in {sheets}.")
