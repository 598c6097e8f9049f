"""A table is read where that is certain. Otherwise one question prints the lines that settle it."""

import csv
import io
import json
import shlex

import pytest
import yaml

from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.sources.readers import ratings, table
from lexiscope.tasks.ratings.config import RatingsEntry

READING_KEYS = {"columns", "scales", "missing", "sheet", "decimal", "repeated_rows", "encoding"}
IMAGERY = [0, 310, 0, 355, 380, 402, 0, 431, 470, 495, 520, 560, 615]
ZERO_FOR_MISSING = "word,imagery,taste\n" + "".join(f"w{at},{value},{at / 4}\n" for at, value in enumerate(IMAGERY))


@pytest.fixture
def read(convert, write):
    """Read ratings under a config entry's keys, as a run does, and give them by word and scale."""

    def read_ratings(content, language="en", **keys):
        options = RatingsEntry(name="lab", **keys).model_dump(include=READING_KEYS)
        rows = convert(ratings, write("lab.csv", content), "ratings", language=language, **options)
        return {(word, scale): rating for word, _, _, scale, rating, *_ in rows}

    return read_ratings


def printed_lines(error):
    """Give the lines that a question offers for pasting."""
    return "\n".join(line for line in str(error.value).splitlines() if line.startswith("    "))


def qualtrics(headers, questions):
    about = ["StartDate", "Duration (in seconds)", "ResponseId", "UserLanguage"]
    rows = [
        about + headers,
        ["Start Date", "Duration (in seconds)", "Response ID", "User Language", *questions],
        [json.dumps({"ImportId": header}) for header in about + headers],
        ["2026-01-05 09:00", 200, "R_1", "EN", *range(1, len(headers) + 1)],
        ["2026-01-05 10:00", 310, "R_2", "EN", *range(3, len(headers) + 3)],
    ]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


OWL_AND_FOG = {("owl", "rating"): 2, ("fog", "rating"): 3}
CERTAIN = {
    "words rated apart": ("word,joy\nMay,6.5\nmay,4.5\n", {("May", "joy"): 6.5, ("may", "joy"): 4.5}),
    "one rater rates both spellings": (
        "rater,word,joy\n1,May,7\n1,may,4\n2,May,6\n",
        {("May", "joy"): 6.5, ("may", "joy"): 4},
    ),
    "several raters rate each spelling": (
        "rater,word,joy\n1,May,7\n2,May,6\n3,may,4\n4,may,5\n",
        {("May", "joy"): 6.5, ("may", "joy"): 4.5},
    ),
    "unnamed raters": ("word,joy\nowl,1\nowl,2\nfog,3\nfog,5\n", {("owl", "joy"): 1.5, ("fog", "joy"): 4}),
    "names of scales": (
        "word,AoA,SemSize,Number\nowl,5.5,2.5,0.5\n",
        {("owl", "aoa"): 5.5, ("owl", "sem size"): 2.5, ("owl", "number"): 0.5},
    ),
    "jsPsych": (
        "rt,stimulus,response,trial_type,trial_index,time_elapsed,subject_id\n"
        "800,owl,1,button,0,900,a\n950,owl,4,button,1,2100,b\n",
        {("owl", "response"): 2.5},
    ),
    "PsychoPy": (
        "word,trials.thisN,slider.response,slider.rt,participant,session,date,frameRate,\n"
        ",,,,1,001,May 1,60.0,\nowl,0,5,1.1,1,001,May 1,60.0,\nowl,3,2,0.9,2,001,May 2,59.9,\n",
        {("owl", "slider response"): 3.5},
    ),
    "Google Forms": ("Timestamp,How big? [owl],How big? [fog]\nMay 1,1,2\nMay 2,3,4\n", OWL_AND_FOG),
    "rated words that could be headers": (
        "word,joy,size\nworker,1.5,2.5\n",
        {("worker", "joy"): 1.5, ("worker", "size"): 2.5},
    ),
    "a footer": ("word,joy,letters\nowl,2,3\n,,3\n", {("owl", "joy"): 2}),
    "spaces": ("Word  Joy\nowl   2.5\nfog   3.5\n", {("owl", "joy"): 2.5, ("fog", "joy"): 3.5}),
    "R's row numbers": ('"word"\t"joy"\n"1"\t"owl"\t2.5\n', {("owl", "joy"): 2.5}),
    "R's defaults": ('"word" "joy"\n"1" "barn owl" 2.5\n"2" "fog" 3\n', {("barn owl", "joy"): 2.5, ("fog", "joy"): 3}),
    "Qualtrics": (qualtrics(["Q1_1", "Q1_2"], ["How big? - owl", "How big? - fog"]), OWL_AND_FOG),
    "Qualtrics with tags": (qualtrics(["owl", "fog"], ["How big? - owl", "How big? - fog"]), OWL_AND_FOG),
    "Qualtrics in a loop": (qualtrics(["1_Q1", "2_Q1"], ["owl - How big?", "fog - How big?"]), OWL_AND_FOG),
    "Qualtrics with two questions": (
        qualtrics(["Q1_1", "Q1_2", "Q1_3", "Q2_1"], ["Big - owl", "Big - fog", "Big - ant", "Old - owl"]),
        {("owl", "big"): 2, ("fog", "big"): 3, ("ant", "big"): 4, ("owl", "old"): 5},
    ),
}


