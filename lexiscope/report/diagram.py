"""The workflow's rules as boxes and arrows."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

BOX_WIDTH, BOX_HEIGHT = 144, 40
COLUMN, ROW = 168, 72
MARGIN = 2


class Place(NamedTuple):
    row: int
    column: float
    needs: tuple[str, ...] = ()


MODEL_INPUTS = ("index_source", "map_synset_words", "encode_dataset", "read_dataset")
# An arrow runs down its rule's column and turns in the last gap, so no box may stand in that column before then.
RULES = {
    "download_file": Place(0, 2),
    "read_knowledge": Place(1, 0, ("download_file",)),
    "read_vectors": Place(1, 1, ("download_file",)),
    "read_wordnet": Place(1, 2, ("download_file",)),
    "read_dataset": Place(1, 4.2, ("download_file",)),
    "train_tagger": Place(2, 1.5, ("read_vectors", "read_wordnet")),
    "list_common_words": Place(2, 2.6, ("read_wordnet",)),
    "download_model": Place(2, 3.6),
    "encode_common_words": Place(3, 3.1, ("list_common_words", "download_model")),
    "index_source": Place(4, 0.5, ("read_knowledge", "read_wordnet", "train_tagger")),
    "map_synset_words": Place(4, 2, ("read_vectors", "read_wordnet", "encode_common_words")),
    "encode_dataset": Place(4, 3.6, ("encode_common_words", "read_dataset")),
    "fit_final_model": Place(5, 3.1, MODEL_INPUTS),
    "predict_test_items": Place(6, 2, (*MODEL_INPUTS, "fit_final_model")),
    "score_roles": Place(7, 1, ("train_tagger",)),
    "score_task": Place(7, 2, ("predict_test_items",)),
    "gather_metrics": Place(8, 2, ("score_task", "score_roles")),
    "write_report": Place(9, 2.6, ("gather_metrics", "fit_final_model", "list_common_words")),
    "write_manifest": Place(10, 2.6, ("write_report",)),
}


class Box(NamedTuple):
    rule: str
    jobs: int
    x: int  # of the middle
    y: int  # of the top


@dataclass(frozen=True)
class Diagram:
    kind: ClassVar[str] = "diagram"
    box_size: ClassVar[tuple[int, int]] = BOX_WIDTH, BOX_HEIGHT
    boxes: list[Box]
    arrows: list[str]  # SVG paths

    @property
    def size(self) -> tuple[int, int]:
        right, bottom = max(box.x for box in self.boxes), max(box.y for box in self.boxes)
        return right + BOX_WIDTH // 2 + MARGIN, bottom + BOX_HEIGHT + MARGIN


def diagram(jobs: dict[str, list[str]], run: dict[str, Any]) -> Diagram:
    rows = sorted({RULES[rule].row for rule in jobs})
    boxes = {
        rule: Box(
            rule,
            len(names),
            round(RULES[rule].column * COLUMN) + BOX_WIDTH // 2 + MARGIN,
            rows.index(RULES[rule].row) * ROW + MARGIN,
        )
        for rule, names in jobs.items()
    }
    links = {(need, rule) for rule in jobs for need in RULES[rule].needs if need in jobs}
    if run["config"]["roles"]["labeller"] == "rules":
        links.discard(("train_tagger", "index_source"))
    if not any(model["advisers"] for model in run["models"]):
        links.discard(("fit_final_model", "predict_test_items"))
    return Diagram(list(boxes.values()), [_arrow(boxes[need], boxes[rule]) for need, rule in sorted(links)])


def _arrow(start: Box, end: Box) -> str:
    turn, middle = end.y - (ROW - BOX_HEIGHT), end.y - (ROW - BOX_HEIGHT) // 2
    entry = end.x + max(-BOX_WIDTH // 3, min((start.x - end.x) // 6, BOX_WIDTH // 3))
    return f"M{start.x} {start.y + BOX_HEIGHT}V{turn}C{start.x} {middle} {entry} {turn + 6} {entry} {end.y - 6}v5"
