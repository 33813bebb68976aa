"""An audit in the terminal."""

from monitor.auditing import Audit
from monitor.auditing.words import Exhibit, conclude, exhibits
from monitor.cli.cells import short
from monitor.cli.terminal import heading, indented, say, table
from monitor.wording import counted

_MOST_ROWS = 12
_NAME_WIDTH = 36
_STYLES = {"warning": "bold yellow", "clear": "bold green", "info": "bold", "unknown": "bold dim"}


def show_audit(audit: Audit) -> None:
    ledger, several = audit.ledger, len(audit.questions) > 1
    rejected = f"; {counted(ledger.rejected, 'row')} rejected" if ledger.rejected else ""
    say(f"{ledger.headline}{rejected}. Ranges are 95% intervals.")
    for line in audit.inferred:
        say(line, "dim")
    for found in audit.questions:
        if several:
            heading(f"Question: {found.question}")
        say()
        for each in conclude(found):
            say(each.claim, _STYLES[each.tone])
            indented(each.evidence)
    if several:
        say("\nFor the tables and a dataset-card statement, add --question NAME or --html FILE.")
    elif audit.questions:
        for exhibit in exhibits(audit.questions[0]):
            if not exhibit.is_detail:
                _show_table(exhibit)
        heading("For the dataset card")
        say(audit.statement)
    else:
        say("\nThere are no ratings to audit.")


def _show_table(exhibit: Exhibit) -> None:
    shown = exhibit.ends(_MOST_ROWS)
    heading(exhibit.title)
    say(exhibit.how_to_read, "dim")
    table(shown.headings, ([short(name, _NAME_WIDTH), *rest] for name, *rest in shown.cells))
    if len(shown.rows) < len(exhibit.rows):
        say(
            f"The first and last {_MOST_ROWS // 2} of {len(exhibit.rows):,}; --json has all.", "dim"
        )
