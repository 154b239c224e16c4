"""What the manual points to exists, and what the product offers is in the manual."""

import re

import pytest
from support.manual import PAGES, name_of
from support.running import ROOT

from exactmines_cli.main import COMMANDS

every_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((path, anchor))
    return broken


@every_page
def test_links_lead_to_files_and_headings(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`, c\n[1](#a-b-c) [2](page.md#a-b-c) [3](#gone) [4](gone.md)\n")
    assert broken_links(page) == [("", "gone"), ("gone.md", "")]


@every_page
def test_named_source_files_exist(page):
    paths = re.findall(r"`((?:exactmines|cli|tests|benchmarks|docs|examples)/[a-z_/.]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_each_command_is_named_by_a_walk_through():
    text = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*/index.md"))
    assert [command for command in COMMANDS if f"exactmines {command}" not in text] == []


def test_each_command_is_in_the_table_of_commands():
    listed = re.findall(r"^\| `(\w+)` \|", prose(ROOT / "docs/index.md"), re.MULTILINE)
    assert sorted(listed) == sorted(COMMANDS)
