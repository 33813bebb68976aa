"""Enough of Label Studio's API to fail in every way, on loopback."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from tests.sources.platforms.samples import annotation, choices, task

LEGACY_TOKEN = "a-legacy-secret"
PERSONAL_TOKEN = "a-personal.access.secret"


class Mock:
    """`fault` may return (status, body, headers) to answer a request in the server's place."""

    page_cap = 3

    def __init__(self):
        self.tasks = {}
        self.users = {1: "ann@example.org", 2: "bo@example.org", 9: "lead@example.org"}
        self.access = "first"
        self.requests = []
        self.served = []
        self.fault = lambda path, query: None
        self._numbers = count(1)

    def touch(self, number):
        moment = datetime(2026, 3, 2, tzinfo=UTC) + timedelta(hours=next(self._numbers))
        self.tasks[number]["updated_at"] = f"{moment:%Y-%m-%dT%H:%M:%S.%fZ}"

    def rate(self, number, rater, *labels, project=1, text=None):
        self.tasks.setdefault(number, task(number, project=project, text=text or f"text {number}"))
        made = annotation(next(self._numbers), rater, choices("q", *labels))
        self.tasks[number]["annotations"].append(made)
        self.touch(number)
        return made

    def answer(self, path, query, authorization, body):
        self.requests.append((path, authorization))
        if reply := self.fault(path, query):
            return reply
        if path == "/api/token/refresh/":
            is_valid = json.loads(body) == {"refresh": PERSONAL_TOKEN}
            return (200, {"access": self.access}) if is_valid else (401, {})
        if authorization not in (f"Token {LEGACY_TOKEN}", f"Bearer {self.access}"):
            return 401, {"detail": f"Invalid token: {authorization}"}
        if path == "/api/users/":
            return 200, [{"id": number, "email": email} for number, email in self.users.items()]
        project = int(query.get("project") or path.split("/")[-2])
        if project > 2:
            return 404, {}
        tasks = [each for _, each in sorted(self.tasks.items()) if each["project"] == project]
        if path != "/api/tasks/":
            return 200, {"task_number": len(tasks)}
        return 200, self._page(tasks, query)

    def _page(self, tasks, query):
        for rule in json.loads(query["query"])["filters"]["items"]:
            if rule["filter"] == "filter:tasks:id":
                tasks = [each for each in tasks if each["id"] > rule["value"]]
            else:
                tasks = [each for each in tasks if each["updated_at"] >= rule["value"]]
        page = tasks[: self.page_cap]
        if "include" in query:
            return {"total": len(tasks), "tasks": [{"id": each["id"]} for each in page]}
        self.served += [each["id"] for each in page]
        return {"total": len(tasks), "tasks": page}


@contextmanager
def serving(mock):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query, authorization = dict(parse_qsl(url.query)), self.headers.get("Authorization")
            status, body, *headers = mock.answer(url.path, query, authorization, sent)
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(content)} | dict(*headers)).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None  # a client that timed out has gone
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mock.address = f"http://127.0.0.1:{server.server_port}"
        yield mock
        server.shutdown()
