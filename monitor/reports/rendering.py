"""Filling a template, with the user's own templates taking precedence."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo

from jinja2 import (
    Environment,
    FileSystemLoader,
    StrictUndefined,
    TemplateError,
    TemplateSyntaxError,
)
from markupsafe import Markup, escape

from monitor import wording
from monitor.bundled import TEMPLATES
from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.reports import phrases


def render(template_name: str, settings: Settings, **context: object) -> str:
    """Every value is escaped, whatever the template's extension."""
    return renderer(template_name, settings)(**context)


def renderer(template_name: str, settings: Settings) -> Callable[..., str]:
    """For many pages from one template, which is then compiled only once."""
    own = settings.templates
    if own and not own.is_dir():
        raise MonitorError(f"The templates folder {own} does not exist. Correct `templates`.")
    environment = _environment([own, TEMPLATES], settings.zone) if own else _built_in(settings.zone)

    def fill(**context: object) -> str:
        try:
            return environment.get_template(template_name).render(settings=settings, **context)
        except TemplateSyntaxError as error:
            raise MonitorError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        except (TemplateError, UnicodeError) as error:
            raise MonitorError(
                f"{template_name} cannot be filled in: {error}.\n"
                f"Correct the templates in {own or TEMPLATES}."
            ) from None

    return fill


@cache
def _built_in(zone: ZoneInfo) -> Environment:
    """Kept compiled between a job's runs. A user's folder is not, since files come and go there."""
    return _environment([TEMPLATES], zone)


def _environment(folders: list[Path], zone: ZoneInfo) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # folding constants costs more than it saves
    )
    environment.filters.update(
        percent=wording.percent,
        coefficient=wording.coefficient,
        counted=wording.counted,
        listed=wording.listed,
        number=phrases.number,
        points=phrases.points,
        seconds=phrases.seconds,
        quoted="“{}”".format,
        day=phrases.day,
        commands=_mark_commands,
        local_day=lambda time: phrases.day(time.astimezone(zone)),
        instant=partial(phrases.instant, zone=zone),
    )
    return environment


def _mark_commands(text: str) -> Markup:
    """Messages put commands in backticks, which a page sets as code."""
    return Markup(re.sub(r"`(monitor [^`]+)`", r"<code>\1</code>", str(escape(text))))
