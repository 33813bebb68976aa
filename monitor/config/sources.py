"""Settings that say where ratings come from."""

import re
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Discriminator, Tag, model_validator

from monitor.config.values import Location, Names, Section, Span


# No message here repeats the value: someone may have pasted a secret in its place.
def _server_address(typed: str) -> str:
    address = typed.strip().rstrip("/")
    if not re.fullmatch(r"https?://[\w.\[\]:-]+(/[\w./~%-]*)?", address):
        raise ValueError(
            "write the server's address alone, such as https://ls.example.org. "
            "The token goes in MONITOR_LABEL_STUDIO_TOKEN"
        )
    try:
        _ = urlsplit(address).port
    except ValueError:
        raise ValueError("the address has a malformed host or port") from None
    return address


def _project_numbers(projects: tuple[str, ...]) -> tuple[str, ...]:
    if not projects or not all(re.fullmatch("[0-9]+", each) for each in projects):
        raise ValueError("list each project's number, as in its address /projects/12: [12, 13]")
    return tuple(dict.fromkeys(projects))


def _variable_name(name: str) -> str:
    if not re.fullmatch("[A-Z][A-Z0-9_]*", name):
        raise ValueError("give the name of an environment variable, in capitals, not its value")
    return name


Variable = Annotated[str, AfterValidator(_variable_name)]


class LabelStudioSource(Section):
    label_studio: Annotated[str, AfterValidator(_server_address)]
    projects: Annotated[Names, AfterValidator(_project_numbers)]
    token_variable: Variable | None = None
    timeout: Span | None = None


class SqlSource(Section):
    sql: str
    id: str | None = None
    changed: str | None = None
    url_variable: Variable | None = None
    timeout: Span | None = None

    @model_validator(mode="after")
    def _can_be_followed(self) -> Self:
        if re.match(r"\s*[\w+]+://", self.sql):
            raise ValueError("`sql` takes a query. The database's URL goes in MONITOR_SQL_URL")
        if self.changed and not self.id:
            raise ValueError("`changed` needs `id` beside it, to tell which row has changed")
        return self

    @property
    def variable(self) -> str:
        return self.url_variable or "MONITOR_SQL_URL"


def _source_kind(source: Any) -> str:
    if isinstance(source, Section):
        source = dict(source)
    if not isinstance(source, dict):
        return "<path>"
    return "<sql>" if "sql" in source else "<label_studio>"


Source = Annotated[
    Annotated[Location, Tag("<path>")]
    | Annotated[LabelStudioSource, Tag("<label_studio>")]
    | Annotated[SqlSource, Tag("<sql>")],
    Discriminator(_source_kind),
]
