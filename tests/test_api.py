"""The queries are typed, documented methods, and each has a command with the same options."""

import doctest
import inspect
import re
import runpy
import textwrap

import pytest
from mypy import api as mypy
from project import ROOT
from querying import run_command
from typer.main import get_command

import lexiscope
from lexiscope.api.results import Results
from lexiscope.cli.main import app

METHODS = {name: member for name, member in vars(Results).items() if inspect.isfunction(member) and name[0] != "_"}
COMMANDS = get_command(app).commands
OPTIONS_OF_COMMANDS_ALONE = {
    "words",
    "ratings",
    "property_words",
    "spec",
    "answer",
    "results",
    "format",
    "output",
    "verbose",
}


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


def test_every_query_is_a_command_and_a_method():
    assert COMMANDS.keys() - {"run", "serve", "sources", "cache"} == METHODS.keys() - {"vector"}


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"vector"}))
def test_a_command_and_its_method_have_the_same_options(name):
    parameters = inspect.signature(METHODS[name]).parameters.values()
    keywords = {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}
    assert {option.name for option in COMMANDS[name].params} - OPTIONS_OF_COMMANDS_ALONE == keywords


def test_an_option_that_a_query_lacks_is_an_error(results):
    with pytest.raises(TypeError, match="top"):
        results.explain("zebra", "horse", "stripes", top=3)
    with pytest.raises(TypeError, match="model"):
        results.senses("bat", model="fused")
    done = run_command("pairs", "dog", "cat", "--offensive")
    assert done.returncode == 2 and "No such option" in done.stderr


@pytest.mark.parametrize("name", METHODS)
def test_a_docstring_has_its_arguments_and_an_example_that_gives_its_columns(results, name):
    docstring = inspect.getdoc(METHODS[name])
    arguments, _, rest = docstring.partition("Args:\n")[2].partition("Returns:\n")
    parameters = list(inspect.signature(METHODS[name]).parameters)[1:]
    assert re.findall(r"^    \*?(\w+): ", arguments, re.MULTILINE) == parameters
    examples = doctest.DocTestParser().get_examples(docstring)
    columns = {column for example in examples for column in eval(example.source, {"results": results})}
    assert set(re.findall(r"`([a-z_]+)`", rest)) <= columns


def test_mypy_checks_a_script_and_catches_its_wrong_arguments(tmp_path, monkeypatch):
    script = tmp_path / "users_script.py"
    source = """
        import lexiscope

        results = lexiscope.load("results/starter")
        results.properties("jar", ["cup", "mug"], top=5, columns={"word": "stimulus"})
        results.explain(pivot="zebra", comparison="horse", attribute="stripes")
        results.properties("jar", top="five")  # arg-type
        results.explain("zebra", "horse", "stripes", top=5)  # call-arg
        results.propertys("jar")  # attr-defined
        lexiscope.lode()  # attr-defined
        lexiscope.evaluate({"glove": "starter-glove"}, task="norms")  # call-arg
    """
    script.write_text(textwrap.dedent(source))
    monkeypatch.chdir(ROOT)  # for the repository's settings, and the cache that makes this quick
    report, _, _ = mypy.run([str(script)])
    caught = re.findall(r"users_script.py:(\d+): error: .*\[([a-z-]+)\]$", report, re.MULTILINE)
    lines = enumerate(source.split("\n"), 1)
    assert caught == [(str(number), line.partition("# ")[2]) for number, line in lines if "# " in line], report


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "document_api.py"))
    assert script["PAGE"].read_text("utf-8") == script["current_page"](), "Run scripts/document_api.py."
