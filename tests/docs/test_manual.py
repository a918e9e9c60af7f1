"""The manual says what the product does."""

import re
import subprocess
from pathlib import Path

import pytest

from docs.generate import pages
from tests.support.service import PROGRAM

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_pages_match_the_code():
    for path, text in pages().items():
        assert path.read_text() == text, "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", ["README.md", "docs/quickstart.md"])
def test_the_examples_print_what_the_page_shows(start_service, tmp_path, name):
    """A shell block that calls the service is run, and a `text` block after it is its output."""
    service = start_service()
    (tmp_path / ".venv").symlink_to(Path(PROGRAM).parents[1])
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    page = (ROOT / name).read_text().replace("http://127.0.0.1:8000", service.url)
    examples = re.findall(r"```sh\n([^`]*)```(?:\s+```text\n([^`]*)```)?", page)
    calls = [(script, shown) for script, shown in examples if not re.match("make |export ", script)]
    assert calls
    for script, shown in calls:
        environment = {**service.environment, "KEY": service.admin_key}
        printed = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=environment)
        assert b'"about:blank"' not in printed
        for piece in shown.split("…"):
            assert piece.strip() in printed.decode()
