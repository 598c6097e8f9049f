"""The cache's entries and encodings: shared between runs, mended when damaged, and cleared safely."""

import errno
import fcntl
import io
import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from threading import Barrier

import numpy as np
import pytest
from waiting import PATIENCE_SECONDS, wait_until

from lexiscope.cache.encodings import Encodings
from lexiscope.cache.entries import Cache
from lexiscope.errors import LexiscopeError

TEXTS = [f"text {number}" for number in range(200)]


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def encodings(cache):
    return Encodings(cache, "key", "model")


@pytest.fixture
def builds():
    """The files that `copy_of` has had to copy."""
    return []


@pytest.fixture
def copy_of(cache, builds):
    def cached_copy(path):
        def build(folder):
            builds.append(path)
            time.sleep(0.05)  # long enough for another run to ask meanwhile
            shutil.copy(path, folder / "copy")

        return cache.entry("tables", path.name, [path], build) / "copy"

    return cached_copy


@pytest.fixture
def no_locks(monkeypatch):
    """A mock of a file system without flock."""

    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(fcntl, "flock", refuse)


def encode(texts):
    """Give each text a vector of its bytes."""
    return np.array([list(text.ljust(16).encode()) for text in texts], np.float32)


def never_encode(texts):
    pytest.fail(f"{len(texts)} texts were not in the cache")


def assert_right_vectors(encodings, encode_missing):
    vectors = encodings.look_up_or_encode(TEXTS, encode_missing)
    assert np.array_equal([vectors[text] for text in TEXTS], encode(TEXTS))


