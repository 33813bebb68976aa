"""How far the labels can be trusted. It imports scipy, so import it where it is needed."""

from monitor.auditing.campaign import audit_campaign, headlines, label_table
from monitor.auditing.result import Audit
from monitor.auditing.words import Conclusion

__all__ = ["Audit", "Conclusion", "audit_campaign", "headlines", "label_table"]
