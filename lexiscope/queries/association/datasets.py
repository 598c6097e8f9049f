"""Choose among a run's data sets of association, whose cues are either words or synsets."""

from lexiscope.core.items import SYNSET_NAME
from lexiscope.core.store import open_table
from lexiscope.language.words import normalize
from lexiscope.queries.run import Run


def is_synset_name(text: str) -> bool:
    return bool(SYNSET_NAME.fullmatch(normalize(text)))


def first_dataset(run: Run, *, of_synsets: bool) -> str | None:
    """Name the first data set of association whose cues are synsets, or the first whose cues are words."""
    for name in run.dataset_names("association"):
        first_row = next(open_table(run.folder.table("association", name)).iter_batches(1, columns=["cue"]))
        if is_synset_name(first_row["cue"][0].as_py()) == of_synsets:
            return name
    return None
