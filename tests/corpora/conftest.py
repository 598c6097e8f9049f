import csv
import random

import pytest
from project import ROOT


@pytest.fixture(scope="session")
def facts():
    """Each of the starter's concepts with each of its properties, as two words."""
    with (ROOT / "resources" / "starter" / "norms.csv").open(encoding="utf-8") as file:
        return [(row["concept"], row["property"]) for row in csv.DictReader(file) if row["concept"].isalpha()]


@pytest.fixture(scope="session")
def sentences(facts):
    """Enough two-word sentences to learn from. Concepts that share properties share contexts."""
    return random.Random(0).choices(facts, k=15_000)


@pytest.fixture(scope="session")
def plain_corpus(sentences, tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "facts.txt"
    path.write_text("".join(f"{concept.title()} {name}.\n" for concept, name in sentences), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def parsed_corpus(sentences, tmp_path_factory):
    path = tmp_path_factory.mktemp("parsed") / "facts.conllu"
    template = "1\t{}\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\t{}\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
    path.write_text("".join(template.format(*sentence) for sentence in sentences), encoding="utf-8")
    return path
