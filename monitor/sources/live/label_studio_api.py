"""Talking to a Label Studio server. No message repeats what it sent, which might hold the token."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, NamedTuple

import httpx

from monitor.config.sources import LabelStudioSource
from monitor.errors import MonitorError
from monitor.sources.platforms.answers import MALFORMED, Record
from monitor.sources.platforms.label_studio import user

TOKEN_VARIABLE = "MONITOR_LABEL_STUDIO_TOKEN"
TIMEOUT = timedelta(seconds=30)
PAGE_SIZE = 250
IDS_PAGE_SIZE = 2000
# Seconds to wait each time that the server says it is being asked too often.
PAUSES = (1.0, 5.0, 20.0)


@dataclass(frozen=True)
class Project:
    tasks: int | None
    clock: datetime  # the server's


class Task(NamedTuple):
    id: int
    changed: datetime
    record: Record


class Server:
    def __init__(self, client: httpx.Client, variable: str) -> None:
        self._client = client
        self._variable = variable
        self._authorization: str | None = None

    @cached_property
    def users(self) -> dict[str, str]:
        """Names by id. Empty where this token may not list users."""
        response = self._get("api/users/")
        if response.status_code in (403, 404):
            return {}
        with _understood():
            listed = _body(response)
            people = listed["results"] if isinstance(listed, dict) else listed
            return {str(each["id"]): name for each in people if (name := user(each))}

    def project(self, project: str) -> Project:
        response = self._get(f"api/projects/{project}/")
        if response.status_code == 404:
            raise MonitorError("There is no such project. Check `label_studio` and `projects`.")
        with _understood():
            tasks, date = _body(response).get("task_number"), response.headers.get("Date")
            clock = parsedate_to_datetime(date).astimezone(UTC) if date else datetime.now(UTC)
            return Project(None if tasks is None else int(tasks), clock)

    def tasks(self, project: str, since: datetime | None) -> Iterator[Task]:
        """Those changed from then on, with all their annotations."""
        changed = []
        if since:  # Any other way of writing the time is a server error.
            moment = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
            changed = [_filter("updated_at", "greater_or_equal", "Datetime", moment)]
        for task in self._pages(project, changed, fields="all", page_size=PAGE_SIZE):
            with _understood():
                updated = datetime.fromisoformat(task["updated_at"]).astimezone(UTC)
            yield Task(int(task["id"]), updated, task)

    def task_ids(self, project: str) -> set[str]:
        tasks = self._pages(project, [], include="id", page_size=IDS_PAGE_SIZE)
        return {str(task["id"]) for task in tasks}

    def _pages(self, project: str, filters: list[Record], **options: str | int) -> Iterator[Record]:
        """Page by id: numbered pages shift, and so skip tasks, when one is deleted meanwhile."""
        last = 0
        while True:
            items = [*filters, _filter("id", "greater", "Number", last)]
            query = {"filters": {"conjunction": "and", "items": items}, "ordering": ["tasks:id"]}
            response = self._get(
                "api/tasks/",
                project=project,
                page=1,
                resolve_uri="false",
                query=json.dumps(query),
                **options,
            )
            with _understood():
                page = _body(response)
                ids = [int(task["id"]) for task in page["tasks"]]
                if page["tasks"] == [] and not page.get("total"):
                    return
                if min(ids) <= last:  # the filter was ignored, so the pages would never end
                    raise ValueError
            last = max(ids)
            yield from page["tasks"]

    def _get(self, path: str, **params: str | int) -> httpx.Response:
        def ask() -> httpx.Response:
            self._authorization = self._authorization or self._authorize()
            headers = {"Authorization": self._authorization}
            return self._send("GET", path, params=params, headers=headers)

        response = ask()
        if response.status_code == 401:
            self._authorization = None  # an access token lasts only five minutes
            response = ask()
        if response.status_code == 401:
            raise self._refused(response)
        return response

    def _authorize(self) -> str:
        token = _read_token(self._variable)
        if token.count(".") != 2:
            return f"Token {token}"
        # A personal access token is a JWT, and only buys the token to send.
        response = self._send("POST", "api/token/refresh/", json={"refresh": token})
        if response.status_code in (400, 401):
            raise self._refused(response)
        with _understood():
            return f"Bearer {_body(response)['access']}"

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            response = self._client.request(method, path, **request)
            for pause in PAUSES:
                if response.status_code == 429:
                    time.sleep(pause)
                    response = self._client.request(method, path, **request)
        except httpx.TimeoutException:
            raise MonitorError(
                f"The server gave no answer in {self._client.timeout.read:g} s. "
                "If it is only slow, raise this source's `timeout`."
            ) from None
        except httpx.ConnectError as error:
            raise MonitorError(f"The server cannot be reached: {error}") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
            raise MonitorError("The server's reply broke off or was garbled.") from None
        return response

    def _refused(self, response: httpx.Response) -> MonitorError:
        remedy = "Copy a new one from Account & Settings."
        if "legacy" in response.text.lower():
            remedy = "Legacy tokens are turned off there, so use a personal access token."
        return MonitorError(f"The server refused the token in {self._variable}. {remedy}")


@contextmanager
def connect(entry: LabelStudioSource) -> Iterator[Server]:
    timeout = (entry.timeout or TIMEOUT).total_seconds()
    # A redirect could take the token to another host.
    with httpx.Client(
        base_url=entry.label_studio, timeout=timeout, follow_redirects=False
    ) as client:
        yield Server(client, entry.token_variable or TOKEN_VARIABLE)


def _read_token(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not token:
        raise MonitorError(f"Set {variable} to a token from Label Studio's Account & Settings.")
    if not token.isascii() or not token.isprintable() or " " in token:
        raise MonitorError(
            f"{variable} should hold the token alone, with no spaces or line breaks."
        )
    return token


def _filter(field: str, operator: str, kind: str, value: object) -> Record:
    return {"filter": f"filter:tasks:{field}", "operator": operator, "type": kind, "value": value}


def _body(response: httpx.Response) -> Any:
    if response.is_redirect:
        raise MonitorError(
            "The server redirects elsewhere, and the token does not follow. "
            "Set `label_studio` to the final address."
        )
    if response.status_code == 403:
        raise MonitorError("The token's user may not read this. Use an owner's or manager's token.")
    if not response.is_success:
        status = response.status_code
        raise MonitorError(f"The server answered {status} {httpx.codes.get_reason_phrase(status)}.")
    return response.json()


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except MALFORMED:
        raise MonitorError(
            "The reply is not what Label Studio's API sends. Check the address in `label_studio`."
        ) from None
