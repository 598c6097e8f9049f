"""One encoder's vectors for every text that any run, evaluation or query has asked for."""

import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby

import numpy as np

from lexiscope.cache.entries import DESCRIPTION, Cache, Description
from lexiscope.core.files import write_json
from lexiscope.core.progress import advance

TEXTS_PER_COMMIT = 4096
OVERHEAD = 10  # what encoding any text costs, in characters
WAIT_SECONDS = 600


class Encodings:
    def __init__(self, cache: Cache, key: str, label: str) -> None:
        self._cache, self._label = cache, label
        self._folder = cache.folder("encodings", key)
        self._database = self._folder / "vectors.sqlite"

    def of(self, texts: Sequence[str], encode: Callable[[list[str]], np.ndarray]) -> np.ndarray:
        found: dict[str, np.ndarray] = {}
        try:
            self._fill(found, texts, encode)
        except (OSError, sqlite3.Error) as error:
            # A results folder must answer without the cache.
            print(
                f"The cache in {self._folder} cannot be used ({error}), so these encodings are not kept.",
                file=sys.stderr,
            )
            if missing := [text for text in texts if text not in found]:
                found.update(zip(missing, encode(missing), strict=True))
        return np.array([found[text] for text in texts])

    def _fill(
        self, found: dict[str, np.ndarray], texts: Sequence[str], encode: Callable[[list[str]], np.ndarray]
    ) -> None:
        found |= self._read(texts)
        missing = sorted({text for text in texts if text not in found}, key=lambda text: (len(text), text))
        # With a lock for each band of lengths, two jobs encode side by side, and never the same text.
        by_length = groupby(missing, lambda text: len(text).bit_length())
        bands = {self._folder / f"band-{number}": list(own) for number, own in by_length}
        done, total = 0, _cost(missing)
        with closing(self._cache.locked_in_turn(bands)) as turns:
            for band in turns:
                found |= self._read(bands[band])
                new = [text for text in bands[band] if text not in found]
                done += _cost(bands[band]) - _cost(new)
                for start in range(0, len(new), TEXTS_PER_COMMIT):
                    part = new[start : start + TEXTS_PER_COMMIT]
                    encoded = dict(zip(part, encode(part), strict=True))
                    found |= encoded
                    self._write(encoded)
                    done += _cost(part)
                    advance(done / total)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._database, timeout=WAIT_SECONDS)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS encodings (text BLOB PRIMARY KEY, vector BLOB)")
            yield connection

    def _read(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        if not self._database.exists():
            return {}
        found = {}
        with self._connection() as connection:
            for text in texts:
                if row := connection.execute("SELECT vector FROM encodings WHERE text = ?", [_key(text)]).fetchone():
                    found[text] = np.frombuffer(row[0], "<f4")
        return found

    def _write(self, encoded: dict[str, np.ndarray]) -> None:
        write_json(Description(self._label, {}), self._folder / DESCRIPTION)
        with self._connection() as connection:
            rows = ((_key(text), vector.astype("<f4").tobytes()) for text, vector in encoded.items())
            connection.executemany("INSERT OR IGNORE INTO encodings VALUES (?, ?)", rows)


def _cost(texts: Sequence[str]) -> int:
    return sum(len(text) + OVERHEAD for text in texts)


def _key(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
