"""Stand-ins for Slack, a webhook and a mail server, on loopback."""

import json
import socket
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

SECRET = "s3cr3tS3CR3Ts3cr3t"
DROP, HANG = "drop the connection", "never answer"


@dataclass(frozen=True)
class Reply:
    status: int = 200
    body: str = "ok"
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    method: str  # the last part of the path
    body: dict | bytes
    authorization: str | None


class WebServer(ThreadingHTTPServer):
    """Answers as Slack does, unless it has been given a `trouble`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.trouble = None
        self.troubled_method = None  # None is every one
        self.attempts = 0
        self.requests = []  # those that were accepted
        self.released = threading.Event()

    @property
    def posts(self):
        return self.bodies(SECRET, "chat.postMessage")

    @property
    def titles(self):
        return [post.get("title") or post["text"].splitlines()[0][2:] for post in self.posts]

    def bodies(self, *methods):
        return [request.body for request in self.requests if request.method in methods]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # the client timed out or was killed
            super().handle_error(request, client_address)

    def accept(self, request):
        self.requests.append(request)
        answers = {
            "chat.postMessage": {"channel": "C1", "ts": f"{len(self.posts)}.0"},
            "chat.update": {},
            "files.getUploadURLExternal": {"upload_url": f"{self.url}/upload", "file_id": "F1"},
            "files.completeUploadExternal": {"files": [{"id": "F1"}]},
        }
        if request.method not in answers:
            return Reply()
        return Reply(body=json.dumps({"ok": True, **answers[request.method]}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, method = self.server, self.path.rpartition("/")[2]
        try:
            request = Request(method, self._body(), self.headers["Authorization"])
        except json.JSONDecodeError:  # the sender was killed in mid-request
            return
        server.attempts += 1
        is_troubled = server.trouble and server.troubled_method in (None, method)
        reply = server.trouble if is_troubled else server.accept(request)
        if reply == HANG:
            server.released.wait()
            reply = Reply() if server.trouble else server.accept(request)
        if reply != DROP:
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def do_GET(self):
        self.do_POST()

    def _body(self):
        raw = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if "json" in self.headers.get_content_type():
            return json.loads(raw)
        return raw if self.path == "/upload" else dict(parse_qsl(raw.decode()))

    def log_message(self, *_):
        pass


@contextmanager
def web_server():
    with WebServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()


class Mailbox:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.mails = []
        self.refusals = {}  # address: the server's answer

    @property
    def settings(self):
        return {"to": ["lead@example.org"], "host": "127.0.0.1", "port": self.port}

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server(**tls):
    def check_login(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == SECRET.encode(), handled=False)

    mailbox = Mailbox()
    controller = Controller(
        mailbox, "127.0.0.1", mailbox.port, server_hostname="test", authenticator=check_login, **tls
    )
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()
