"""Starting a real Label Studio and a real PostgreSQL, each on its own loopback port."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

LEAD = "lead@example.org"
LEGACY_TOKEN = "0123456789abcdef0123456789abcdef01234567"

# On import Label Studio pings a Redis at localhost:6379, whatever its settings say.
SETTINGS_MODULE = """
from core.settings.base import *

for queue in RQ_QUEUES.values():
    queue.clear()
    queue.update(UNIX_SOCKET_PATH={no_socket!r}, DB=0)
SECRET_KEY = "only-for-tests"

from label_studio.core.settings.label_studio import *
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def label_studio(program, folder):
    """By default it binds every interface, sends telemetry and checks for new versions."""
    no_socket = str(folder / "no-redis.sock")
    (folder / "offline_settings.py").write_text(SETTINGS_MODULE.format(no_socket=no_socket))
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder / "data"),
        "PYTHONPATH": str(folder),
        "DJANGO_SETTINGS_MODULE": "offline_settings",
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "FEATURE_FLAGS_OFFLINE": "true",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
    }
    port = free_port()
    command = [
        *(program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)),
        *("--username", LEAD, "--password", "only-for-tests", "--user-token", LEGACY_TOKEN),
        "--enable-legacy-api-token",
    ]
    log = folder / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env=environment, cwd=folder, stdout=output, stderr=output
        ) as server,
    ):
        try:
            address = f"http://127.0.0.1:{port}"
            _wait_for(address, server, log)
            yield address
        finally:
            server.kill()


def _wait_for(address, server, log):
    deadline = time.monotonic() + 600
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{address}/health", follow_redirects=True, trust_env=False).is_success:
                return
        time.sleep(0.5)
    raise RuntimeError(f"Label Studio did not start:\n{log.read_text()[-2000:]}")


@contextmanager
def postgres(programs, password):
    # It refuses to run as root, and its own user cannot enter pytest's folders.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="monitor-postgres-") as name:
        folder, port = Path(name), free_port()
        (folder / "password").write_text(password)
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(programs) / program, "-D", folder / "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        # With no locale the database declares no encoding, which is the harder case for a client.
        login = ("-U", "monitor", "-A", "scram-sha-256", "--pwfile=password")
        run("initdb", "--no-sync", "--no-locale", *login)
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off"
        run("pg_ctl", "-w", "-l", "log", "-o", options, "start")
        try:
            yield f"postgresql+psycopg://monitor:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")
