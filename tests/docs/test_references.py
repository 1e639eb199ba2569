"""What the manual links to or names is there."""

import json
import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest

from manual import PAGES, ROOT, tokens

each_page = pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)


def links(page):
    spans = (span for token in tokens(page) for span in token.children or ())
    return [urlsplit(target) for span in spans if (target := span.attrs.get("href") or span.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    titles = (parsed[at + 1] for at, token in enumerate(parsed) if token.type == "heading_open")
    texts = ("".join(span.content for span in title.children) for title in titles)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def resolves(page, link):
    target = page.parent / unquote(link.path) if link.path else page
    return target.exists() and (not link.fragment or unquote(link.fragment) in anchors(target))


@each_page
def test_relative_links_and_anchors_resolve(page):
    assert [link.geturl() for link in links(page) if not link.scheme and not resolves(page, link)] == []


@each_page
def test_the_files_scripts_and_extras_that_it_names_exist(page):
    text = page.read_text(encoding="utf-8")
    paths = re.findall(r"(?<![\w/.-])(?:bench|e2e|py|scripts|tests|web|\.ci|\.github)/[\w./-]*\w", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []

    scripts = json.loads((ROOT / "package.json").read_bytes())["scripts"]
    assert set(re.findall(r"npm run ([\w:]+)", text)) <= scripts.keys()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    named = re.findall(r"(?:\"\.|pocketjudge|\.whl)\[([a-z,]+)]", text)
    assert {extra for group in named for extra in group.split(",")} <= project["optional-dependencies"].keys()


def test_the_readme_lists_every_page():
    listed = {ROOT / link.path for link in links(ROOT / "README.md")}
    assert [page.name for page in PAGES[1:] if page not in listed] == []
