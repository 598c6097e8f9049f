"""The server's JSON API, what it refuses, and its states."""

import json
import os
import re
import shutil
import socket
import subprocess
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest
from project import ROOT
from querying import run_command
from serving import LEXISCOPE, serving
from typer.main import get_command

from lexiscope.cli.main import app
from lexiscope.errors import LexiscopeError
from lexiscope.web.work.lists import LIST_QUERIES
from lexiscope.web.worker import OpenRun, UnavailableError

SMALL_DESIGN = {"per_cell": 3, "factors": {"length": {"short": "< 5", "long": "> 7"}}, "match": ["frequency"]}
QUESTIONS = {
    "properties?word=zebra&word=xqzzy&top=3": ["properties", "zebra", "xqzzy", "--top", "3"],
    "ratings?word=jar&scale=size&scale=valence": ["ratings", "jar", "--scale", "size", "--scale", "valence"],
    "evoke?word=dog&predicted=true": ["evoke", "dog", "--predicted"],
    "pairs?first=dog&second=cat": ["pairs", "dog", "cat"],
    "verify?word=penguin&property=can+fly": ["verify", "penguin", "can fly"],
    "explain?word=zebra&word=horse&word=stripes": ["explain", "zebra", "horse", "stripes"],
    "senses?word=bat&pos=v": ["senses", "bat", "--pos", "v"],
    "find?where=length<4&top=5": ["find", "--where", "length<4", "--top", "5"],
}


def last_event(response):
    return json.loads(response.text.splitlines()[-1])


def test_eight_users_at_once_each_get_the_commands_rows(server, commands_file):
    expected = [json.loads(commands_file(f"{query[0]}.json", *query).read_text()) for query in QUESTIONS.values()]
    with ThreadPoolExecutor(8) as users:
        assert list(users.map(lambda question: server.get(f"/api/{question}").json(), QUESTIONS)) == expected


def test_openapi_describes_every_query_and_offers_no_file(server):
    paths = server.get("/openapi.json").json()["paths"]
    queries = get_command(app).commands.keys() - {"run", "serve", "sources", "cache", "extend"}
    assert paths.keys() == {f"/api/{query}" for query in {*queries, "vector"}}
    parameters = {parameter["name"]: parameter for parameter in paths["/api/properties"]["get"]["parameters"]}
    assert parameters["top"]["description"] == "How many properties to list for each word."
    assert '"file"' not in json.dumps(paths)
    assert server.get("/docs").status_code == 404  # it would load scripts from the internet


def test_the_api_gives_the_commands_message_for_bad_input(server, served_run):
    refusal = server.get("/api/ratings?word=jar&scale=valense")
    done = run_command("ratings", "jar", "--scale", "valense", "--results", served_run)
    assert (refusal.status_code, f"Error: {refusal.json()['detail']}\n") == (400, done.stderr)
    assert server.get("/api/pairs?word=a&word=b&word=c").status_code == 400


def test_the_guides_r_code_runs(server, tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("Rscript is not on PATH")
    [code] = re.findall(r"```r\n(.*?)```", (ROOT / "docs" / "page.md").read_text("utf-8"), re.DOTALL)
    checks = 'stopifnot(ratings$word == c("jar", "ice cream"), is.numeric(ratings$valence), nrow(verdict) == 1)'
    (tmp_path / "guide.R").write_text(f"{code.replace('http://127.0.0.1:8470', server.address)}\n{checks}\n")
    subprocess.run(["Rscript", "guide.R"], cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, check=True)


@pytest.mark.parametrize("query", LIST_QUERIES)
def test_each_query_of_the_list_page_shows_columns_that_it_has(server, query):
    words = "zebra" if LIST_QUERIES[query].takes_single_words else "zebra\tstripes"
    html = last_event(server.post("/list", data={"query": query, "words": words}))["html"]
    assert "<td>zebra</td>" in html
    [csv] = re.findall(r'href="data:text/csv;base64,(.*?)"', html)
    header = b64decode(csv).decode("utf-8-sig").partition("\n")[0].split(",")
    assert set(LIST_QUERIES[query].shown) <= set(header)


def test_words_may_be_typed_on_one_line_but_a_pair_stays_a_pair(server):
    for query, expected in {"ratings": "2 rows", "pairs": "1 row"}.items():
        answer = last_event(server.post("/list", data={"query": query, "words": "dog, cat"}))
        assert f"Your table has {expected}<" in answer["html"]


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"per_cell": "1"}, "per_cell"),
        ({"where": "Lenght < 4"}, "where"),
        ({"factor-0": "size", "factor-0-name-0": "small", "factor-0-condition-0": "< 3"}, "factor-0"),
    ],
)
def test_a_designs_problem_names_its_field(server, typed, field):
    assert last_event(server.post("/design", data={"per_cell": "4", **typed}))["field"] == field


