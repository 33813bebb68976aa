"""The commands that look at a campaign and change nothing: check, replay and status."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import RULES_FILE, AsJson, Log, RulesFile, settings_in_force, takes_log

app = typer.Typer()

Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the report.")]
Every = Annotated[int, typer.Option(min=1, metavar="N", help="Look every N ratings.")]


@app.command()
@takes_log
def check(log: Log, html: Html = None, as_json: AsJson = False) -> None:
    """Rates, agreement and alerts for a log. Stores and sends nothing; exits 1 on alerts."""
    _look(log, html, as_json, every=None)


@app.command()
@takes_log
def replay(log: Log, every: Every = 50, html: Html = None, as_json: AsJson = False) -> None:
    """When each alert would have fired on a finished log. Exits 1 if any would."""
    _look(log, html, as_json, every=every)


@app.command()
def status(rules_file: RulesFile = RULES_FILE, as_json: AsJson = False) -> None:
    """The stored campaign's figures and open alerts."""
    from monitor import pipeline
    from monitor.cli import summary, terminal
    from monitor.job.health import health
    from monitor.results import Result
    from monitor.store.alerts import load_alerts
    from monitor.store.database import open_store

    settings = settings_in_force(rules_file)
    with open_store(settings.database) as database:
        result = Result.of(pipeline.read_campaign(database, settings, judge=False))
        alerts = [alert for alert in load_alerts(database) if alert.is_open]
        job = health(database, settings, datetime.now(UTC))
    if as_json:
        stored = {"alerts": [alert.to_dict() for alert in alerts], "health": job.to_dict()}
        terminal.print_json(result.to_dict() | stored)
    else:
        summary.show_status(result, alerts, job.lines)


def _look(log: Log, html: Path | None, as_json: bool, *, every: int | None) -> None:
    from monitor import pipeline
    from monitor.cli import summary, terminal
    from monitor.results import Result

    with log.read() as database:
        campaign = pipeline.read_campaign(database, log.settings, judge=False)
        result = Result.of(campaign, every=every)
        if html:
            from monitor.reports import report_page

            log.write(html, report_page(result.campaign, now=datetime.now(UTC)))
    if as_json:
        terminal.print_json(result.to_dict())
    else:
        (summary.show_check if every is None else summary.show_replay)(result)
        if html:
            terminal.say(f"\nWrote {html}.")
    raise typer.Exit(1 if result.findings else 0)
