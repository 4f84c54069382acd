"""Every block of code in the README and the manual runs, and prints what the page shows.

The README installs Stilo in a fresh clone, and the other pages use that installation from folders of their own. The
corpus comes from a stand-in for GitHub, and is thinned so that the long commands are short.
"""

import doctest
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from mirror import at_their_origins, packed, serving

from stilo.corpus import public
from stilo.corpus.public.fetching import write_table
from stilo.descriptors.plugins.loading import ENTRY_POINTS
from tools.list_corpus import read

pytestmark = pytest.mark.manual

ROOT = Path(__file__).parents[2]
IN_THE_CLONE = ("index.md", "contributing.md")
PAGES = sorted(ROOT.glob("docs/*.md"), key=lambda page: (page.name != "index.md", page.name == "contributing.md", page))
SERVERS = {"stilo serve": 8470, "dask scheduler": 8786, "dask worker": None}
"""Commands that run until they are stopped, and the port at which each is ready."""
SMALL = {"MUTATIONS": "100", "EVERY": "20", "PARTS": "size"}
THINNED_TO = (
    "craigsapp/bach-370-chorales",
    "craigsapp/chopin-mazurkas",
    "craigsapp/chopin-preludes",
    "craigsapp/joplin",
)
OUTPUT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


class Reader:
    """Someone who types in a page's examples, one after another."""

    def __init__(self, folder, environment, stack):
        self.place, self.stack = {"cwd": folder, "env": environment}, stack

    def follow(self, page):
        for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
            if block.type == "fence":
                getattr(self, block.info)(block.content)

    def run(self, command, text=None):
        done = subprocess.run(["bash", "-ec", command], input=text or "", capture_output=True, text=True, **self.place)
        assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        return done.stdout

    def sh(self, lines):
        for line in lines.splitlines():
            if server := next(filter(line.startswith, SERVERS), None):
                self.start(line, SERVERS[server])
            elif not line.startswith("make test"):  # CI runs that itself.
                self.place["env"]["PATH"] = self.run(f'{line}\necho; echo "$PATH"').splitlines()[-1]
            if "corpus fetch" in line:
                (thin_josquin if "josquin" in line else thin)(self.place["cwd"] / "stilo-data")

    def start(self, line, port):
        process = self.stack.enter_context(subprocess.Popen(["bash", "-ec", line], process_group=0, **self.place))
        self.stack.callback(os.killpg, process.pid, signal.SIGKILL)
        while port:
            assert process.poll() is None, line
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.1)

    def console(self, session):
        for command, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", session):
            printed = self.run(command)
            assert doctest.OutputChecker().check_output(shown, printed, OUTPUT), f"{command}\n{printed}"

    def python(self, code):
        self.run("python -", code)

    def pycon(self, session):
        (self.place["cwd"] / "session.txt").write_text(session, encoding="utf-8")
        self.run("python -m doctest -o ELLIPSIS -o NORMALIZE_WHITESPACE session.txt")

    def toml(self, text):
        assert ENTRY_POINTS in tomllib.loads(text)["project"]["entry-points"]

    def csv(self, table):
        (self.place["cwd"] / "pieces.csv").write_text(table, encoding="utf-8")


def widen(data, rows):
    """These files stand in for the wide corpus, which the mirror does not have, and their rags for other music."""
    paths = {(row.source, row.origin): data / "corpus" / row.path for row in rows.itertuples()}
    files = [file for file in public.files("wide") if (file.source.source, file.origin) in paths]
    for file in files:
        (data / file.path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(paths[file.source.source, file.origin], data / file.path)
    listed = [file.row | {"collection": f"collection {number % 6}"} for number, file in enumerate(files)]
    other = {"genre": "not-classical", "period": "", "composer": ""}
    write_table([row | other if row["genre"] == "rag" else row for row in listed], data / public.SETS["wide"])


def thin(data):
    if (manifest := data / "corpus" / "manifest.csv").exists():
        rows = read(manifest)
        (rows := rows[rows.source.isin(THINNED_TO)].groupby("source").head(10)).to_csv(manifest, index=False)
        widen(data, rows)
        rows = read(thesis := manifest.with_name("thesis.csv"))
        rows.groupby("genre").head(3).to_csv(thesis, index=False)
    rows = read(styles := data / "styles7" / "manifest.csv")
    rows[:7].groupby("style").head(2).to_csv(styles, index=False)


def thin_josquin(data):
    rows = read(manifest := data / public.SETS["josquin"]).drop_duplicates("work")
    rows[rows.genre == "mass"].groupby(["source", "composer"]).head(6).to_csv(manifest, index=False)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The project as it stands, as a repository with no `../shared` beside it."""
    folder = tmp_path_factory.mktemp("stranger") / "stilo"
    ignored = [line.strip("/") for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", *ignored))
    commit = "git -c user.name=stilo -c user.email=stilo@localhost commit -qm Stilo"
    subprocess.run(f"git init -q && git add . && {commit}", shell=True, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def environment(shared):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "SHARED", "DATA"))}
    path = [folder for folder in os.get_exec_path() if sys.prefix == sys.base_prefix or sys.prefix not in folder]
    with serving(packed(shared, "josquin") | at_their_origins(shared)) as server:
        yield inherited | SMALL | {"PATH": os.pathsep.join(path), "STILO_MIRROR": server.url, "HOST": "127.0.0.1"}


@pytest.fixture(scope="module")
def installed(clone, environment):
    """The environment after the README."""
    with ExitStack() as stack:
        Reader(clone, environment, stack).follow(ROOT / "README.md")
    return environment


def test_the_readme(installed, clone):
    assert shutil.which("stilo", path=installed["PATH"]) == str(clone / ".venv" / "bin" / "stilo")
    assert len(list(clone.glob("sorted/*/*"))) == 4


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda p: p.name)
def test_a_page(page, installed, clone, shared, tmp_path):
    for folder in ("examples", "docs"):
        shutil.copytree(clone / folder, tmp_path / folder)
    for dance in ("waltz", "mazurka"):
        (tmp_path / "dances" / dance).mkdir(parents=True)
        for piece in sorted((shared / "corpus" / dance).iterdir())[:100:10]:
            shutil.copy(piece, tmp_path / "dances" / dance)
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))  # Pip keeps its downloads.
    with ExitStack() as stack:
        own_home = installed | {"HOME": str(tmp_path), "XDG_CACHE_HOME": cache}
        reader = Reader(clone if page.name in IN_THE_CLONE else tmp_path, own_home, stack)
        if page.name == "contributing.md":
            reader.sh("stilo corpus fetch")
        reader.follow(page)
