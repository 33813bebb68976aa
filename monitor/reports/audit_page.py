"""The page of `monitor audit --html`."""

from monitor.auditing import Audit
from monitor.auditing.words import conclude, exhibits
from monitor.config import Settings
from monitor.reports.rendering import render

MOST_ROWS = 200


def audit_page(audit: Audit, settings: Settings) -> str:
    questions = [(found, conclude(found), exhibits(found)) for found in audit.questions]
    return render("audit.html", settings, audit=audit, questions=questions, most_rows=MOST_ROWS)