@pytest.mark.parametrize("layout", CERTAIN)
def test_what_is_certain_is_read(read, layout):
    content, expected = CERTAIN[layout]
    assert read(content) == expected


DOUBTFUL = {
    "tasks between participants": (
        "word,participant,task,rating\nowl,a,size,2\nowl,b,size,4\nowl,c,age,80\n",
        "line 4.*another 'task'",
        {("owl", "size"): 3, ("owl", "age"): 80},
    ),
    "numbered conditions": (
        "word,participant,condition,rating\nowl,a,1,2\nowl,b,2,6\n",
        "another 'condition'",
        {("owl", "1"): 2, ("owl", "2"): 6},
    ),
    "a numbered instruction for each rater": (
        "rater,word,told,joy\n"
        + "".join(f"{n},{word},{n},{n + len(word)}\n" for n in (1, 2) for word in ("a", "be", "sea")),
        "another 'told'",
        {(word, str(n)): n + len(word) for n in (1, 2) for word in ("a", "be", "sea")},
    ),
    "one rater in two blocks": (
        "rater,block,word,rating\n1,joy,owl,2\n1,size,owl,6\n",
        "another 'block'",
        {("owl", "joy"): 2, ("owl", "size"): 6},
    ),
    "item among the words under an unknown header": (
        "Wort,joy\nitem,1.5\n",
        "line 1: no column for 'word'",
        {("item", "joy"): 1.5},
    ),
    "senses in a long table": (
        "word,meaning,scale,rating\nmole,animal,size,2.5\nmole,spy,size,5.5\nowl,bird,size,3.5\n",
        "another 'meaning'",
        {("mole (animal)", "size"): 2.5, ("mole (spy)", "size"): 5.5, ("owl", "size"): 3.5},
    ),
    "numbered senses": (
        "word,sense no,size\nmole,1,2.5\nmole,2,5.5\n",
        "another 'sense no'",
        {("mole (1)", "size"): 2.5, ("mole (2)", "size"): 5.5},
    ),
    "unknown parts of speech": (
        "word,pos,size\nvino,sustantivo,5.5\nvino,verbo,2.5\n",
        "another 'pos'",
        {("vino (sustantivo)", "size"): 5.5, ("vino (verbo)", "size"): 2.5},
    ),
    "two means of one word": ("word,size\nmole,2.5\nmole,5.5\n", "line 3.*another rating", {("mole", "size"): 4}),
    "one rater twice": ("rater,word,size\n1,mole,2\n1,mole,6\n", "line 3.*another rating", {("mole", "size"): 4}),
    "counts beside a mean": ("word,absent,mean,std,present\nowl,1,6.5,1.5,30\n", "absent", {("owl", "rating"): 6.5}),
    "a published layout": (
        "Word,OccurNum,Rating.Mean,Rating.SD,Dunno\nowl,19,6.5,2.5,0.95\n",
        "Dunno, OccurNum",
        {("owl", "rating"): 6.5},
    ),
    "raters by number": ("word,1,2,3\nowl,1,2,6\n", "may be raters", {("owl", "rating"): 3}),
    "raters of each scale": (
        "word,joy_1,joy_2,size_1,size_2\nowl,1,2,5,7\n",
        "may be raters",
        {("owl", "joy"): 1.5, ("owl", "size"): 6},
    ),
    "no header": ("owl\t0.5\t0.25\n", "no header", {("owl", "scale_1"): 0.5, ("owl", "scale_2"): 0.25}),
    "words under no header": ('"",joy\nowl,2.5\n', "no column for 'word'", {("owl", "joy"): 2.5}),
    "R's row names": ('"joy"\t"size"\n"owl"\t2.5\t1\n', "no column", {("owl", "joy"): 2.5, ("owl", "size"): 1}),
    "three decimals": ("word;joy\nowl;2,500\n", "decimal or thousands", {("owl", "joy"): 2.5}),
    "several doubts at once": (
        "Wort,joy mean,joy sd,seen\nEule,2.5,1,9\nNebel,999,1,9\nMaus,?,1,9\nHund,3.5,1,9\n",
        "(?s)no column for 'word'.*seen may or may not.*'999'",
        {("Eule", "joy"): 2.5, ("Hund", "joy"): 3.5},
    ),
}


