"""Ratings as spreadsheets hold them."""

import csv

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.errors import LexiscopeError
from lexiscope.sources.catalogue import load_catalogue
from lexiscope.sources.readers import binder, buchanan, ratings, table
from lexiscope.sources.schemas import ReadOptions

CLEAN = {
    ("dog", "valence"): 7.5,
    ("dog", "arousal"): 5,
    ("null", "valence"): 4,
    ("war", "valence"): 2,
    ("war", "arousal"): 8,
}
LAYOUTS = {
    "wide": "word,valence,arousal\ndog,7.5,5\nnull,4,na\nwar,2,8\n",
    "a title, semicolons and decimal commas": "Study 1\n\nItem;Valence;Arousal\ndog;7,5;5\nnull;4;\n\nwar;2;8\n",
    "SD, N and facts about the word": (
        "Word,Length,valence.M,valence.SD,valence.N,arousal mean,arousal sd,Freq\n"
        "dog,3,7.5,1,20,5,1,90\nnull,4,4,1,20,NA,NA,3\nwar,3,2,1,20,8,1,70\n"
    ),
    "two header rows": (
        "Words,Valence,,,Arousal,,\n,M,SD,N,M,SD,N\ndog,7.5,1,20,5,1,20\nnull,4,1,20,,,\nwar,2,1,20,8,1,20\n"
    ),
    "the word in the second row": ",Valence,,Arousal,\nWord,M,SD,M,SD\ndog,7.5,1,5,1\nnull,4,1,,\nwar,2,1,8,1\n",
    "long": (
        "rater,word,scale,rating\n1,dog,valence,7\n2,Dog,valence,8\n1,dog,arousal,5\n1,null,valence,4\n"
        "1,war,valence,2\n1,war,arousal,8\n"
    ),
    "long, with M and SD": (
        "word,dimension,M,SD,N\ndog,valence,7.5,1,9\ndog,arousal,5,1,9\nnull,valence,4,1,9\nwar,valence,2,1,9\n"
        "war,arousal,8,1,9\n"
    ),
    "totals below": "word,valence,arousal\ndog,7.5,5\nnull,4,\nwar,2,8\n\nMean,4.5,6.5\nSD,2.78,2.12\nTotal,13.5,13\n",
    "other statistics, and notes with no header": (
        "word,Valence,Valence S.D.,ValenceMedian,Arousal,AROSD,Log10WF,OLD20,NSyll,\n"
        "dog,7.5,1,7,5,1,3,1,1,\nnull,4,1,4,,,2,1,1,odd\nwar,2,1,2,8,1,3,1,1,\n"
    ),
    "one row for each participant and word": (
        "participant,age,word,valence,arousal\n1,20,dog,7,5\n2,31,dog,8,n/a\n1,20,null,4,\n1,20,war,1,9\n2,31,war,3,7\n"
    ),
}


def read(path, reader=ratings, **options):
    reader.convert(path, path.with_name("table.parquet"), ReadOptions("ratings", **options))
    return pd.read_parquet(path.with_name("table.parquet"))


def read_text(folder, text, **options):
    (folder / "r.csv").write_text(text)
    return read(folder / "r.csv", **options)


def cells(frame):
    return frame.set_index(["word", "scale"])["rating"].to_dict()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_ratings(tmp_path, layout):
    assert cells(read_text(tmp_path, LAYOUTS[layout])) == CLEAN


def test_a_workbook_with_merged_headers(tmp_path):
    book = openpyxl.Workbook()
    for row in csv.reader(LAYOUTS["two header rows"].splitlines()):
        book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    for merged in ("A1:A2", "B1:D1", "E1:G1"):
        book.active.merge_cells(merged)
    book.save(tmp_path / "r.xlsx")
    frame = read(tmp_path / "r.xlsx")
    assert cells(frame) == CLEAN and frame["noise"].eq(1 / 20).all()
    assert set(read(tmp_path / "r.xlsx", scales={"pleasant": "Valence"})["scale"]) == {"pleasant"}


def test_a_column_for_each_word(tmp_path):
    header = ",".join(["Participant", *(f"thing{letter}" for letter in "abcdefghijkl")])
    frame = read_text(tmp_path, f"{header}\n1{',2' * 12}\n2{',4' * 11},\n", scales=["size"])
    assert frame["rating"].tolist() == [3] * 11 + [2] and frame["noise"][0] == 1 and set(frame["scale"]) == {"size"}


