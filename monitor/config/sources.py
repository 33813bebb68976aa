"""Settings that say where ratings come from."""

from typing import Annotated, Any

from pydantic import Discriminator, Tag

from monitor.config.values import Location, Names, Section


class LabelStudioSource(Section):
    label_studio: str
    projects: Names


class SqlSource(Section):
    sql: str
    id: str | None = None
    changed: str | None = None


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
