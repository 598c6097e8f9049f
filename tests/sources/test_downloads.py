"""Downloads, against a server on this machine that fails in the ways that real hosts do."""

import errno
import fcntl
import hashlib
import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from waiting import wait_until

from lexiscope.core.locks import LockHeldError, locked
from lexiscope.errors import LexiscopeError
from lexiscope.sources import status
from lexiscope.sources.catalogue import CatalogueEntry
from lexiscope.sources.downloads import checksums, transfer
from lexiscope.sources.downloads.download import fetch_file
from lexiscope.sources.downloads.remote import Address, RemoteFile

CONTENT = random.Random(0).randbytes(2**19)
SHA256 = hashlib.sha256(CONTENT).hexdigest()
HALF = len(CONTENT) // 2
PAGE = b"<!DOCTYPE html><title>Sign in</title>"


@dataclass
class RetryAfter:
    seconds: int


class Handler(BaseHTTPRequestHandler):
    """Answers each request with the next of the server's faults, and properly once they run out."""

    def handle(self):
        is_tls_handshake = self.rfile.peek(1).startswith(b"\x16")
        if is_tls_handshake:
            self.wfile.write(b"This server speaks no TLS.")
        else:
            super().handle()

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        offset = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        self.server.offsets.append(offset)
        if isinstance(fault, RetryAfter):
            self.send_response(429)
            self.send_header("Retry-After", str(fault.seconds))
            self.end_headers()
        elif isinstance(fault, int):
            self.send_error(fault)
        else:
            self.send_file(fault, offset)

    def send_file(self, fault, offset):
        body = {"page": PAGE, "corrupt": self.server.content[::-1]}.get(fault, self.server.content)
        version = f'"{hashlib.sha256(body).hexdigest()}"'
        if fault in ("no range", "page") or self.headers.get("If-Range", version) != version:
            offset = 0
        if offset >= len(body):
            self.send_response(416)
            self.send_header("Content-Range", f"bytes */{len(body)}")
        else:
            self.send_response(206 if offset else 200)
            self.send_header("Content-Range", f"bytes {offset}-{len(body) - 1}/{len(body)}")
        if fault != "no length":
            self.send_header("Content-Length", str(len(body[offset:])))
        self.send_header("ETag", version)
        self.end_headers()
        end = HALF if fault in ("drop", "hang") else None
        self.wfile.write(body[offset:end])
        if fault == "hang":
            self.server.finished.wait()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.content = CONTENT
        self.faults = []
        self.offsets = []  # the first byte that each request asked for
        self.finished = threading.Event()

    def file(self, sha256=SHA256, addresses=1, scheme="http", remote_name="remote.bin"):
        urls = [f"{scheme}://127.0.0.1:{self.server_port}/{number}/{remote_name}" for number in range(addresses)]
        size = len(self.content) if sha256 else None
        return RemoteFile("data.bin", size, tuple(Address(url, sha256) for url in urls))

    def handle_error(self, *_):
        """Ignore the clients that hang up, which they do on purpose."""


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that downloads would have slept."""
    seconds = []
    monkeypatch.setattr(transfer, "sleep", seconds.append)
    return seconds


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.finished.set()
        running.shutdown()


def source_of(file):
    return CatalogueEntry("data", "Data", ("norms",), "table", "", "", files=(file,))


def stored_files(downloads):
    return list(downloads.glob("store/*/data.bin"))


@pytest.mark.parametrize(
    ("faults", "offsets"),
    [
        ([], [0]),
        (["drop"], [0, HALF]),
        (["drop", "no range"], [0, HALF]),
        (["drop", 503, 416], [0, HALF, HALF, 0]),
        ([503, 503], [0, 0, 0]),
        ([429] * 5, [0] * 6),
        ([404], [0, 0]),
        (["page"], [0, 0]),
        (["corrupt"], [0, 0]),
        (["drop", "page"], [0, HALF, HALF]),
        (["drop", 404, "corrupt"], [0, HALF, HALF, 0]),
    ],
    ids=str,
)
def test_faults_are_survived(server, tmp_path, capsys, faults, offsets):
    server.faults = list(faults)
    path = fetch_file(server.file(addresses=2), tmp_path, None)
    assert path.read_bytes() == CONTENT
    assert stored_files(tmp_path) == [path]
    assert server.offsets == offsets
    assert "(100%)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (404, "HTTP 404"),
        (503, "HTTP 503"),
        ("page", "a web page"),
        ("corrupt", "not the right"),
        ("drop", "drop"),
    ],
)
def test_no_bad_file_gets_the_final_name(server, tmp_path, fault, cause):
    server.faults = [fault] * 20
    with pytest.raises(LexiscopeError, match=f"(?s)/0/remote.bin: .*{cause}.*/1/remote.bin.*mirror.*--starter"):
        fetch_file(server.file(addresses=2), tmp_path, None)
    assert not stored_files(tmp_path)


@pytest.mark.parametrize(
    ("http_status", "cause"),
    [(429, "limiting requests"), (500, "out of order"), (503, "overloaded"), (522, "overloaded")],
)
def test_a_busy_host_is_given_over_a_minute_and_is_named(server, tmp_path, pauses, http_status, cause):
    server.faults = [http_status] * 20
    with pytest.raises(LexiscopeError, match=f"(?s)HTTP {http_status}.*{cause}.*wait a while") as failure:
        fetch_file(server.file(), tmp_path, None)
    assert sum(pauses) >= 60
    assert pauses == sorted(pauses)
    assert "check the connection" not in str(failure.value)


def test_a_connection_that_keeps_failing_is_given_up_in_seconds(server, tmp_path, pauses):
    server.faults = ["drop"] * 20
    with pytest.raises(LexiscopeError, match="check the connection"):
        fetch_file(server.file(), tmp_path, None)
    assert sum(pauses) < 10


def test_a_wait_that_the_host_asks_for_holds_for_all_its_files(server, tmp_path, pauses, monkeypatch):
    def pause_with_the_host_locked(seconds):
        with pytest.raises(LockHeldError), locked(tmp_path / "partial/127.0.0.1.host.lock", "downloads", wait=False):
            pass
        pauses.append(seconds)

    monkeypatch.setattr(transfer, "sleep", pause_with_the_host_locked)
    server.faults = [RetryAfter(200)]
    files = [replace(server.file(), name=f"{number}.bin") for number in range(4)]
    with ThreadPoolExecutor() as pool:
        assert all(
            path.read_bytes() == CONTENT for path in pool.map(lambda file: fetch_file(file, tmp_path, None), files)
        )
    assert len(server.offsets) == 5
    assert pauses == [200]


def test_a_wait_of_an_hour_is_reported_and_not_kept(server, tmp_path, pauses):
    server.faults = [RetryAfter(3600)]
    with pytest.raises(LexiscopeError, match="try again in 60 minutes"):
        fetch_file(server.file(), tmp_path, None)
    assert not pauses


def test_a_second_address_resumes_only_the_same_bytes(server, tmp_path):
    file = server.file(addresses=3)
    first, second, third = file.addresses
    other_copy = replace(second, sha256="0" * 64)
    server.faults = ["drop", 404, 404]
    assert fetch_file(replace(file, addresses=(first, other_copy, third)), tmp_path, None).read_bytes() == CONTENT
    assert server.offsets == [0, HALF, 0, HALF]


def test_a_tls_failure_names_the_certificate_variable(server, tmp_path, monkeypatch):
    file = server.file(scheme="https")
    with pytest.raises(LexiscopeError, match=r"(?s)TLS.*set REQUESTS_CA_BUNDLE"):
        fetch_file(file, tmp_path, None)
    assert "REQUESTS_CA_BUNDLE" in status.request_addresses(source_of(file))[0].outcome
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "missing.pem"))
    with pytest.raises(LexiscopeError, match=r"(?s)missing\.pem.*correct or unset REQUESTS_CA_BUNDLE"):
        fetch_file(file, tmp_path, None)


@pytest.mark.parametrize("error_number", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_without_locks_is_named(server, tmp_path, monkeypatch, error_number):
    def no_locks(*_):
        raise OSError(error_number, "not supported")

    monkeypatch.setattr(fcntl, "flock", no_locks)
    with pytest.raises(LexiscopeError, match=r"no file locks.*Set `downloads`"):
        fetch_file(server.file(), tmp_path, None)


@pytest.mark.parametrize("faults", [[], ["no length"]])
def test_a_source_may_itself_be_html(server, tmp_path, faults):
    server.content = PAGE
    server.faults = list(faults)
    assert fetch_file(server.file(hashlib.sha256(PAGE).hexdigest()), tmp_path, None).read_bytes() == PAGE


def test_the_store_is_reused_unless_damaged(server, tmp_path):
    path = fetch_file(server.file(), tmp_path, None)
    assert fetch_file(server.file(), tmp_path, None) == path
    assert server.offsets == [0]
    path.write_bytes(b"damaged")
    assert fetch_file(server.file(), tmp_path, None).read_bytes() == CONTENT


@pytest.mark.parametrize(("left", "offsets"), [(CONTENT, [len(CONTENT)]), (b"junk", [4, 0])], ids=["all", "junk"])
def test_bytes_left_by_an_earlier_run(server, tmp_path, left, offsets):
    server.faults = ["drop", 404]
    with pytest.raises(LexiscopeError):
        fetch_file(server.file(), tmp_path, None)
    next(tmp_path.rglob("*.part")).write_bytes(left)
    assert fetch_file(server.file(), tmp_path, None).read_bytes() == CONTENT
    assert server.offsets[2:] == offsets


def test_a_killed_download_resumes(server, tmp_path):
    server.faults = ["hang"]
    file = server.file()
    script = (
        "import sys, pathlib; from lexiscope.sources.downloads.remote import Address, RemoteFile; "
        "from lexiscope.sources.downloads.download import fetch_file; "
        f"fetch_file({file!r}, pathlib.Path(sys.argv[1]), None)"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path]) as process:
        wait_until(lambda: process.poll() is not None or any(map(transfer.held_bytes, tmp_path.rglob("*.part"))))
        process.kill()
    assert not stored_files(tmp_path)
    assert status.download_state(source_of(file), tmp_path) == "partial"
    assert fetch_file(file, tmp_path, None).read_bytes() == CONTENT
    assert server.offsets[1] > 0
    assert status.download_state(source_of(file), tmp_path) == "downloaded"


def test_a_full_disk_is_named(server, tmp_path, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(transfer, "_with_progress", no_space)
    with pytest.raises(LexiscopeError, match=r"No space left.*Free some space"):
        fetch_file(server.file(), tmp_path, None)
    assert not stored_files(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "requests"),
    [("sub/data.bin", CONTENT, 0), ("remote.bin", CONTENT, 0), ("data.bin", b"other", 1)],
    ids=["local name", "remote name", "wrong file"],
)
def test_the_mirror_comes_first_and_is_verified(server, tmp_path, write, name, content, requests):
    copy = write(f"mirror/{name}", content)
    assert fetch_file(server.file(), tmp_path / "downloads", tmp_path / "mirror").read_bytes() == CONTENT
    assert len(server.offsets) == requests
    assert copy.read_bytes() == content


@pytest.mark.parametrize("saved_name", ["top to final.csv", "top%20to%20final.csv"])
@pytest.mark.parametrize("remote_name", ["top%20to%20final.csv", "top%20to%20final.csv?raw=true"])
def test_the_mirror_has_the_name_that_a_browser_or_curl_gave(server, tmp_path, write, saved_name, remote_name):
    write(f"mirror/{saved_name}", CONTENT)
    fetch_file(server.file(remote_name=remote_name), tmp_path / "downloads", tmp_path / "mirror")
    assert not server.offsets


def test_the_mirror_is_searched_through_links_and_their_loops(server, tmp_path, write):
    elsewhere = write("elsewhere/norms/data.bin", CONTENT).parent
    mirror = tmp_path / "mirror"
    mirror.mkdir()
    (mirror / "linked").symlink_to(elsewhere.parent)
    (mirror / "itself").symlink_to(mirror)
    (mirror / "data.bin").symlink_to(mirror / "data.bin")
    (elsewhere / "back").symlink_to(mirror)
    assert fetch_file(server.file(), tmp_path / "downloads", mirror).read_bytes() == CONTENT
    assert not server.offsets


def test_an_unknown_checksum_is_recorded_only_once_parsed(server, tmp_path):
    file = server.file(sha256=None)
    link = tmp_path / "link"
    server.faults = ["corrupt"]
    fetch_file(file, tmp_path, None)
    assert status.download_state(source_of(file), tmp_path) == "unconfirmed"
    link.symlink_to(fetch_file(file, tmp_path, None))
    assert [path.read_bytes() for path in stored_files(tmp_path)] == [CONTENT]
    checksums.confirm(link)
    checksums.reject(link)
    assert fetch_file(file, tmp_path, None) == link.resolve()
    assert len(server.offsets) == 2
    shutil.rmtree(tmp_path / "store")
    server.faults = ["corrupt"]
    with pytest.raises(LexiscopeError, match=r"delete .*data\.bin\.sha256"):
        fetch_file(file, tmp_path, None)


def test_a_rejected_first_download_is_dropped_and_other_files_are_not(server, tmp_path, write):
    link = tmp_path / "link"
    users_file = write("mine.txt", "mine")
    link.symlink_to(fetch_file(server.file(sha256=None), tmp_path, None))
    for path in (link, users_file):
        checksums.reject(path)
    assert not stored_files(tmp_path) and not link.is_symlink() and users_file.exists()


def test_two_versions_of_a_changing_file_are_never_spliced(server, tmp_path):
    server.faults = ["drop", 404]
    file = server.file(sha256=None)
    with pytest.raises(LexiscopeError):
        fetch_file(file, tmp_path, None)
    server.content = CONTENT[::-1]
    assert fetch_file(file, tmp_path, None).read_bytes() == server.content


def test_checking_addresses(server):
    source = source_of(server.file(addresses=4))
    server.faults = [None, 404, "page"]
    assert [outcome[:10] for _, outcome in status.request_addresses(source)] == ["ok", "HTTP 404 N", "a web page", "ok"]
    server.content = b"short"
    assert status.request_addresses(source)[0][1] == "5 bytes, expected 524,288"
