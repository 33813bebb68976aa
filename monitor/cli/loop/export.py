"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.loop.arguments import Force, history_of
from monitor.cli.options import Log, option, takes_log
from monitor.errors import MonitorError, suggestion
from monitor.wording import counted, listed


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
    out: Annotated[Path | None, option("FILE", "CSV or Parquet. Default: TABLE.csv.")] = None,
    alert: Annotated[
        list[str] | None, option("TARGET", "For redo: an alert's id, a rater, a rule or a kind.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a table, or the list of ratings to redo after an alert."""
    from monitor import pipeline
    from monitor.calibration.export import write_table
    from monitor.calibration.export.redo import findings_to_redo
    from monitor.calibration.export.tables import NEED_THE_RULES, TABLES, redo_table
    from monitor.cli.destination import check_destination
    from monitor.cli.terminal import say
    from monitor.store.items import ItemTable

    if table not in (names := [*TABLES, "labels", "redo"]):
        raise MonitorError(f"There is no table {table!r}. {suggestion(table, names)}")
    if alert and table != "redo":
        raise MonitorError("--alert goes with `monitor export redo`.")
    out = out or Path(f"{table}.csv")
    check_destination(out, log.settings, force=force)
    history = history_of(log)
    judge, rejections = table in NEED_THE_RULES, None if table == "rejected" else 1
    whose = ""
    with log.open() as database:
        campaign = pipeline.read_campaign(
            database, log.settings, judge=judge, rejections=rejections
        )
        if table == "redo":
            findings = findings_to_redo(history.alerts, campaign.findings, alert or ())
            rows = redo_table(campaign, findings)
            if isinstance(rows, ItemTable) and len(rows):
                whose = f" by {listed(sorted(rows.frame['rater'].unique()))}"
        elif table == "labels":
            from monitor.auditing import label_campaign, tabulate

            rows = tabulate(label_campaign(campaign))
        else:
            rows = TABLES[table](campaign, history)
        write_table(rows, out, database)
    say(f"Wrote {out}: {counted(len(rows), 'row')}{whose}.")
