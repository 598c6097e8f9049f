"""A corpus is read alike however it was saved, and what is no corpus is refused."""

import bz2
import gzip
import lzma
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope import LexiscopeError
from lexiscope.corpora.blocks import Blocks
from lexiscope.corpora.conllu import Line, is_conllu, read_parses
from lexiscope.corpora.files import LONGEST_LINE, Corpus, cut_into_blocks
from lexiscope.corpora.parses import NO_HEAD, Token, parse_as_line, parse_from_line

FORMS = st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=8)


@st.composite
def parses(draw):
    forms = draw(st.lists(FORMS, min_size=1, max_size=8))
    heads = st.integers(NO_HEAD, len(forms) - 1)
    return [Token(form, draw(heads), draw(st.sampled_from(["nsubj", "nmod:poss"]))) for form in forms]


def as_conllu(parse):
    return [f"{i}\t{form}\t_\t_\t_\t_\t{head + 1}\t{link}\t_\t_" for i, (form, head, link) in enumerate(parse, 1)]


def numbered(texts):
    return [Line(number, text) for number, text in enumerate(texts, 1)]


@pytest.fixture
def read(tmp_path):
    def lines_of(path, **options):
        cut_into_blocks(Corpus(path, **options), tmp_path / "blocks.parquet")
        blocks = Blocks([tmp_path / "blocks.parquet"])
        return [line for block in range(len(blocks)) for line in blocks.lines(block)]

    return lines_of


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.txt.gz", lambda text: gzip.compress(text.encode())),
        ("a.txt.bz2", lambda text: bz2.compress(text.encode())),
        ("A.TXT.XZ", lambda text: lzma.compress(text.encode())),
        ("windows.txt", lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("tabs", lambda text: text.replace(" ", "\t ").encode()),
    ],
)
def test_a_corpus_is_the_same_however_it_was_saved(read, plain_corpus, tmp_path, name, save):
    (tmp_path / name).write_bytes(save(plain_corpus.read_text()))
    assert read(tmp_path / name) == plain_corpus.read_text().splitlines()


def test_a_folder_is_its_visible_files_in_order(read, plain_corpus, tmp_path):
    lines = plain_corpus.read_text().splitlines()
    folder = tmp_path / "corpus"
    (folder / "b").mkdir(parents=True)
    (folder / ".DS_Store").write_bytes(b"\0\1")
    (folder / "a.txt").write_text("\n".join(lines[:100]))
    with zipfile.ZipFile(folder / "b" / "rest.zip", "w") as archive:
        archive.writestr("rest.txt", "\n".join(lines[100:]))
    assert read(folder) == lines


def test_a_corpus_on_one_line_loses_no_word(read, plain_corpus, tmp_path):
    words = plain_corpus.read_text().split()
    (tmp_path / "text8").write_text(" ".join(words))
    lines = read(tmp_path / "text8")
    assert " ".join(lines).split() == words
    assert max(map(len, lines)) < 2 * LONGEST_LINE


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_about_and_then_read(read, plain_corpus, tmp_path, encoding):
    path = tmp_path / "old.txt"
    path.write_text("Un café.\n" + plain_corpus.read_text(), encoding=encoding)
    with pytest.raises(LexiscopeError, match=rf"old.txt, line 1: .*`encoding: {encoding}`"):
        read(path)
    assert read(path, encoding=encoding)[0] == "Un café."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", b"", "has no words"),
        ("blank.txt", b" \n\n", "has no words"),
        ("tiny.txt", b"The cat sat on the mat.\n", "has only 6 words. Give one of at least 10,000"),
        ("noise.bin", random.Random(0).randbytes(100_000), "line 1: this is not text"),
        ("cut.txt.gz", gzip.compress(random.Random(0).randbytes(20_000).hex(" ").encode())[:-2000], "cut.txt.gz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_corpus_is_refused(read, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LexiscopeError, match=message):
        read(tmp_path / name)


def test_of_a_treebanks_folder_only_the_parses_are_read(read, parsed_corpus, tmp_path, capsys):
    folder = tmp_path / "treebank"
    folder.mkdir()
    (folder / "LICENSE.txt").write_text("You may share this.")
    (folder / "train.conllu").write_bytes(parsed_corpus.read_bytes())
    assert read(folder) == read(parsed_corpus)
    assert "CoNLL-U files alone, 1 of 2" in capsys.readouterr().out


@given(st.lists(parses(), min_size=1, max_size=4))
def test_any_parses_survive_conllu_and_storage(written):
    lines = numbered(text for parse in written for text in ["# sent_id = 1", *as_conllu(parse), ""])
    assert is_conllu(lines)
    assert [parse_from_line(parse_as_line(parse)) for parse in read_parses(lines, "a.conllu")] == written


def test_contractions_and_implied_words_are_not_words():
    parse = [Token("de", 1, "case"), Token("el", NO_HEAD, "root")]
    texts = ["1-2\tdel" + "\t_" * 8, *as_conllu(parse), "2.1\tes" + "\t_" * 8]
    assert list(read_parses(numbered(texts), "a.conllu")) == [parse]


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ("2\tbark\t_\t_", "10 fields"),
        ("1\tbark\t_\t_\t_\t_\t0\troot\t_\t_", "blank line after each sentence"),
        ("2\tbark\t_\t_\t_\t_\t7\troot\t_\t_", "the head, in the seventh field, is 7"),
    ],
)
def test_a_faulty_line_of_conllu_is_named(second_line, message):
    lines = numbered(["1\tDogs\t_\t_\t_\t_\t2\tnsubj\t_\t_", second_line])
    with pytest.raises(LexiscopeError, match=f"a.conllu, line 2: .*{message}"):
        list(read_parses(lines, "a.conllu"))
