"""How figures and names are put into words, so that every page and message agrees."""

from collections.abc import Sequence


def percent(share: float | None, digits: int = 0) -> str:
    """0.116 reads '12%', and an undefined share '-'."""
    return "-" if share is None or share != share else f"{share:.{digits}%}"


def coefficient(value: float | None) -> str:
    """A kappa or an alpha to two places, and an undefined one as '-'."""
    return "-" if value is None or value != value else f"{value:z.2f}"


def counted(number: int, noun: str) -> str:
    """'1 rating', '1,200 ratings'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], limit: int = 5) -> str:
    """'a, b and c', cut short as 'a, b and 7 more'."""
    shown = list(names) if len(names) <= limit else [*names[:limit], f"{len(names) - limit:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
