import pytest
from querying import copy_as_human_data, run_command
from serving import LEXISCOPE, serving


@pytest.fixture(scope="session")
def served_run(starter_run, tmp_path_factory):
    return copy_as_human_data(starter_run, tmp_path_factory.mktemp("served") / "starter")


@pytest.fixture(scope="session")
def servers_temporary_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("uploads")


@pytest.fixture(scope="session")
def server(served_run, servers_temporary_folder):
    environment = {"TMPDIR": str(servers_temporary_folder)}
    with serving(LEXISCOPE, served_run.parent, environment, ["--results", served_run]) as server:
        yield server


@pytest.fixture
def commands_file(served_run, tmp_path):
    """A function that runs a command on the served run, and gives the file that it writes."""

    def write(name, *arguments):
        done = run_command(*arguments, "--results", served_run, "--output", tmp_path / name)
        assert done.returncode == 0, done.stderr
        return tmp_path / name

    return write
