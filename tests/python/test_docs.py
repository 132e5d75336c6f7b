"""The docs' links and commands, in the checkout and in the installed copy.

CONTRIBUTING.md says how a page's code blocks are marked.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [
    str(page.relative_to(ROOT))
    for pattern in ("*.md", "docs/**/*.md", "results/**/*.md")
    for page in sorted(ROOT.glob(pattern))
]
SOURCE_FOLDERS = [path.parent.name for path in ROOT.glob("*/CMakeLists.txt")]
SOURCE_FOLDERS += ["cmake", "docs", "scripts", ".ci", ".github"]

# A block that needs one of these is never run. Its commands are only checked against their help.
NEVER_MET = {"build", "gpu", "minutes"}
PLACES = {"checkout", "package"}
TOOLS = {"nvcc", "nsys", "clang-tidy-19"}

FENCE = re.compile(r"^```(\S*)(?: needs=(\S+))?\n(.*?)^```$", re.M | re.S)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
NUMBER = re.compile(
    r"[-+]*\d+(?:[.,]\d+)*(?:e[-+]?\d+)?(?:%| (?:[numkMGT]?(?:s|B|flop)|[kMGT])\b)?"
)
# A verdict, what limits a kernel, the processor's name, and a bar.
OF_THE_MACHINE = re.compile(
    r"^(same|faster|slower|noisy|cannot tell)  |(?<=%) +(memory|arithmetic)|(?<=^cpu on )[^,]+| #+$"
)


@dataclass
class Command:
    line: str
    shown: list[str] = field(default_factory=list)

    @property
    def statuses(self):
        stated = self.line.partition("# exits with")[2]
        return [int(status) for status in re.findall(r"\d+", stated)] or [0]


@dataclass
class Block:
    language: str
    needs: set[str]
    text: str

    @property
    def file_name(self):
        named = re.match(r"(?:#|//) (\w+\.\w+)\n", self.text)
        return named and named[1]

    @property
    def commands(self):
        lines = self.text.replace("\\\n", "").splitlines()
        if self.language == "sh":
            return [Command(line) for line in lines if line]
        commands = []
        for line in lines if self.language == "console" else []:
            if line.startswith("$ "):
                commands.append(Command(line[2:]))
            else:
                commands[-1].shown.append(line)
        return commands


def blocks_of(page):
    return [
        Block(language, set(filter(None, needs.split(","))), text)
        for language, needs, text in FENCE.findall(page.read_text())
    ]


def prose_of(page):
    return FENCE.sub("", page.read_text())


@dataclass
class Place:
    name: str
    docs: Path
    programs: Path


@pytest.fixture(params=sorted(PLACES))
def place(request):
    if request.param == "checkout":
        return Place("checkout", ROOT, Path(os.environ["KASSAY_BUILD"]).resolve() / "bin")
    prefix = request.getfixturevalue("prefix").resolve()
    return Place("package", prefix / "share/doc/kassay", prefix / "bin")


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    text = re.sub("`[^`]*`", "code", prose_of(page))
    targets = re.findall(r"\]\(([^)\s]+)[^)]*\)|^\[[^]]+\]: (\S+)", text, re.M)
    return [link for link in map("".join, targets) if not link.startswith("https://")]


@pytest.mark.parametrize("name", PAGES)
def test_links(place, name):
    page = place.docs / name

    def is_dead(link):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        if not (target.exists() and target.is_relative_to(place.docs)):
            return True
        return bool(anchor) and anchor not in anchors_of(target)

    assert [link for link in links_of(page) if is_dead(link)] == []


def test_the_readme_links_to_every_page():
    linked = {link.partition("#")[0] for link in links_of(ROOT / "README.md")}
    assert {name for name in PAGES if name.startswith("docs/")} <= linked


@pytest.mark.parametrize("name", PAGES)
def test_the_source_files_that_are_named_exist(name):
    paths = re.findall(r"`([\w.-]+/[\w./-]*)`", prose_of(ROOT / name))
    paths = [path for path in paths if path.split("/")[0] in SOURCE_FOLDERS]
    paths += [
        f"include/{path}" for path in re.findall(r"<(kassay/\S+)>", (ROOT / name).read_text())
    ]
    # The changelog also names files that are gone.
    assert [path for path in paths if not (ROOT / path).exists()] == [] or name == "CHANGELOG.md"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_speaks_only_of_the_project(name):
    assert re.findall(r"\b[Ii]ssues? #?\d+|(?<![\w&])#\d+\b", prose_of(ROOT / name)) == []
    outside = r"\.\./shared\b|(?<![\w.])/(?:work|tmp|root|home)/"
    assert re.findall(outside, (ROOT / name).read_text()) == []


def shape_of(line):
    """Without what differs between runs. Figures side by side count as one: some may be blank."""
    words = NUMBER.sub("0", OF_THE_MACHINE.sub(" ", line)).split()
    return re.sub(r"\b0( 0\b)+", "0", " ".join(words))


def missing_lines(shown, output):
    real = [shape_of(line) for line in output.splitlines()]

    def is_there(line):
        pattern = ".*".join(re.escape(part.strip()) for part in shape_of(line).split("..."))
        return any(re.match(pattern, each) for each in real)

    return [line for line in shown if line.strip(". ") and not is_there(line)]


def test_only_the_shape_of_an_output_counts():
    output = "  set-up 1.2 s, peak memory 2 GB\n  sort  3.5%\nat /a/b.cu:7\n"
    assert not missing_lines(
        ["set-up 52 ms, peak memory 380 MB", "sort 54% ##", "at ...b.cu:9"], output
    )
    assert missing_lines(["set-up 52 ms, most memory 380 MB"], output)
    assert missing_lines(["push 54% ##"], output)


PAGES_WITH_COMMANDS = [
    name
    for name in PAGES
    if any(block.commands and not block.needs & NEVER_MET for block in blocks_of(ROOT / name))
]


@pytest.mark.parametrize("name", PAGES_WITH_COMMANDS)
def test_commands(place, name, has_toolkit, tmp_path):
    home, folder = tmp_path / "home", tmp_path / "folder"
    home.mkdir()
    (folder / "build").mkdir(parents=True)
    if place.name == "package":
        (home / ".local").symlink_to(place.programs.parent)
    else:
        (folder / "build/bin").symlink_to(place.programs)
        for source in ("bench", "emulator", "examples", "tests"):
            (folder / source).symlink_to(ROOT / source)
    environment = os.environ | {
        "PATH": f"{place.programs}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HOME": str(home),
        "CUDA_VISIBLE_DEVICES": "",  # The pages show the output of a machine with no GPU.
        "OMP_WAIT_POLICY": "passive",
    }
    met = {place.name} | {tool for tool in TOOLS if shutil.which(tool)}
    if not has_toolkit:
        met -= {"nvcc", "nsys"}

    for block in blocks_of(place.docs / name):
        if block.file_name:
            (folder / block.file_name).write_text(block.text)
        for command in block.commands if block.needs <= met else []:
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command.line],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=600,
            )
            transcript = f"$ {command.line}\n{done.stdout}"
            assert done.returncode in command.statuses, transcript
            assert missing_lines(command.shown, done.stdout) == [], transcript


@cache
def help_of(*program):
    done = subprocess.run([*program, "--help"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def kassay_commands():
    return re.findall(r"^  (\w+)  ", help_of("kassay").partition("Subcommands:")[2], re.M)


def options_of(*program):
    return set(OPTION.findall(help_of(*program))) - {"--help"}


def check_without_running(words):
    """Whatever the command names must exist: a subcommand, its options, a script or a preset."""
    options = {word for word in words if OPTION.fullmatch(word)} - {"--help"}
    names = [Path(word).name for word in words]
    if words[:3] == ["python", "-m", "kassay"]:
        assert options <= options_of(sys.executable, *words[1:4])
    elif scripts := [word for word in words if word.endswith(".py") and "/" in word]:
        assert options <= options_of(sys.executable, "-B", scripts[0])
    elif words[0] == "./run":
        if words[1:] and not words[1].startswith("-"):
            assert f"./run {words[1]} " in help_of("./run")
        if words[1:2] == ["peers"]:
            assert options <= options_of(sys.executable, "-B", "bench/peers/race.py")
    elif "kassay" in names[:-1] and words[0] != "conda":
        command = words[names.index("kassay") + 1]
        assert command in kassay_commands() or command in options_of("kassay")
        assert options <= options_of("kassay", command) | options_of("kassay")
    elif "--preset" in words:
        kind = "test" if words[0] == "ctest" else "build" if "--build" in words else "configure"
        presets = json.loads((ROOT / "CMakePresets.json").read_text())[f"{kind}Presets"]
        assert words[words.index("--preset") + 1] in [preset["name"] for preset in presets]
    elif words[0].split("/")[0] in SOURCE_FOLDERS and "/" in words[0]:
        assert os.access(ROOT / words[0], os.X_OK)


@pytest.mark.parametrize("name", PAGES)
def test_every_command_names_what_exists(name):
    """This is all that is checked of the commands that are not run, and of those within a line."""
    lines = re.findall(r"`((?:kassay|\./run) [^`]+)`", prose_of(ROOT / name))
    for block in blocks_of(ROOT / name):
        assert block.needs <= NEVER_MET | PLACES | TOOLS
        if not block.language:
            hidden = re.findall(r"^(?:\$|kassay|\./run|build/\S+) .*", block.text, re.M)
            assert hidden == [], "mark this block as sh or console, so that it is run"
        lines += [command.line for command in block.commands]
    for line in lines:
        for part in line.split("&&"):
            check_without_running(shlex.split(part, comments=True))


def test_the_synopsis_has_every_command_with_its_options():
    (synopsis,) = [b.text for b in blocks_of(ROOT / "docs/commands.md") if b.language == "text"]
    synopsis = re.sub(r"\n +", " ", synopsis)
    for group, options in re.findall(r"^(\w+) is (.*)", synopsis, re.M):
        synopsis = synopsis.replace(f" {group} ", f" {options} ")
    documented = {}
    for command, rest in re.findall(r"^kassay (\w+)(.*)", synopsis, re.M):
        documented.setdefault(command, set()).update(OPTION.findall(rest))
    assert documented == {command: options_of("kassay", command) for command in kassay_commands()}
