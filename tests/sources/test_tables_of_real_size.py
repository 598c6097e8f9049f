"""Tables with enough rows for their numbers to show what a column is."""

import pytest
import yaml

from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.sources.readers import ratings, table

WORDS = [first + second for first in "bcdfgh" for second in ("at", "en", "ip", "og", "ux")]
MEANS = [1.25 + number * 7 % 30 / 5 for number in range(len(WORDS))]
NORMS = [(word, f"{word}_{letter}", 3) for word in WORDS for letter in "ab"]


def as_text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def beside_valence(header, values):
    return as_text(f"word,valence,{header}", zip(WORDS, MEANS, values, strict=True))


@pytest.fixture
def read(convert, write):
    def read_rows(content, role="ratings", **options):
        return convert(ratings if role == "ratings" else table, write("lab.csv", content), role, **options)

    return read_rows


@pytest.fixture
def settle(read):
    """Expect a question, and read the table under the lines that it prints."""

    def read_as_advised(content, cause, role="ratings", **options):
        with pytest.raises(LexiscopeError, match=cause) as question:
            read(content, role, **options)
        lines = [line for line in str(question.value).splitlines() if line.startswith("    ")]
        return read(content, role, **options | yaml.safe_load("\n".join(lines)))

    return read_as_advised


def scales_of(rows):
    return {scale for _, _, _, scale, *_ in rows}


@pytest.mark.parametrize(
    ("header", "values"),
    [("nb", [18, 19, 22] * 10), ("Dunno", [0.85, 0.95, 1] * 10), ("sigma", [0.6, 1.1, 1.9] * 10), ("X", range(30))],
)
def test_numbers_unlike_the_scale_are_asked_about(settle, header, values):
    assert scales_of(settle(beside_valence(header, values), f"{header} may or may not")) == {"valence"}


def test_scales_that_are_alike_or_well_known_are_read(read, capsys):
    assert scales_of(read(beside_valence("imageability", range(100, 700, 20)))) == {"valence", "imageability"}
    assert NOTE not in capsys.readouterr().out
    assert scales_of(read(beside_valence("danger", MEANS[::-1]))) == {"valence", "danger"}
    assert NOTE in capsys.readouterr().out


def test_a_header_such_as_length_is_judged_by_its_numbers(read, settle):
    assert scales_of(settle(beside_valence("Length", MEANS[::-1]), "Length may or")) == {"valence", "length"}
    assert scales_of(read(beside_valence("Length", [3, 5, 7] * 10))) == {"valence"}


def test_standard_deviations_in_brackets(read):
    rows = read(as_text("word,Valence Mean,Valence SD,N", [("owl", 5.5, "(2.00)", 4)]))
    assert rows == [("owl", None, None, "valence", 5.5, 1, 2, 4)]


def test_nine_is_a_code_only_beyond_a_gap(read, settle):
    seven_points = [*[1, 2, 3, 4, 5, 6, 7] * 4, 9, 9]
    assert len(settle(as_text("word,size", zip(WORDS, seven_points, strict=True)), "'9' is unlike")) == 28
    assert len(read(as_text("word,size", zip(WORDS, [8, *seven_points[1:]], strict=True)))) == 30


@pytest.mark.parametrize("header", ["list", "block", "session", "trial_type", "grp"])
def test_groups_of_raters_who_rated_the_same_words_are_asked_about(settle, header):
    rows = [(rater, rater % 2, word, rater + ord(word[0]) % 3) for rater in range(4) for word in WORDS]
    assert scales_of(settle(as_text(f"VP,{header},word,rating", rows), f"another '{header}'")) == {"0", "1"}


def test_lists_that_share_a_few_words_and_blocks_in_any_order_are_averaged(read):
    lists = [["anchor", *WORDS[:15]], ["anchor", *WORDS[15:]]]
    rows = [(rater, rater % 2, word, rater + len(word)) for rater in range(4) for word in lists[rater % 2]]
    assert len(read(as_text("subject,list,word,rating", rows))) == 31
    rows = [(rater, (rater + at) % 2, word, rater + at % 3) for rater in range(4) for at, word in enumerate(WORDS)]
    assert len(read(as_text("subject,block,word,rating", rows))) == 30


@pytest.mark.parametrize(("header", "senses"), [("homonym", "12"), ("Lesart", "ab")])
def test_a_column_that_divides_few_words_is_their_sense(settle, header, senses):
    uses = [*((word, senses[0]) for word in WORDS), ("bat", senses[1])]
    rows = [(rater, *use, 1 + (rater + at) % 7) for rater in range(3) for at, use in enumerate(uses)]
    rated = settle(as_text(f"subject,word,{header},rating", rows), f"another '{header}'")
    assert scales_of(rated) == {"rating"} and f"bat ({senses[1]})" in {row[0] for row in rated}


def test_no_scale_is_lost_by_the_answer_about_a_group(settle):
    content = "subject,group,word,joy,size\n1,a,owl,1,2\n2,b,owl,6,7\n"
    assert scales_of(settle(content, "another 'group'")) == {"joy", "size"}


def test_tasks_in_a_sheet_of_participants(settle):
    content = "participant,task,owl,fog\n1,joy,1,2\n2,size,6,7\n"
    assert scales_of(settle(content, "'task' may name", scales=["joy"])) == {"joy", "size"}


def test_the_timer_of_a_survey_is_no_word(read):
    content = "ResponseId,Q1_1,Q1_2,Q2\nResponse ID,Big? - owl,Big? - fog,Timing - First Click\nR_1,1,2,9.5\n"
    assert [row[0] for row in read(content)] == ["owl", "fog"]


@pytest.mark.parametrize(
    ("role", "header"), [("norms", "concept,feature,count,def"), ("association", "cue,target,count,def")]
)
def test_senses_of_norms_and_associations_are_not_pooled(settle, role, header):
    rows = [*((*row, "thing") for row in NORMS), (*NORMS[0], "act")]
    assert {"bat (thing)", "bat (act)"} < {row[0] for row in settle(as_text(header, rows), "another 'def'", role)}


def test_tasks_of_associations_are_averaged_only_on_request(settle):
    content = "subject,task,cue,target,rating\n1,similar,owl,bat,6\n2,related,owl,bat,2\n"
    assert settle(content, "another 'task'", "association")[0][2] == 4


def test_cues_that_differ_in_case_stay_apart_and_merged_spellings_are_named(read, capsys):
    content = "cue,target,count\nMay,June,3\nMay,month,2\nmay,might,4\nmay,Month,1\n"
    assert [row[0] for row in read(content, "association")] == ["May", "May", "may", "may"]
    assert "read 'Month' as 'month'" in capsys.readouterr().out


def test_a_code_among_rated_associations_is_named(read, capsys):
    read("cue,target,rating\nowl,bat,6\nowl,fog,2\nowl,ant,3\nowl,elm,99\n", "association")
    assert "unlike the other ratings: 99" in capsys.readouterr().out
