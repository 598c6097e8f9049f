"""Run `lexiscope serve`, as a user would."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import requests
from waiting import PATIENCE_SECONDS

LEXISCOPE = [sys.executable, "-m", "lexiscope"]


class Server:
    def __init__(self, process, address):
        self.process = psutil.Process(process.pid)
        self.address = address

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.address + path, timeout=PATIENCE_SECONDS, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)


@contextmanager
def serving(command, working_folder, environment=None, arguments=()):
    """Serve on a free port. Ctrl-C must then end it quietly, with all its processes."""
    process = subprocess.Popen(
        [*command, "serve", "--no-browser", "--port", "0", *arguments],
        cwd=working_folder,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        address = re.search(r"http://[\d.:]+", process.stdout.readline())
        assert address, process.stderr.read()
        server = Server(process, address[0])
        server.get("/").raise_for_status()  # the address is printed before the server and its worker have loaded
        yield server
    finally:
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=PATIENCE_SECONDS)  # the pipes close only when the workers have gone too
    assert errors.splitlines()[-1:] == ["Interrupted."] and "Traceback" not in errors, errors
