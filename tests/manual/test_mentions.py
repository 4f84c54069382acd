"""What the README and the manual name in their running text exists."""

import re
from pathlib import Path

import pytest

import stilo
from stilo import descriptors
from tools import references

ROOT = Path(__file__).parents[2]
OPTIONS = {
    name: {"--help", *(option for each in command.params for option in each.opts + each.secondary_opts)}
    for name, command in references.every_command()
}


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_commands_options_targets_and_links(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    for code in re.findall(r"`([^`]+)`", prose):
        allowed = set().union(*OPTIONS.values())
        if command := re.match(r"stilo( [a-z]+)+", code):
            allowed = OPTIONS[command[0]]
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", code)) <= allowed, code
        if target := re.match(r"make (\w+)", code):
            assert f"\n{target[1]}:" in (ROOT / "Makefile").read_text(), code
    assert [link for link in re.findall(r"\]\(([\w./-]+)[#)]", prose) if not (page.parent / link).exists()] == []


def test_the_references_leave_nothing_out():
    def written(name):
        return references.on_page_markdown(f"<!-- generated: {name} -->")

    assert sorted(re.findall(r"(?m)^\| `(.*?)`", written("features"))) == sorted(descriptors.BUILT_IN)
    assert sorted(re.findall(r"(?m)^\| `(.*?)`", written("python"))) == list(stilo.__all__)
    assert set(OPTIONS) - set(re.findall("(?m)^## (.*)", written("commands"))) == {"stilo corpus", "stilo reproduce"}
