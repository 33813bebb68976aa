"""The loop around an alert: anchors, calibrate, note and export."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from monitor.cli.options import RULES_FILE, AsJson, Log, RulesFile, takes_log
from monitor.errors import MonitorError, suggestion
from monitor.wording import counted, listed

if TYPE_CHECKING:
    from monitor.calibration.history import History
    from monitor.campaign import Campaign

app = typer.Typer()

Force = Annotated[bool, typer.Option("--force", help="Replace the file, unless it is an input.")]


def _option(metavar: str, meaning: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning, **limits)


@app.command()
@takes_log
def anchors(
    log: Log,
    gap: Annotated[
        str | None, _option("15%", "The gap to detect. Default: calibration's max_gap.")
    ] = None,
    count: Annotated[
        int | None, _option("N", "How many to propose. Default: enough for the gap.", min=0)
    ] = None,
    out: Annotated[Path | None, _option("FILE", "Write them, as CSV or Parquet.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Propose anchor items from pilot ratings, and say who has done the declared ones."""
    from monitor.calibration.anchor_plan import plan_anchors
    from monitor.calibration.export import write_table
    from monitor.cli.anchor_tables import show_plan
    from monitor.cli.destination import check_destination
    from monitor.cli.terminal import print_json

    if out:
        check_destination(out, log.settings, force=force)
    wanted = _share("--gap", gap) if gap else log.settings.calibration.max_gap
    with _campaign(log) as campaign:
        plan = plan_anchors(campaign, wanted, count)
    written = out if out and plan.proposed else None
    if written:
        write_table(plan.table, written)
    if as_json:
        print_json(plan.to_dict())
    else:
        show_plan(plan, written)


@app.command()
@takes_log
def calibrate(
    log: Log,
    only: Annotated[list[str] | None, _option("RATER", "Judge only these raters.")] = None,
    max_gap: Annotated[str | None, _option("15%", "The furthest from the panel.")] = None,
    min_accuracy: Annotated[str | None, _option("70%", "The least share right.")] = None,
    min_kappa: Annotated[str | None, _option("0.2", "The least kappa; 0 is off.")] = None,
    as_json: AsJson = False,
) -> None:
    """Pass or hold each rater, or ask for more anchors. Exits 1 unless all of them pass.

    With no SOURCE it reads the stored campaign, as of the last `monitor run`.
    """
    from monitor.calibration.roster import judge_roster
    from monitor.cli.roster_tables import show_roster
    from monitor.cli.terminal import print_json

    typed = {"max_gap": max_gap, "min_accuracy": min_accuracy, "min_kappa": min_kappa}
    given = {key: _share(f"--{key.replace('_', '-')}", x) for key, x in typed.items() if x}
    limits, history = log.settings.calibration.model_copy(update=given), _history(log)
    with _campaign(log) as campaign:
        roster = judge_roster(campaign, limits, history, only or ())
    if as_json:
        print_json(roster.to_dict())
    else:
        show_roster(roster)
    raise typer.Exit(0 if roster.all_pass else 1)


@app.command()
def note(
    text: Annotated[str | None, typer.Argument(help="What was done.")] = None,
    rater: Annotated[list[str] | None, _option("NAME", "Whom for. Default: everyone.")] = None,
    kind: Annotated[
        Literal["coaching", "equipment", "guideline"] | None,
        typer.Option(help="Default: coaching with --rater, else guideline."),
    ] = None,
    at: Annotated[str | None, _option("TIME", "When: '2026-04-07 14:30'. Default: now.")] = None,
    remove: Annotated[int | None, _option("ID", "Delete a note.", min=1, max=10**9)] = None,
    rules_file: RulesFile = RULES_FILE,
    as_json: AsJson = False,
) -> None:
    """Record coaching, equipment or a guideline change. With no TEXT, say what each note did."""
    from monitor import pipeline
    from monitor.calibration.effects import campaign_effects
    from monitor.calibration.noting import draft_note
    from monitor.cli.note_lines import show_effects, show_noted
    from monitor.cli.terminal import say
    from monitor.config import load_settings
    from monitor.store.database import open_store, transaction
    from monitor.store.job_state import mark_news
    from monitor.store.notes import add_note, load_notes, remove_note

    if text is None and (rater or kind or at):
        raise MonitorError('Say what was done: monitor note "Went through 20 clips" --rater NAME')
    if text is not None and remove:
        raise MonitorError("Give a note's text or --remove, not both.")
    settings, now = load_settings(rules_file), datetime.now(UTC)
    with open_store(settings.database) as database:
        if remove:
            remove_note(database, remove)
            mark_news(database, now)
            say(f"Removed note {remove}.")
        elif text is None:
            campaign = pipeline.read_campaign(database, settings)
            show_effects(campaign_effects(campaign, load_notes(database)), settings.zone, as_json)
        else:
            with transaction(database):
                overview = pipeline.overview(database, settings)
                draft = draft_note(overview, text, raters=rater or (), kind=kind, at=at, now=now)
                added = add_note(database, draft)
                mark_news(database, now)
            show_noted(added, overview, as_json)


@app.command()
@takes_log
def export(
    log: Log,
    table: Annotated[
        str,
        typer.Argument(
            help="ratings, superseded, rejected, rates, agreement, pairs, calibration, verdicts, "
            "alerts, notes, labels (adjusted for each rater's severity) or redo."
        ),
    ],
    out: Annotated[Path | None, _option("FILE", "CSV or Parquet. Default: TABLE.csv.")] = None,
    alert: Annotated[
        list[str] | None, _option("TARGET", "For redo: an alert's id, a rater, a rule or a kind.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a table, or the list of ratings to redo after an alert."""
    from monitor.calibration.export import write_table
    from monitor.calibration.redo import findings_to_redo
    from monitor.calibration.tables import NEED_THE_RULES, TABLES, redo_table
    from monitor.cli.destination import check_destination
    from monitor.cli.terminal import say

    if table not in (names := [*TABLES, "labels", "redo"]):
        raise MonitorError(f"There is no table {table!r}. {suggestion(table, names)}")
    if alert and table != "redo":
        raise MonitorError("--alert goes with `monitor export redo`.")
    out = out or Path(f"{table}.csv")
    check_destination(out, log.settings, force=force)
    history = _history(log)
    with _campaign(log, judge=table in NEED_THE_RULES, rejections=None) as campaign:
        if table == "redo":
            findings = findings_to_redo(history.alerts, campaign.findings, alert or ())
            frame = redo_table(campaign, findings)
        elif table == "labels":
            from monitor.auditing import label_table

            frame = label_table(campaign)
        else:
            frame = TABLES[table](campaign, history)
    write_table(frame, out)
    whose = f" by {listed(sorted(set(frame['rater'])))}" if table == "redo" and len(frame) else ""
    say(f"Wrote {out}: {counted(len(frame), 'row')}{whose}.")


@contextmanager
def _campaign(log: Log, *, judge: bool = False, rejections: int | None = 1) -> Iterator["Campaign"]:
    from monitor import pipeline

    with log.open() as database:
        yield pipeline.read_campaign(database, log.settings, judge=judge, rejections=rejections)


def _history(log: Log) -> "History":
    """A log that is named without a rules file is no part of the campaign in this folder."""
    from monitor.calibration.history import History, load_history

    is_campaign = log.rules_file or not log.sources
    return load_history(log.settings.database) if is_campaign else History()


def _share(flag: str, typed: str) -> float:
    from monitor.config.values import parse_share

    try:
        return parse_share(typed)
    except ValueError as error:
        raise MonitorError(f"{flag}: {error}.") from None