@pytest.mark.parametrize("layout", DOUBTFUL)
def test_pasting_the_lines_of_a_question_settles_it(read, layout):
    content, cause, expected = DOUBTFUL[layout]
    with pytest.raises(LexiscopeError, match=cause) as question:
        read(content)
    assert read(content, **yaml.safe_load(printed_lines(question))) == expected


def test_a_code_of_zero_is_missing_on_its_own_scale_alone(read):
    with pytest.raises(LexiscopeError, match="line 2: '0' is unlike the other values of imagery") as question:
        read(ZERO_FOR_MISSING)
    rated = read(ZERO_FOR_MISSING, **yaml.safe_load(printed_lines(question)))
    assert ("w0", "imagery") not in rated and rated["w0", "taste"] == 0
    assert 0 not in read(ZERO_FOR_MISSING, missing=0).values()


def test_missing_lets_a_real_value_through(read):
    content = "word,age\nowl,5\nfog,12\nant,28\nlien,88\n"
    with pytest.raises(LexiscopeError, match=r"'88'.*`missing: \[\]`"):
        read(content)
    assert read(content, missing=[])["lien", "age"] == 88


def test_rows_are_averaged_on_request(read):
    content = DOUBTFUL["numbered conditions"][0]
    assert read(content, repeated_rows="average") == read(content, columns={"scale": "none"}) == {("owl", "rating"): 4}


def test_scales_name_the_columns_of_a_file_with_no_header(read):
    content = "owl\t0.5\t0.25\nitem\t0.75\t0.5\n"
    assert read(content, scales=["joy", "size"])["item", "size"] == 0.5
    assert read(content, columns={"word": 1}, scales={"size": 3}) == {("owl", "size"): 0.25, ("item", "size"): 0.5}


def test_skipped_rows_and_guessed_scales_get_a_note(read, capsys):
    read(CERTAIN["PsychoPy"][0])
    notes = "".join(line for line in capsys.readouterr().out.splitlines() if line.startswith(NOTE))
    assert "no word and no rating: line 2" in notes and "scales: {slider response: slider.response}" in notes


@pytest.mark.parametrize(
    ("word", "language", "encoding"), [("źrebię", "pl", "cp1250"), ("сова", "ru", "cp1251"), ("蝴蝶", "zh", "gbk")]
)
def test_the_language_or_the_encoding_decodes_a_table(read, read_items, write, capsys, word, language, encoding):
    content = f"word;joy\n{word};2,5\n".encode(encoding)
    assert read(content, language=language) == {(word, "joy"): 2.5}
    assert f"which gives '{word};2,5'" in capsys.readouterr().out
    assert read(content, encoding=encoding) == {(word, "joy"): 2.5}
    path = write("words.csv", content)
    assert read_items(path, ["word"], language=language) == read_items(path, ["word"], encoding=encoding)
    assert read_items(path, ["word"], encoding=encoding) == [{"word": word}]
    with pytest.raises(LexiscopeError, match="not text in the encoding 'klingon'"):
        read(content, encoding="klingon")


