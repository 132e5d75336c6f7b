"""Short names, help, and output that fits a screen."""

import re
import shlex

import pytest

QUICK = ["--seconds", "0", "--rounds", "1"]


def test_the_version(run, json_of):
    version = json_of("kassay", "info")["build"]["kassay_version"]
    assert run("kassay", "--version").stdout == version + "\n"


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("gather", ["particles.gather"]),
        ("array", ["array.copy", "array.copy_range", "array.zero", "diag.extract_array"]),
        ("copy_range", ["array.copy_range"]),
        ("array.copy", ["array.copy"]),
    ],
)
def test_words_of_a_name_find_its_kernel(json_of, word, names):
    assert [kernel["name"] for kernel in json_of("kassay", "list", word)["kernels"]] == names


@pytest.mark.parametrize("part", ["gath", "particles.push"])
def test_a_part_of_a_word_or_of_a_whole_name_finds_none(run, part):
    assert "no kernel matches" in run("kassay", "list", part, status=2).stderr


def test_a_shipped_deck_is_found_by_name_unless_a_file_has_it(run, json_of, cases, tmp_path):
    step = ["kassay", "step", "lwfa", "--steps", "0", "--backend", "cpu"]
    (tmp_path / "lwfa").mkdir()
    from_file = json_of(*step[:2], cases / "../../bench/decks/lwfa.toml", *step[3:])
    assert json_of(*step)["deck_digest"] == from_file["deck_digest"]
    (tmp_path / "lwfa").rmdir()
    (tmp_path / "lwfa").write_text((cases / "step/lwfa_small.toml").read_text())
    assert json_of(*step)["deck_digest"] != from_file["deck_digest"]
    assert "did you mean 'lwfa'" in run("kassay", "step", "lwf", status=2).stderr
    assert "lwfa.toml: No such file" in run("kassay", "step", "lwfa.toml", status=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bench array.copy --backend cpu --axis block=64", "'block' on the cpu back end"),
        ("verify array.copy --backend emulated --axis threads=2", "'threads' on the emulated"),
        ("verify particles.deposit_charge --variant baseline --axis tile=8", "'tile'"),
        ("profile array.copy --steps 2 --print", "--steps is for a deck"),
        ("profile lwfa --launches 2 --print", "--launches is for a kernel"),
        ("verfy", "did you mean 'verify'"),
    ],
)
def test_what_would_be_ignored_is_refused(run, words, cause):
    assert cause in run("kassay", *words.split(), status=2).stderr


def test_threads_may_be_given_whatever_the_back_end(run):
    run("kassay", "verify", "array.zero", "--backend", "reference", "--threads", "2")


def test_each_commands_help_has_an_example_of_its_own_options(run):
    commands = re.findall(r"^  ([a-z]+) ", run("kassay", "--help").stdout, re.MULTILINE)
    assert len(commands) == 13
    for command in commands:
        usage, example = run("kassay", command, "--help").stdout.split("Example:")
        words = shlex.split(example)
        assert words[:2] == ["kassay", command]
        assert all(f"{word} " in usage for word in words if word.startswith("--"))
        assert max(map(len, usage.splitlines())) <= 100


def test_tables_fit_100_columns(run, has_toolkit):
    bench = ["bench", "deposit_current", "--backend", "cpu", "--axis", "N=100,200", *QUICK]
    commands = [["info"], ["list"], [*bench, "--json", "a.json"]]
    commands += [["compare", "a.json", "a.json"]]
    commands += [["resources", "particles.deposit_charge"]] if has_toolkit else []
    for words in commands:
        assert max(map(len, run("kassay", *words).stdout.splitlines())) <= 100, words