def test_no_request_names_a_file(server, tmp_path, servers_temporary_folder):
    (tmp_path / "words.txt").write_text("zebra\njar\n")
    path = str(tmp_path / "words.txt")
    assert server.get("/api/properties", params={"file": path}).status_code == 422
    assert len(server.post("/api/design", json=SMALL_DESIGN).json()) == 6
    for key in ("words", " Exclude"):
        assert "lists of words" in server.post("/api/design", json=SMALL_DESIGN | {key: path}).json()["detail"]
    with_option = server.post("/list", data={"query": "ratings", "words": "jar", "options": f"--file {path}"})
    assert "unknown option" in last_event(with_option)["problem"]
    named_as_a_path = server.post("/list", data={"query": "ratings"}, files={"file": ("../kept.csv", "zebra\n")})
    assert "zebra" in last_event(named_as_a_path)["html"]
    assert not list(servers_temporary_folder.rglob("kept.csv"))


def test_it_listens_on_loopback_and_refuses_other_hosts_other_sites_and_large_uploads(server):
    listeners = [connection for connection in server.process.net_connections() if connection.status == "LISTEN"]
    assert [listener.laddr.ip for listener in listeners] == ["127.0.0.1"]
    assert server.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400
    assert server.post("/list", headers={"Origin": "http://elsewhere.invalid"}).status_code == 403
    for site in ("cross-site", "same-site"):
        assert server.get("/api/senses?word=bat", headers={"Sec-Fetch-Site": site}).status_code == 403
    assert server.get("/").headers["X-Frame-Options"] == "DENY"
    assert server.post("/list", files={"file": ("words.txt", b"jar\n" * 2_700_000)}).status_code == 413


def test_it_says_why_it_cannot_start(served_run, tmp_path):
    assert "lexiscope run --starter" in run_command("serve", "--no-browser", "--results", tmp_path).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_command("serve", "--no-browser", "--results", served_run, "--port", taken.getsockname()[1])
    assert "Choose another with --port" in done.stderr


def test_during_a_rerun_it_gives_the_old_answer_then_a_clear_refusal_then_the_new_one(small_study):
    norms = small_study.root / "norms.csv"
    shutil.copy(ROOT / "resources" / "starter" / "norms.csv", norms)
    small_study.configure(norms={"datasets": [{"name": "mine", "path": "norms.csv"}]})
    small_study.run("answers")
    question = "/api/properties?word=flamingo&top=50"
    with serving(LEXISCOPE, small_study.root) as server:
        old = server.get(question).json()
        assert "No report yet" in server.get("/report").text
        assert "has no ratings data set" in server.get("/?word=flamingo").text
        norms.write_text(norms.read_text().replace("wings", "sails"))
        answers = []
        with small_study.planned("answers") as run:
            run.hooks.on_start()
            for job in run.jobs():
                run.execute(job)
                answers.append(server.get(question))
                assert answers[-1].ok or "unfinished" in server.get("/?word=flamingo").text
            run.hooks.on_success()
    new = json.loads(
        run_command(
            "properties", "flamingo", "--top", "50", "--format", "json", "--results", small_study.results
        ).stdout
    )
    assert "wings" in str(old) and "sails" in str(new)
    states = ["unavailable" if answer.status_code == 503 else answer.json() for answer in answers]
    assert states == sorted(states, key=[old, "unavailable", new].index)
    assert states[-2:] == ["unavailable", new]


@pytest.mark.parametrize("fails", [False, True])
def test_work_that_a_rerun_overtakes_gives_no_answer(starter_run, tmp_path, fails):
    folder = shutil.copytree(starter_run, tmp_path / "starter")

    def overtaken(results):
        senses = results.senses("bat")
        (folder / "manifest.json").unlink()
        if fails:
            raise LexiscopeError("A file is missing.")
        return senses

    with pytest.raises(UnavailableError, match="was changed while"):
        OpenRun(folder).reply(overtaken)