def test_norms_keep_senses_and_words_apart(convert, write):
    path = write("norms.csv", "concept,sense no,property\nmole,1,digs\nmole,2,spies\n")
    with pytest.raises(LexiscopeError, match="another 'sense no'") as question:
        convert(table, path, "norms")
    rows = convert(table, path, "norms", **yaml.safe_load(printed_lines(question)))
    assert [row[0] for row in rows] == ["mole (1)", "mole (2)"]
    path = write("norms.csv", "concept,property\nTurkey,is big\nTurkey,is warm\nturkey,is big\nturkey,gobbles\n")
    assert [row[0] for row in convert(table, path, "norms")] == ["Turkey", "Turkey", "turkey", "turkey"]


@pytest.mark.parametrize(
    ("content", "required", "expected"),
    [
        ("kind,en_target,en_cue\nrelated,fog,owl\n", ["first", "second"], {"first": "owl", "second": "fog"}),
        ("Target word\nowl\n", ["word"], {"word": "owl"}),
        ("owl,3\n", ["word"], {"word": "owl"}),
        ("item,noun\n1,owl\n", ["word"], {"word": "owl"}),
        ("My nouns\nitem\nowl\n", ["word"], {"word": "owl"}),
    ],
)
def test_pasting_the_option_of_a_question_settles_a_list(read_items, write, content, required, expected):
    path = write("list.csv", content)
    with pytest.raises(LexiscopeError) as question:
        read_items(path, required)
    option, pairs = shlex.split(printed_lines(question))
    assert option == "--columns"
    assert read_items(path, required, columns=dict(pair.split("=") for pair in pairs.split(","))) == [expected]


def test_a_column_number_says_that_a_list_has_no_header(read_items, write):
    rows = read_items(write("list.txt", "tennis set\nitem\n"), ["word"], columns={"word": "1"})
    assert rows == [{"word": "tennis set"}, {"word": "item"}]


def test_a_list_with_a_total_or_a_cell_on_two_lines(read_items, write, capsys):
    assert len(read_items(write("list.csv", "word,count\nowl,3\nTotal,3\n"), ["word"])) == 2
    assert "line 3 is read as a word" in capsys.readouterr().err
    (row,) = read_items(write("list.csv", 'word,sentence\nowl,"Dusk.\nThen, an owl."\n'), ["word"], ["sentence"])
    assert row["sentence"] == "Dusk. Then, an owl."


@pytest.mark.parametrize("content", ["word,\x1b[2J\x9bnote\nowl,1\n", "a\x1b[2J,b\nowl,1\n", "word,x\no\x1b,1,\x1b\n"])
def test_no_control_character_reaches_the_terminal(read_items, write, capsys, content):
    try:
        read_items(write("list.csv", content), ["word"])
        said = capsys.readouterr().err
    except LexiscopeError as error:
        said = str(error)
    assert said and said.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        pytest.param('word,note\nowl,"' + "a, " * 50_000 + '"\n', "131,072 characters", id="a long cell"),
        pytest.param('word,note\nowl,"' + "a\n" * 70_000 + '"\n', "131,072 characters", id="a cell of many lines"),
        pytest.param("a\r" * 5_000_001, "5,000,000", id="rows that end in CR"),
        pytest.param("word" + ",c" * 20_000 + "\n" + "owl\n" * 20_000, "50,000,000 cells", id="short rows"),
    ],
)
def test_a_list_past_a_limit_is_refused_by_name(read_items, write, content, limit):
    with pytest.raises(LexiscopeError, match=f"limit of {limit}"):
        read_items(write("list.csv", content), ["word"])
