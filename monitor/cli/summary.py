"""A campaign in the terminal. Alerts come last, where the eye lands."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from monitor.alerts import Alert
from monitor.campaign import Campaign
from monitor.cli.figures import show_figures
from monitor.cli.terminal import heading, indented, say
from monitor.findings import Finding, Moment, RaterVerdict
from monitor.results import Result
from monitor.wording import counted, listed

ALERTS_SHOWN = 10
REJECTIONS_SHOWN = 5

_STYLE = {"critical": "bold red", "warning": "bold yellow", "info": "bold"}
_BY_SEVERITY = list(_STYLE)


def show_check(result: Result) -> None:
    _show_campaign(result)
    _show_findings(result, sorted(result.findings, key=_urgency))


def show_replay(result: Result) -> None:
    show_intake(result.campaign)
    _show_findings(result, result.findings)


def show_status(result: Result, alerts: Sequence[Alert], health: Sequence[str]) -> None:
    _show_campaign(result)
    heading("The monitor")
    for line in health:
        say(line)
    heading(counted(len(alerts), "open alert") if alerts else "No open alerts")
    for alert in sorted(alerts, key=lambda each: _urgency(each.finding))[:ALERTS_SHOWN]:
        silenced = ", silenced" if alert.silenced_until else ""
        _show_finding(alert.finding, f"{alert.id}, {alert.state}{silenced}", result)
    _say_more(len(alerts) - ALERTS_SHOWN, "alert", "--json lists them all")


def _show_campaign(result: Result) -> None:
    show_intake(result.campaign)
    show_figures(*result.figures)
    _show_verdicts(result.campaign.verdicts)


def show_intake(campaign: Campaign) -> None:
    ledger = campaign.ledger
    rest = {"superseded": ledger.superseded, "skipped": ledger.skipped, "rejected": ledger.rejected}
    aside = ", ".join(f"{count:,} {name}" for name, count in rest.items() if count)
    say(f"{ledger.headline}{f' ({aside})' if aside else ''}", "bold")
    for line in campaign.inferred:
        say(line, "dim")
    for each in campaign.rejections[:REJECTIONS_SHOWN]:
        line = f", line {each.line}" if each.line else ""
        say(f"Set aside {Path(each.source).name}{line}: {each.reason}", "yellow")
    _say_more(ledger.rejected - REJECTIONS_SHOWN, "rejected row", "see `monitor export rejected`")


def _show_verdicts(verdicts: Sequence[RaterVerdict]) -> None:
    """A rater stands as they do on their worst question."""
    order = ["breach", "not enough evidence", "clear"]
    worst: dict[str, RaterVerdict] = {}
    for each in sorted(verdicts, key=lambda each: (order.index(each.verdict), each.rater)):
        worst.setdefault(each.rater, each)
    if worst:
        heading("Raters")
    for verdict in order:
        if raters := [each for each in worst.values() if each.verdict == verdict]:
            reasons = Counter(each.reason for each in raters)
            is_one_reason = verdict == "not enough evidence" and len(reasons) == 1
            why = f" ({raters[0].reason})" if is_one_reason else ""
            say(f"{verdict.capitalize()}: {listed([each.rater for each in raters], 8)}{why}")


def _show_findings(result: Result, findings: Sequence[Finding]) -> None:
    none = "No alerts" if result.campaign.ledger.ratings else "No ratings, so nothing was checked"
    heading(counted(len(findings), "alert") if findings else none)
    for finding in findings[:ALERTS_SHOWN]:
        ended = f", ended at {finding.ended.rating:,}" if finding.ended else ""
        to_come = f"with {result.ratings_after(finding):,} to come"
        _show_finding(finding, f"at rating {finding.fired.rating:,} {to_come}{ended}", result)
    _say_more(len(findings) - ALERTS_SHOWN, "alert", "--json and --html list them all")


def _show_finding(finding: Finding, state: str, result: Result) -> None:
    question = f" on {finding.question}" if finding.question and len(result.figures) > 1 else ""
    who = listed(finding.raters, 3) or "The campaign"
    say(f"{who}: {finding.diagnosis}{question} ({finding.rule}, {state})", _STYLE[finding.severity])
    indented(finding.summary)
    indented(f"Since about {_when(finding.onset, result)}. {finding.next_step}", "dim")


def _when(moment: Moment, result: Result) -> str:
    if moment.time is None:
        return f"rating {moment.rating:,}"
    return f"{moment.time.astimezone(result.campaign.settings.zone):%d %b %H:%M %Z}".lstrip("0")


def _urgency(finding: Finding) -> tuple[bool, int]:
    return finding.ended is not None, _BY_SEVERITY.index(finding.severity)


def _say_more(left_out: int, noun: str, remedy: str) -> None:
    if left_out > 0:
        say(f"... and {counted(left_out, f'more {noun}')}; {remedy}.", "dim")
