"""The HTML pages. They hold no script and load nothing; text from plans and models is escaped."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from plan_gates.core.text import printable
from plan_gates.data import data_text
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.engine.fixing import Change, diff_lines
from plan_gates.review import reports
from plan_gates.review.folder import past_score, run_order, runs_of
from plan_gates.review.manifest import ARTIFACTS
from plan_gates.review.result import PRIORITIES, Review
from plan_gates.review.scoring import Score


class PastRun(NamedTuple):
    name: str
    score: Score | None
    link: str  # from the feature's folder


def _with_code(text: str) -> Markup:
    pieces = re.split(r"`([^`]+)`", printable(" ".join(text.split())))
    return Markup().join(Markup("<code>%s</code>") % each if n % 2 else escape(each) for n, each in enumerate(pieces))


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A plan's relative links would lead nowhere from here, so they stay text."""
        return url.startswith(("https://", "http://")) or url == "../summary.html"


def _from_markdown(text: str) -> Markup:
    parser = _Markdown("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
    return Markup(parser.render("\n".join(map(printable, text.split("\n")))))


_TEMPLATES = Environment(
    loader=FunctionLoader(lambda name: data_text(f"pages/{name}")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"text": _with_code, "markdown": _from_markdown, "printable": printable}


def history(workspace: Workspace, feature: str) -> list[PastRun]:
    def past(run: str) -> PastRun:
        page, folder = f"outputs/reviews/plan/{run}/summary.html", f"reviews/plan/{run}"
        link = page if workspace.exists(f"{feature}/{page}") else f"{folder}/summary.md"  # pages are seldom committed
        return PastRun(run, past_score(workspace, f"{feature}/{folder}"), link)

    return [past(run) for run in runs_of(workspace, feature)]


def review_pages(workspace: Workspace, review: Review, enhanced: Source) -> Iterator[tuple[str, str]]:
    """Each page's name within the run's folder, and its content."""
    subject = review.subject
    shared = {
        "title": f"Review — {subject.name}",
        "review": review,
        "diff": list(diff_lines(Change(Source("", subject.editable.text), Source("", enhanced.text))))[2:],
    }
    runs = [run for run in history(workspace, subject.folder) if run_order(run.name) <= run_order(review.run)]
    yield "summary.html", _render("summary.html", up="", runs=runs, priorities=PRIORITIES, reports=reports, **shared)
    yield "enhanced-plan.html", _render("plan.html", up="", text=enhanced.text, **shared)
    for opinion in review.opinions:
        if opinion.was_asked:
            text = reports.detailed(opinion).replace("(../summary.md)", "(../summary.html)", 1)
            yield f"detailed/{opinion.persona.slug}.html", _render("detailed.html", up="../", text=text, **shared)


def index_page(workspace: Workspace, output_dir: str, features: list[dict[str, Any]]) -> str:
    rows = [{**each, "runs": history(workspace, posixpath.join(output_dir, each["name"]))} for each in features]

    def recency(row: dict[str, Any]) -> tuple[str, int]:
        dated = re.search(r"-(\d{4})(\d\d)(\d\d)$", row["name"])
        return max([("-".join(dated.groups()) if dated else "", 0), *(run_order(run.name) for run in row["runs"])])

    return _render(
        "index.html",
        title="Plans",
        features=sorted(rows, key=recency, reverse=True),
        artifact_files=ARTIFACTS,
        review=None,
    )


def _render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
