"""Every relative link of the docs leads somewhere, and every page and picture is linked to."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = (text for start, text in pairwise(tokens_of(page)) if start.type == "heading_open")
    words = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in words}


def links_of(page):
    """Each relative link and picture: as written, its file and its anchor."""
    for part in (part for token in tokens_of(page) for part in token.children or ()):
        written = part.attrGet("href") or part.attrGet("src")
        if written and not (url := urlsplit(written)).scheme:
            yield written, (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


def broken_links_of(page):
    return [
        written
        for written, file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    assert broken_links_of(page) == []


def test_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    (tmp_path / "there.md").write_text("# PostgreSQL's `own` tools\n\n```sh\n# comment\n```\n")
    page = tmp_path / "here.md"
    page.write_text(
        "# Top\n\n[a](#top) [b](there.md#postgresqls-own-tools) [c](https://example.org/)\n"
        "[d](gone.md) ![e](gone.png) [f](#gone)\n\n| table |\n|---|\n| [g](there.md#comment) |\n"
    )
    assert broken_links_of(page) == ["gone.md", "gone.png", "#gone", "there.md#comment"]


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for _, file, _ in links_of(README)} == {README}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for _, file, _ in links_of(page)}
    assert set((ROOT / "docs" / "images").iterdir()) - shown == set()
