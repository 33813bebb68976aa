"""Running the job, and acting on its alerts."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.lines import print_line
from monitor.cli.options import RULES_FILE, RulesFile, settings_in_force
from monitor.errors import MonitorError
from monitor.wording import counted, listed

if TYPE_CHECKING:
    from monitor.alerts import Alert
    from monitor.job.outcome import Outcome

app = typer.Typer()

Targets = Annotated[
    list[str] | None,
    typer.Argument(metavar="[TARGET]...", help="An alert's id, a rater, a rule or a kind."),
]
Everything = Annotated[bool, typer.Option("--all", help="Every alert.")]


@app.command()
def run(
    once: Annotated[
        bool, typer.Option("--once", help="A single run, for cron or Airflow.")
    ] = False,
    rules_file: RulesFile = RULES_FILE,
) -> None:
    """Load, check and send: now, and then on schedule."""
    from monitor.job.run import Job

    job = Job(rules_file)
    if once:
        outcome = job.run()
        _show(outcome)
        raise typer.Exit(0 if outcome.is_good else 2)
    from monitor.schedule import keep_running

    for outcome in keep_running(job):
        _show(outcome, f"{datetime.now(outcome.settings.zone):%Y-%m-%d %H:%M:%S} ")


@app.command()
def ack(
    targets: Targets = None, everything: Everything = False, rules_file: RulesFile = RULES_FILE
) -> None:
    """Stop the reminders of open alerts. You still hear when they end."""
    from monitor.job import actions

    alerts = actions.acknowledge(
        settings_in_force(rules_file), _chosen(targets, everything), _now()
    )
    print_line(f"Acknowledged {_named(alerts)}." if alerts else "No open alert matches.")


@app.command()
def silence(
    targets: Targets = None,
    span: Annotated[
        str, typer.Option("--for", metavar="SPAN", help="How long: 30m, 4h or 2d.")
    ] = "24h",
    everything: Everything = False,
    undo: Annotated[bool, typer.Option("--undo", help="End the silence now.")] = False,
    rules_file: RulesFile = RULES_FILE,
) -> None:
    """Hold the messages on some alerts for a while."""
    from monitor.config.values import parse_span
    from monitor.job import actions
    from monitor.reports.phrases import instant

    settings, chosen, now = settings_in_force(rules_file), _chosen(targets, everything), _now()
    if undo:
        print_line(f"Ended {counted(len(actions.lift_silence(settings, chosen, now)), 'silence')}.")
        return
    try:
        until = now + parse_span(span)
    except ValueError as error:
        raise MonitorError(f"{error}.") from None
    except OverflowError:
        raise MonitorError(f"{span} is too long. To drop a rule, set it to `off`.") from None
    covered = actions.silence(settings, chosen, until, now)
    print_line(
        f"Silenced until {instant(until, settings.zone)}. That covers {_named(covered)} so far."
    )


@app.command()
def retire(
    raters: Annotated[list[str], typer.Argument(metavar="RATER...", help="Who has left.")],
    undo: Annotated[bool, typer.Option("--undo", help="They are back.")] = False,
    rules_file: RulesFile = RULES_FILE,
) -> None:
    """Close the alerts of raters who have left. Their ratings still count."""
    from monitor.job import actions

    settings = settings_in_force(rules_file)
    if undo:
        actions.reinstate(settings, raters, _now())
        print_line(f"From the next run, alerts can name {listed(raters)} again.")
    else:
        closed = actions.retire(settings, raters, _now())
        print_line(f"Retired {listed(raters)}, which closes {_named(closed)}.")


@app.command()
def notify_test(rules_file: RulesFile = RULES_FILE) -> None:
    """Try each channel, and explain any failure."""
    from monitor.config import load_settings
    from monitor.notify.secrets import SLACK_WEBHOOK_URL
    from monitor.notify.trial import try_channels

    has_no_file = rules_file == RULES_FILE and not rules_file.exists()
    results = dict(try_channels(load_settings(None if has_no_file else rules_file), _now()))
    if not results:
        raise MonitorError(
            f"No channel is on. Set {SLACK_WEBHOOK_URL}, or `email` in {rules_file}."
        )
    for name, failure in results.items():
        print_line(
            f"{name}: failed. {failure}" if failure else f"{name}: delivered.", err=bool(failure)
        )
    raise typer.Exit(2 if any(results.values()) else 0)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The new file.")], rules_file: RulesFile = RULES_FILE
) -> None:
    """Copy the database. It is safe while the monitor is running."""
    from monitor.store.backup import back_up

    database = settings_in_force(rules_file).database
    back_up(database, file)
    print_line(f"Copied {database} to {file}.")


def _show(outcome: "Outcome", stamp: str = "") -> None:
    if outcome.summary:
        print_line(stamp + outcome.summary)
    for problem in outcome.problems:
        print_line(stamp + problem, err=True)


def _now() -> datetime:
    return datetime.now(UTC)


def _chosen(targets: list[str] | None, everything: bool) -> list[str | None]:
    if bool(targets) == everything:
        raise MonitorError("Name an alert's id, a rater or a rule, or else use --all.")
    return [*targets] if targets else [None]


def _named(alerts: list["Alert"]) -> str:
    ids = f" ({listed([alert.id for alert in alerts])})" if alerts else ""
    return counted(len(alerts), "alert") + ids
