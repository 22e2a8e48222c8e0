"""Links between the Markdown pages lead to files and headings that exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
READMES = [ROOT / folder / "README.md" for folder in (".", "benchmarks", "examples")]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path if path else page), anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page in (*READMES, *MANUAL)
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page_of_the_manual():
    assert set(MANUAL) <= {target for target, _ in local_links(ROOT / "README.md")}
