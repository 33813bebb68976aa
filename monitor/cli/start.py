"""The commands that start a campaign: demo, init and schema."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import RULES_FILE, Log, takes_log
from monitor.errors import MonitorError

app = typer.Typer()

_DEMO_RULES = """\
name: Simulated VoiceNet-like campaign
sources: [simulated-ratings.csv]
groups:
  likely: [affirmative]
  unlikely: [contrastive_1, contrastive_2, ultimate, penultimate]
"""
_DEMO_LOOK = 30


@app.command()
def demo(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write.")] = Path(
        "monitor-demo"
    ),
) -> None:
    """Replay a simulated campaign, and write its pages."""
    from monitor import pipeline, reports
    from monitor.alerts.lifecycle import follow_episodes
    from monitor.cli import summary
    from monitor.cli.figures import show_figures
    from monitor.cli.terminal import heading, say
    from monitor.results import Result
    from monitor.simulate import voicenet_like

    rules_file = out / RULES_FILE
    if rules_file.exists() and rules_file.read_text(encoding="utf-8") != _DEMO_RULES:
        raise MonitorError(f"{rules_file} is not the demo's. Choose another folder with --out.")
    say("A simulated campaign, shaped after VoiceNet-Emo: none of these ratings are real.\n")
    out.mkdir(parents=True, exist_ok=True)
    rules_file.write_text(_DEMO_RULES, encoding="utf-8")
    voicenet_like().frame().to_csv(out / "simulated-ratings.csv", index=False)

    log, now = Log(rules_file=rules_file), datetime.now(UTC)
    with log.read() as database:
        campaign = pipeline.read_campaign(database, log.settings, judge=False)
        result = Result.of(campaign, every=_DEMO_LOOK)
        alerts = follow_episodes(
            (), result.campaign.findings, rules=log.settings.rules, retired=(), now=now
        )
        pages = {
            "report.html": reports.report_page(result.campaign, now=now),
            "alerts.html": reports.alert_page(log.settings, alerts, now=now),
        }
    for name, page in pages.items():
        log.write(out / name, page)
    summary.show_replay(result)
    show_figures(result.figures[0])
    heading("Pages")
    for name in pages:
        say(str(out / name))
    say(f"\nTry `monitor audit -c {rules_file}`, or `monitor check` on a log of your own.")


@app.command()
@takes_log
def init(log: Log) -> None:
    """Write a commented rules.yaml for these sources. Never overwrites one."""
    from monitor import pipeline
    from monitor.cli.summary import show_intake
    from monitor.cli.terminal import say
    from monitor.config.starter import starter_rules

    target = log.rules_file or RULES_FILE
    if not log.sources:
        raise MonitorError("Name the log's file, folder or glob: monitor init SOURCE")
    if target.exists():
        raise MonitorError(
            f"{target} exists, and was left as it is. Edit it, or name another with -c."
        )
    log = Log(log.sources, flags=log.flags)
    with log.read(live=True) as database:
        campaign = pipeline.read_campaign(database, log.settings, judge=False)
    scales = [ratings.codebook.scale for ratings in campaign.questions]
    text = starter_rules(target.parent, log.sources, log.flags, scales)
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("x", encoding="utf-8") as file:
        file.write(text)
    show_intake(campaign)
    say(f"\nWrote {target}. Set MONITOR_SLACK_WEBHOOK_URL for Slack, and start `monitor run`.")


@app.command()
def schema() -> None:
    """Print the JSON Schema of rules.yaml, for editors."""
    import json

    from monitor.config.schema import json_schema

    print(json.dumps(json_schema(), indent=1))
