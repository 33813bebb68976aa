"""How far the labels can be trusted. It imports scipy, so import it where it is needed."""

from monitor.auditing.campaign import audit_and_label, audit_campaign, headlines, label_campaign
from monitor.auditing.label_rows import tabulate
from monitor.auditing.result import Audit
from monitor.auditing.words import Conclusion

__all__ = [
    "Audit",
    "Conclusion",
    "audit_and_label",
    "audit_campaign",
    "headlines",
    "label_campaign",
    "tabulate",
]