def test_a_survey_export_keeps_to_the_words(tmp_path, capsys):
    words = ["word", "age", *(f"thing{letter}" for letter in "abcdefghij")]
    rows = [f"Participant,Gender,Seconds taken,scale,{','.join(words)}"]
    rows += [f"{n},1,302,{scale}{f',{rating}' * 12}" for n in (1, 2) for scale, rating in (("size", 6), ("speed", 2))]
    frame = read_text(tmp_path, "\n".join([*rows, f"Mean,1,302,{',4' * 12}"]))
    assert cells(frame) == {(word, scale): mean for word in words for scale, mean in (("size", 6), ("speed", 2))}
    assert "not taken for rated words: Gender, Seconds taken" in capsys.readouterr().out


@pytest.mark.parametrize("start", ["participant\n1\n2", ",ResponseId\n0,R_a\n1,R_b"])
def test_a_small_sheet_of_participants(tmp_path, start):
    header, first, second = start.split("\n")
    frame = read_text(tmp_path, f"{header},dog,cat\n{first},7,5\n{second},6,4\n")
    assert cells(frame) == {("dog", "rating"): 6.5, ("cat", "rating"): 4.5}
    with pytest.raises(LexiscopeError, match="headers are not words"):
        read_text(tmp_path, f"{header},Q1_1,Q1_2\n{first},7,5\n{second},6,4\n")


def test_raters_columns_are_averaged_and_mean_may_be_a_word(tmp_path):
    frame = read_text(tmp_path, "word,P1,P2,P3\nkind,6,7,5\nfair,5,5,5\nmean,1,2,3\n")
    assert cells(frame) == {("kind", "rating"): 6, ("fair", "rating"): 5, ("mean", "rating"): 2}


def test_a_scale_never_borrows_anothers_spread(tmp_path):
    frame = read_text(tmp_path, "word,valence,arousal,valence_sd,n\ndog,7,5,2,4\n").set_index("scale")
    assert frame["noise"]["valence"] == 1 and pd.isna(frame["noise"]["arousal"])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("word,size\na,1\nb,2\nc,3\nd,999\n", {}, "line 5.*999.*empty the cell"),
        ("word,size\na,1\nb,4\nc,7\nd,-1\n", {}, "line 5.*-1"),
        ("word,size\na,1\nb,1\nd,88\n", {}, "line 4.*88"),
        ("word,size,size sd\na,1,1\nb,2,999\n", {}, "line 3.*999"),
        ("word,size\n" + "".join(f"w{n},{n % 7 + 1}\n" for n in range(30)) + "slip,55\n", {}, "line 32.*55"),
        ("rater,word,question,rating\n1,dog,valence,8\n1,dog,arousal,2\n", {}, "(?s)line 3.*scale: question"),
        ("word,sense,size\nbat,animal,2\nbat,club,4\n", {}, "line 3.*another 'sense'"),
        ("word,size\na,1\nb,2\nc,big\n", {}, "line 4.*'big'"),
        ("word,size\na,1\n", {"scales": ["sise"]}, "size"),
        ("word,size,Size\na,1,2\n", {}, "two columns"),
        ("word,note\na,x\n", {}, "scales: "),
    ],
)
def test_what_is_ambiguous_names_its_cause(tmp_path, text, options, message):
    with pytest.raises(LexiscopeError, match=message):
        read_text(tmp_path, text, **options)


