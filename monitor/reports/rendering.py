"""Filling a template, with the user's own templates taking precedence."""

import re
from collections.abc import Callable
from functools import partial

from jinja2 import (
    Environment,
    FileSystemBytecodeCache,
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
    environment = _environment(settings)

    def fill(**context: object) -> str:
        try:
            return environment.get_template(template_name).render(**context)
        except TemplateSyntaxError as error:
            raise MonitorError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        except (TemplateError, UnicodeError) as error:
            raise MonitorError(
                f"{template_name} cannot be filled in: {error}.\n"
                f"Correct the templates in {settings.templates or TEMPLATES}."
            ) from None

    return fill


def _environment(settings: Settings) -> Environment:
    own, zone = settings.templates, settings.zone
    if own and not own.is_dir():
        raise MonitorError(f"The templates folder {own} does not exist. Correct `templates`.")
    environment = Environment(
        loader=FileSystemLoader([own, TEMPLATES] if own else TEMPLATES),
        # Compiling takes longer than filling in. The cache is a private temporary folder.
        bytecode_cache=FileSystemBytecodeCache(pattern="annotation-monitor-%s.cache"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["settings"] = settings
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
