"""Decide which folder a study's results go to, and whether the study may write there.

A *study* is what a user's config files describe. Before its first job it writes a *claim* in the folder, by which a
later run recognises it.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from lexiscope.core.files import write_json
from lexiscope.core.progress import tell_user
from lexiscope.errors import LexiscopeError, NewerFormatError
from lexiscope.pipeline.added_embeddings import with_embeddings_added_before
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.dataset_keys import DatasetKey, datasets_in
from lexiscope.pipeline.overlays import CONFIGS, merge_with_defaults
from lexiscope.pipeline.paths import local_path
from lexiscope.pipeline.schema import ConfigKeys, validate
from lexiscope.runs.authorship import Authorship
from lexiscope.runs.claim import Claim, is_results_folder, read_claim
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.migrations import read_manifest
from lexiscope.tasks.config import EmbeddingEntry

# This shipped overlay adds to whichever study it is given with, so it is no part of the study's identity.
ADD_ON = CONFIGS / "variants.yaml"


class Ownership:
    """A study's right to its results folder. Making one checks that right, and changes nothing on disk.

    A study is known by its config files. Its folder is the config's `results`, or is named after its last file.

    Attributes:
        folder: The results folder.
        config: The checked config, with the embeddings that earlier commands added to the folder.
    """

    def __init__(self, config_files: Sequence[Path], settings: Mapping[str, object]) -> None:
        """Read the config files, with the `settings` of the command line laid over them."""
        keys = validate(merge_with_defaults([*config_files, settings]))
        study_files = [file for file in config_files if not _is_add_on(file)]
        self._config_files = [_portable_name(file) for file in study_files]
        default_name = study_files[-1].stem if study_files else "full"
        self.folder = ResultsFolder(local_path(keys.results or f"results/{default_name}"))
        _refuse_foreign_folder(self.folder, keys)

        self._last_claim = read_claim(self.folder)
        self._last_manifest = _readable_manifest(self.folder)
        self._finished_embeddings = list(self._last_manifest.embeddings) if self._last_manifest else []
        stored_entries = self._last_claim.added_embeddings if self._last_claim else []
        self._added_before = [EmbeddingEntry.model_validate(entry) for entry in stored_entries]
        keys = with_embeddings_added_before(keys, self.folder, self._added_before, self._finished_embeddings)
        self.config = Config(keys)
        self._datasets = datasets_in(keys.model_dump())
        if keys.results is None:  # naming a folder is asking for it, whatever it holds
            self._refuse_another_study()

    def claim(self, outputs: Iterable[Path]) -> None:
        """Record that this study is about to write `outputs`, unless a user's file is in the way of any."""
        authorship = Authorship(self.folder)
        authorship.refuse_to_overwrite(outputs)
        authorship.preserve()
        datasets = [dataset for by_name in self.config.datasets.values() for dataset in by_name.values()]
        claim = Claim(
            config_files=self._config_files,
            folder_name=self.folder.root.name,
            datasets=list(map(str, self._datasets)),
            model_labelled=all(dataset.record.model_labelled for dataset in datasets),
            started=datetime.now(UTC).isoformat(),
            had_finished=bool(self._last_manifest or (self._last_claim and self._last_claim.had_finished)),
            added_embeddings=[entry.model_dump(exclude_defaults=True) for entry in self.config.keys.added_embeddings],
        )
        write_json(claim, self.folder.claim)
        self._say_what_is_left_out()

    def _refuse_another_study(self) -> None:
        if self._last_claim:
            is_same_study = self._has_made(self._last_claim)
            made_by = " and ".join(self._last_claim.config_files) or "the default config"
        elif self._last_manifest:
            is_same_study = self._continues(datasets_in(self._last_manifest.config))
            made_by = "another config"
        else:
            return
        if not is_same_study:
            root = self.folder.root
            raise LexiscopeError(
                f"{root} holds another study, made by {made_by}. To keep both, give this one a folder of its own with "
                f"`results: {root}-2` in its config. To replace that study, add `--config results={root}` to the "
                "command."
            )

    def _has_made(self, claim: Claim) -> bool:
        """Recognise the study by its config files or, if it was renamed together with its folder, by its data."""
        if claim.config_files == self._config_files:
            return True
        was_renamed = claim.folder_name != self.folder.root.name
        return was_renamed and claim.datasets == list(map(str, self._datasets))

    def _continues(self, old_datasets: Sequence[DatasetKey]) -> bool:
        """Recognise a study that left no claim by its data sets.

        Releases differ in the data sets that they run unasked, so the study may have gained some, and may have lost
        whole tasks that had only the catalogue's. It must keep all the others.
        """
        tasks = {dataset.task for dataset in self._datasets}
        essential = {dataset for dataset in old_datasets if dataset.path or dataset.task in tasks}
        return bool(essential) and essential.issubset(self._datasets)

    def _say_what_is_left_out(self) -> None:
        root = self.folder.root
        if self.config.left_out:
            tell_user(
                f"Left out, as they are not in the run's language: {', '.join(dict.fromkeys(self.config.left_out))}."
            )
        embeddings_before = {*self._finished_embeddings, *(entry.name for entry in self._added_before)}
        for name in sorted(embeddings_before - self.config.embeddings.keys()):
            tell_user(
                f"The embedding {name} is dropped from {root}. To keep it, list it in `extra_embeddings`, "
                "or give it with --add-embedding."
            )
        last_manifest = self._last_manifest
        datasets_before = [*last_manifest.datasets, *last_manifest.looked_up] if last_manifest else []
        for dataset in datasets_before:
            if dataset.name not in self.config.datasets.get(dataset.role, ()):
                tell_user(
                    f"The data set {dataset.name} is dropped from {root}. "
                    f"To keep it, list it in `{dataset.role}.datasets`."
                )


def _refuse_foreign_folder(folder: ResultsFolder, keys: ConfigKeys) -> None:
    """Refuse a folder that lexiscope did not make, unless it holds nothing but the cache and the downloads."""
    root = folder.root
    if not root.exists() or is_results_folder(folder):
        return
    if not root.is_dir():
        raise LexiscopeError(f"`results` names the file {root}. Set it to a new or empty folder.")
    shared_folders = [local_path(text) for text in (keys.cache, keys.downloads) if text]
    for path in sorted(root.iterdir()):
        is_hidden = path.name.startswith(".")
        if not is_hidden and not any(shared.is_relative_to(path) for shared in shared_folders):
            raise LexiscopeError(
                f"{root} holds files that lexiscope did not make, such as {path.name}, and a run could overwrite "
                f"them. Set `results` to a new or empty folder, such as {root / 'results'}."
            )


def _readable_manifest(folder: ResultsFolder) -> Manifest | None:
    """Read the manifest if there is a whole one. That of a newer release stops the run, which would destroy it."""
    try:
        return read_manifest(folder)
    except NewerFormatError:
        raise
    except LexiscopeError:
        return None


def _is_add_on(config_file: Path) -> bool:
    """Recognise `ADD_ON` by its content, since the file may be a copy in another checkout."""
    return config_file.name == ADD_ON.name and config_file.read_bytes() == ADD_ON.read_bytes()


def _portable_name(config_file: Path) -> str:
    """Name a config file, such that a shipped one keeps its name wherever the package is installed."""
    if config_file.resolve().parent == CONFIGS:
        return f"configs/{config_file.name}"
    return str(local_path(config_file))
