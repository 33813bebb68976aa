"""Every kind of rule on ratings. A new kind is one module and one line here."""

from monitor.rules.detector import RuleKind

KINDS: dict[str, RuleKind] = {}
