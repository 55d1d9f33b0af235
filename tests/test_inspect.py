import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tastenet.cli import main


@pytest.fixture
def inspect(tmp_path, capsys):
    def inspect(content, *options):
        (tmp_path / "my ratings.csv").write_text(content, encoding="utf-8")
        return main(["inspect", str(tmp_path / "my ratings.csv"), *options]), *capsys.readouterr()

    return inspect


def test_json_and_text_say_what_was_understood(inspect):
    content = "userId,movieId,rating\n1,1,4\n1,2,-1\n2,1,0.5\n2,3,4.5\n"
    summary = json.loads(inspect(content, "--json")[1])
    assert [summary[key] for key in ("users", "movies", "ratings", "mean", "scale")] == [
        2,
        2,
        3,
        3,
        [0.5, 5],
    ]
    assert summary["dropped"] == {"sentinel rating of -1": 1}
    assert "1 sentinel rating of -1" in inspect(content)[1]


def test_options_are_the_reading_settings(inspect):
    content = "a,b,c,d\n1,1,-1,01/02/2024\n1,2,4,01/03/2024\n"
    options = ["--scale", "-5", "5", "--columns", "a", "b", "c", "d", "--day-first", "false", "--json"]
    summary = json.loads(inspect(content, *options)[1])
    assert (summary["mean"], summary["dates"]) == (1.5, ["2024-01-02", "2024-01-03"])
    assert inspect(content, "--scale", "5", "1") == (
        1,
        "",
        "tastenet: --scale: give the lowest rating first.\n",
    )


def test_one_user_with_one_value_gets_a_result(inspect):
    status, out, _ = inspect("user,item,rating\n1,1,4\n1,2,4\n")
    assert status == 0
    assert "implicit feedback" in out


@pytest.mark.parametrize("content", ["", "Dear reader,\nthis is a letter.\n", "user,item,rating\n"])
def test_a_faulty_file_gets_one_line(inspect, content):
    status, out, err = inspect(content)
    assert (status, out, err.count("\n")) == (1, "", 1)


@pytest.mark.parametrize("options", [[], ["--json"], ["--columns", "x", "y"]])
def test_control_characters_never_reach_the_terminal(inspect, options):
    _, out, err = inspect("\x1b[2J\x9b\u202ewho,item,rating\n1,1,4\n1,2,5\n", *options)
    assert "who" in out + err
    assert (out + err).replace("\n", "").isprintable()


def test_run_receives_unknown_options_in_order(monkeypatch):
    seen = []
    command = SimpleNamespace(
        add_arguments=lambda parser: None, main=lambda given: seen.append(given.passed_on) or 3
    )
    monkeypatch.setitem(sys.modules, "tastenet.commands.run", command)
    words = ["-n", "target", "--config", "a=1 2", "--cores", "2", "--", "-x"]
    assert (main(["run", *words]), seen) == (3, [words])


def test_a_missing_file_in_a_process_of_its_own(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tastenet.cli", "inspect", "no.csv"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "tastenet: no.csv does not exist.\n")
