from pathlib import Path

from lexiscope.sources.download import fetch, link_to
from lexiscope.sources.remote import RemoteFile


def main(remote: RemoteFile, checksums: list[str], downloads: Path, mirror: Path | None, link: Path) -> None:
    link_to(fetch(remote, downloads, mirror), link)
