"""One encoder's vectors for every text that any run, evaluation or query has asked for."""

import math
import sqlite3
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from more_itertools import chunked

from lexiscope.cache.entries import DESCRIPTION_FILE, UNUSABLE_CACHE_ERRORS, Cache, EntryDescription
from lexiscope.core.files import write_json
from lexiscope.core.progress import report_progress

TEXTS_PER_COMMIT = 4096
BANDS_PER_DOUBLING = 4  # of the texts' length
OVERHEAD_CHARACTERS = 10  # encoding any text costs as much as this many more characters
WAIT_SECONDS = 600
STORED_TYPE = "<f4"
# SQLite's codes for a failure that says nothing against the database's content. SQLITE_READONLY is not one of them,
# since a damaged header causes it too.
MACHINE_FAILURES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
)
PRIMARY_CODE_MASK = 0xFF

Encode = Callable[[list[str]], np.ndarray]  # from texts to a matrix (texts, dimensions)


class Encodings:
    """An entry of the cache that grows: a vector for each text.

    Args:
        cache: The cache to keep it in.
        key: A hash of all that decides the vectors.
        label: Its name for people.
    """

    def __init__(self, cache: Cache, key: str, label: str) -> None:
        self._cache = cache
        self._label = label
        self._folder = cache.folder("encodings", key)
        self._database = _Database(self._folder / "vectors.sqlite")

    def look_up(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Return the vectors of those texts that the cache has."""
        with suppress(OSError, sqlite3.Error), self._cache.in_use():
            return self._database.read(texts)
        return {}

    def look_up_or_encode(
        self, texts: Sequence[str], encode: Encode, ahead: Collection[str] = ()
    ) -> dict[str, np.ndarray]:
        """Return every text's vector. Those that the cache lacks are encoded, and kept if it can be written.

        If any has to be encoded, so are the texts in `ahead`, whose vectors are only kept.
        """
        vectors = self.look_up(texts)
        wanted = set(texts)
        if wanted <= vectors.keys():
            return vectors
        try:
            with self._cache.in_use():
                for batch in self._encode_in_bands(wanted.union(ahead) - vectors.keys(), encode):
                    # A row that was not copied would keep its whole batch in memory.
                    vectors |= {text: batch[text].copy() for text in wanted.intersection(batch)}
        except (*UNUSABLE_CACHE_ERRORS, sqlite3.Error) as error:
            # A results folder must answer without the cache.
            print(
                f"The cache in {self._folder} cannot be used ({error}), so these encodings are not kept.",
                file=sys.stderr,
            )
            if missing := [text for text in texts if text not in vectors]:
                vectors.update(zip(missing, encode(missing), strict=True))
        return vectors

    def _encode_in_bands(self, texts: Collection[str], encode: Encode) -> Iterator[dict[str, np.ndarray]]:
        """Yield the vectors of some texts in batches, store the new ones, and report progress."""
        total_cost = _cost(texts)
        finished_cost = 0
        # With a lock for each band of lengths, jobs encode side by side, and never the same text.
        bands = self._bands_of_length(texts)
        with closing(self._cache.locked_in_turn(bands)) as locked_bands:
            for band in locked_bands:
                for batch in chunked(bands[band], TEXTS_PER_COMMIT):
                    vectors = self._database.read(batch)  # another job may have encoded some meanwhile
                    if missing := [text for text in batch if text not in vectors]:
                        encoded = dict(zip(missing, encode(missing), strict=True))
                        write_json(EntryDescription(self._label, checksums={}), self._folder / DESCRIPTION_FILE)
                        self._database.write(encoded)
                        vectors |= encoded
                    yield vectors
                    finished_cost += _cost(batch)
                    report_progress(finished_cost / total_cost)

    def _bands_of_length(self, texts: Iterable[str]) -> dict[Path, list[str]]:
        """Group texts of like length by the path that locks the group.

        The longest come first, so that the last bands are quick ones, and jobs that share the work end together.
        """
        bands = defaultdict(list)
        for text in sorted(texts, key=lambda text: (-len(text), text)):
            bands[int(BANDS_PER_DOUBLING * math.log2(len(text) + 1))].append(text)
        return {self._folder / f"band-{band}": band_texts for band, band_texts in bands.items()}


class _Database:
    """An SQLite file of texts and their vectors, in which whatever is damaged counts as absent.

    SQLite checks only its own structure, so each row has a checksum of its text and its vector.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Return the vectors of those texts that have an intact row."""
        vectors: dict[str, np.ndarray] = {}
        if not self._path.exists():
            return vectors
        with self._deleted_if_damaged(), self._transaction() as connection:
            for text in texts:
                key = _as_bytes(text)
                query = "SELECT CAST(vector AS BLOB), checksum FROM encodings WHERE text = ?"
                for vector, checksum in connection.execute(query, [key]):
                    if vector and zlib.crc32(key + vector) == checksum:
                        vectors[text] = np.frombuffer(vector, STORED_TYPE)
        return vectors

    def write(self, vectors: Mapping[str, np.ndarray]) -> None:
        """Store vectors, in place of any damaged rows for their texts."""
        blobs = {_as_bytes(text): vector.astype(STORED_TYPE).tobytes() for text, vector in vectors.items()}
        rows = [(key, vector, zlib.crc32(key + vector)) for key, vector in blobs.items()]
        with self._deleted_if_damaged():
            self._insert(rows)
            return
        self._insert(rows)  # into a new file

    def _insert(self, rows: Sequence[tuple[bytes, bytes, int]]) -> None:
        with self._transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO encodings VALUES (?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=WAIT_SECONDS)) as connection, connection:
            connection.execute(
                "CREATE TABLE IF NOT EXISTS encodings (text BLOB PRIMARY KEY, vector BLOB, checksum INT)"
            )
            yield connection

    @contextmanager
    def _deleted_if_damaged(self) -> Iterator[None]:
        """End the block quietly, and delete the file, if SQLite cannot make sense of it."""
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # the second, if its message quotes the damage
            if getattr(error, "sqlite_errorcode", 0) & PRIMARY_CODE_MASK in MACHINE_FAILURES:
                raise
            self._path.unlink(missing_ok=True)


def _cost(texts: Iterable[str]) -> int:
    """Estimate the work of encoding some texts, in characters."""
    return sum(len(text) + OVERHEAD_CHARACTERS for text in texts)


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
