"""The pages, opened from disk in headless Chromium."""

import os
import re
import shutil
from urllib.parse import unquote

import pytest

from scripted_reviewer import QUOTE
from support import FEATURE, scripted

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = "<script>document.title='ran'</script><img src=x.png> ![i](y.png) [l](javascript:void(0)) `<b>`"


@pytest.fixture
def pages(shop):
    shop.replace(f"{FEATURE}/plan.md", "# Export", f"# {MARKUP}")
    point = {"grade": "F", "gap": MARKUP, "suggestion": MARKUP, "edit": {"quote": QUOTE, "replacement": MARKUP}}
    shop.run("plan-gates", "review", *scripted({"*": ["C"]}))
    shop.run("plan-gates", "review", *scripted({"DX Engineer": [{"DX1": point, "key_finding": MARKUP}]}))
    return sorted((shop.root / "docs/shield").rglob("*.html"))


def test_text_stays_text_and_every_link_of_ours_leads_somewhere(pages):
    assert len(pages) > 10
    for page in pages:
        text = page.read_text()
        assert not re.search(r"<(script|img|link|iframe)|href=\"(?!\.|[\w-]+[./])", text), page
        assert all((page.parent / unquote(link)).exists() for link in re.findall(r'href="([^"]+)"', text)), page


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium on PATH")
def test_the_summary_in_a_browser(shop, pages, tmp_path):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync"
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    page = [each for each in pages if each.name == "summary.html"][-1]
    dom = shop.spawn(
        BROWSER, *flags.split(), *as_root, f"--user-data-dir={tmp_path / 'browser'}", "--dump-dom", page.as_uri()
    ).out
    assert "<title>Review — order-export-20260310</title>" in dom
    headings = [text.strip() for text in re.findall(r"<h[12]>([^<]+)", dom)]
    assert headings[:4] == ["Needs Work", "P0 — Must Fix", "Scorecard", "Score across runs"]
    assert "2.00 · Needs Work" in dom
    assert '<div class="added">+&lt;script&gt;' in dom