def test_an_entry_goes_by_content_and_not_by_name_or_date(copy_of, builds, tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(b"x" * 2_000_000)
    assert copy_of(tmp_path / "a") == copy_of(tmp_path / "b")
    assert len(builds) == 1
    (tmp_path / "a").write_bytes(b"y" * 2_000_000)
    assert copy_of(tmp_path / "a").read_bytes()[:1] == b"y"


def test_two_runs_at_once_build_an_entry_once(copy_of, builds, tmp_path):
    (tmp_path / "a").write_text("whole")
    # Threads exclude each other as processes do, since a lock belongs to the open file.
    with ThreadPoolExecutor(2) as pool:
        contents = list(pool.map(lambda path: copy_of(path).read_text(), [tmp_path / "a"] * 2))
    assert contents == ["whole", "whole"]
    assert len(builds) == 1


def test_a_failed_or_damaged_entry_is_built_again(cache, copy_of, builds, tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise OSError("full")

    (tmp_path / "a").write_text("content")
    with pytest.raises(OSError, match="full"):
        cache.entry("tables", "a", [tmp_path / "a"], fail)
    assert cache.listing() == []
    assert not list(cache.place.rglob("half"))
    copy_of(tmp_path / "a").write_text("damaged")
    assert copy_of(tmp_path / "a").read_text() == "content"
    assert len(builds) == 2


def test_a_file_saved_while_it_is_read_leaves_no_entry(cache, tmp_path):
    (tmp_path / "a").write_text("before")
    with pytest.raises(LexiscopeError, match="changed while"):
        cache.entry("tables", "a", [tmp_path / "a"], lambda folder: (tmp_path / "a").write_text("after"))
    assert cache.listing() == []


def test_clearing_spares_other_kinds_and_a_users_files(cache, copy_of, encodings):
    users_file = cache.place / "tables" / "mine.csv"
    users_file.parent.mkdir(parents=True)
    users_file.write_text("precious")
    copy_of(users_file)
    encodings.look_up_or_encode(["a"], encode)
    cache.clear(["tables"])
    assert [entry.label for entry in cache.listing()] == ["model"]
    cache.clear()
    assert cache.listing() == []
    assert users_file.exists()


def test_clearing_waits_for_a_run_and_says_so(cache, copy_of, encodings, tmp_path):
    (tmp_path / "a").write_text("content")
    with redirect_stderr(io.StringIO()) as printed, ThreadPoolExecutor(1) as pool:
        with cache.in_use():
            copy = copy_of(tmp_path / "a")
            clearing = pool.submit(Cache(cache.place).clear)
            wait_until(lambda: clearing.done() or "Waiting" in printed.getvalue())
            assert_right_vectors(encodings, encode)  # the run can still take more from the cache
            assert copy.read_text() == "content"
            assert not clearing.done()
        clearing.result()
    assert cache.listing() == []


def test_a_file_system_without_locks_is_named_with_the_key_to_set(cache, no_locks):
    with cache.in_use(), pytest.raises(LexiscopeError, match=r"has no file locks .* Set `cache` in the config"):
        cache.entry("tables", "a", [1], lambda folder: None)


def test_a_cache_without_locks_does_not_stop_an_encoder(encodings, no_locks, capsys):
    assert_right_vectors(encodings, encode)
    assert "not kept" in capsys.readouterr().err


def test_an_unwritable_cache_does_not_stop_an_encoder(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert_right_vectors(Encodings(Cache(tmp_path / "file"), "key", "model"), encode)
    assert "not kept" in capsys.readouterr().err


def test_a_text_is_encoded_once_whoever_asks(cache):
    asked = []

    def encode_lengths(texts):
        asked.extend(texts)
        time.sleep(0.02)
        return np.array([[len(text), 1] for text in texts], np.float32)

    def lengths_from(shortest):
        texts = ["x" * length for length in range(shortest, shortest + 30)]
        vectors = Encodings(cache, "key", "model").look_up_or_encode(texts, encode_lengths)
        return [vectors[text][0] for text in texts]

    with ThreadPoolExecutor(3) as pool:
        lengths = list(pool.map(lengths_from, [1, 10, 20]))
    assert sorted(map(len, asked)) == list(range(1, 50))
    assert lengths[1] == list(range(10, 40))
    Encodings(cache, "another key", "model").look_up_or_encode(["x"], encode_lengths)
    assert len(asked) == 50


def test_later_jobs_texts_are_encoded_only_by_a_job_that_has_to_encode(cache):
    asked = []

    def encode_lengths(texts):
        asked.extend(texts)
        return np.array([[len(text)] for text in texts], np.float32)

    encodings = Encodings(cache, "key", "model")
    assert list(encodings.look_up_or_encode(["mine"], encode_lengths, ahead=["mine", "yours"])) == ["mine"]
    assert encodings.look_up_or_encode(["yours"], encode_lengths, ahead=["theirs"])["yours"] == [5]
    assert sorted(asked) == ["mine", "yours"]


def test_two_jobs_with_the_same_texts_share_the_work(cache):
    both_at_work = Barrier(2, timeout=PATIENCE_SECONDS)

    def encode_lengths(texts):
        both_at_work.wait()
        return np.array([[len(text)] for text in texts], np.float32)

    def job(_):
        vectors = Encodings(cache, "key", "model").look_up_or_encode(["a", "a longer text"], encode_lengths)
        return {text: vector.tolist() for text, vector in vectors.items()}

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(job, range(2))) == [{"a": [1], "a longer text": [13]}] * 2


def test_damaged_encodings_are_made_again_and_kept(cache, encodings, capsys):
    assert_right_vectors(encodings, encode)
    database = next(cache.place.rglob("*.sqlite"))
    intact = database.read_bytes()
    generator = random.Random(0)
    versions = [intact[:size] for size in (0, 50, 4096, len(intact) // 2, len(intact) - 1)]
    header_positions = range(16, 108, 2)
    for position in [*header_positions, *generator.sample(range(len(intact)), 60)]:
        flipped = bytearray(intact)
        flipped[position] ^= 1 << generator.randrange(8)
        versions.append(flipped)

    for damaged in versions:
        database.write_bytes(damaged)
        assert_right_vectors(encodings, encode)
        assert_right_vectors(encodings, encode)  # those that were read before the damage was met went with the file
        assert_right_vectors(encodings, never_encode)
    assert capsys.readouterr().err == ""