@pytest.mark.parametrize(
    "text",
    [
        LAYOUTS["wide"],
        "concept,property,frequency\n" + "".join(f"w{n},size,{n % 7 + 1}\n" for n in range(30)),
    ],
)
def test_ratings_given_as_norms_are_pointed_to_their_task(tmp_path, text):
    (tmp_path / "n.csv").write_text(text)
    with pytest.raises(LexiscopeError, match=r"ratings\.datasets"):
        table.convert(tmp_path / "n.csv", tmp_path / "out", ReadOptions("norms"))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.dictionaries(
        st.text("abcéñ\"',;", min_size=1, max_size=6),
        st.tuples(st.integers(10, 90), st.none() | st.integers(10, 90)),
        min_size=2,
        max_size=8,
    ).filter(lambda rows: any(second for _, second in rows.values())),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "na", "NA", "#N/A"]),
)
def test_saved_ratings_come_back(tmp_path_factory, rows, separator, encoding, missing):
    path = tmp_path_factory.mktemp("ratings") / "r.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        lines = [[word, first / 10, second / 10 if second else missing] for word, (first, second) in rows.items()]
        csv.writer(file, delimiter=separator).writerows([["Word", "size", "speed"], *lines])
    wanted = {
        (word, scale): value / 10
        for word, values in rows.items()
        for scale, value in zip(["size", "speed"], values, strict=True)
        if value
    }
    assert cells(read(path)) == wanted


@pytest.mark.parametrize(
    ("name", "folder", "words", "has_noise"),
    [
        ("glasgow", "ratings", 5553, True),
        ("warriner", "ratings", 13_915, True),
        ("brysbaert", "ratings", 39_954, True),
        ("kuperman", "ratings", 31_105, True),
        ("prevalence", "behaviour", 61_851, False),
        ("stadthagen", "ratings", 14_031, False),
        ("sensorimotor-sentences", "context", 112, False),
    ],
)
def test_the_catalogues_tables(real_data, tmp_path, name, folder, words, has_noise):
    entry = load_catalogue()[name]
    ratings.convert(real_data / folder / entry.files[0].name, tmp_path / "t", ReadOptions("ratings", **entry.options))
    frame = pd.read_parquet(tmp_path / "t")
    assert frame["word"].nunique() == words and set(frame["scale"]) == set(entry.options["scales"])
    assert (frame["noise"].notna().mean() > 0.99) == has_noise  # a word with a single rater has none


def test_binder(real_data, tmp_path):
    binder.convert(real_data / "ratings" / "WordSet1_Ratings.xlsx", tmp_path / "t", ReadOptions("ratings"))
    frame = pd.read_parquet(tmp_path / "t")
    assert frame["scale"].nunique() == 65 and len(frame) < 535 * 65 and frame["rating"].between(0, 6).all()
    assert set(frame[frame["word"] == "used"]["pos"]) == {"v", "a"}


def test_buchanan(real_data, tmp_path):
    buchanan.convert(real_data / "norms" / "buchanan.csv", tmp_path / "t", ReadOptions("norms"))
    frame = pd.read_parquet(tmp_path / "t")
    assert frame["concept"].nunique() == 3722 and "true" in set(frame["property"])
    assert not frame.duplicated(["concept", "property"]).any()


@pytest.mark.parametrize(
    ("text", "sd", "n"),
    [
        ("word,size mean,size sd,size n\ndog,3,1.5,20\ncat,2,1,20\n", 1.5, 20),
        ("word,size mean,size sd,Unknown,Total\ndog,3,1.5,2,22\ncat,2,1,0,20\n", 1.5, 20),
        ("participant,word,size\na,dog,2\nb,dog,3\nc,dog,4\na,cat,1\n", 1, 3),
        ("word,rater 1,rater 2,rater 3\ndog,2,3,4\ncat,1,1,2\n", 1, 3),
    ],
)
def test_peoples_sd_and_n_come_from_columns_or_from_raters(tmp_path, text, sd, n):
    dog = read_text(tmp_path, text).set_index("word").loc["dog"]
    assert dog[["rating", "sd", "n"]].tolist() == [3, sd, n]


def test_a_repeated_mean_is_not_taken_for_two_raters(tmp_path):
    frame = read_text(tmp_path, "word,size\ndog,3.5\ncat,2.5\ncow,5.5\ndog,3.5\n")
    assert frame[["sd", "n"]].isna().all(axis=None)


def test_an_unrounded_mean_is_skipped_under_any_label(tmp_path):
    ratings_alone = "word;valence\nHund;7,5\nKrieg;2\nTisch;5\n"
    with_summaries = read_text(tmp_path, f"{ratings_alone}Mittelwert;4,833333333\nStreuung;2,753785274\n")
    assert with_summaries.equals(read_text(tmp_path, ratings_alone))
    assert len(read_text(tmp_path, f"{ratings_alone}Stuhl;4,83\n")) == 4
