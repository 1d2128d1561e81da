"""Which tokens are taken for paths, with no repository."""

import pytest

from plan_gates.core.source import Source
from plan_gates.plan.extract.shape import shapes_of
from plan_gates.plan.intent.grammar import words_of
from plan_gates.plan.intent.lead_in import read_before
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import Wording


def plan_of(text):
    return Plan(Source("plan.md", text), Wording({}))


@pytest.mark.parametrize(
    ("token", "paths", "suffix"),
    [
        ("./src/a.py:12-30", ["src/a.py"], ":12-30"),
        ("/src/a.py::test_x", ["src/a.py"], "::test_x"),
        ("@docs/a.md#set-up", ["docs/a.md"], "#set-up"),
        ("src/{a,b}.py", ["src/a.py", "src/b.py"], ""),
        (r"src\util\a.py", ["src/util/a.py"], ""),
        ("app/(shop)/page.tsx", ["app/(shop)/page.tsx"], ""),
        ("https://example.com/a.py", [], ""),
        ("~/a.py", [], ""),
        ("os.path", [], ""),
        ("f(a/b)", [], ""),
    ],
)
def test_shapes(token, paths, suffix):
    assert [(shape.path, shape.suffix, shape.doubt) for shape in shapes_of(token)] == [
        (path, suffix, "") for path in paths
    ]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Edit src/a.py, (src/b.py) and **src/c_d.py**.", ["src/a.py", "src/b.py", "src/c_d.py"]),
        ("設定はsrc/a.pyにある", ["src/a.py"]),
        ("é `docs/User Guide.md`", ["docs/User Guide.md"]),
        ("[src/a.py](../b%20c.md#x) ![i](i.png)\n\n[ref]: d/e.md", ["../b%20c.md", "i.png", "d/e.md"]),
        ("| a |\n|---|\n| `src/a.py` |", ["src/a.py"]),
        (
            "---\nfiles: [src/a.py, 'src/b.py']\n---\ntext\n\n---\n\n`src/c.py`\n\n---",
            ["src/a.py", "src/b.py", "src/c.py"],
        ),
        ("<!-- `src/a.py`\n\nsrc/b.py --> src/c.py <!-- src/d.py --> ~~src/e.py~~", ["src/c.py"]),
        ("<!-- never closed\n\n`src/a.py`", ["src/a.py"]),
        ("```python\nopen('src/a.py')\n```", []),
        ("```sh\n# src/a.py\necho src/b.py\ncat <<EOF\nsrc/c.py\nEOF\ngrep 'x/y.py' \\\n src/d.py\n```", ["src/d.py"]),
        ("```console\n$ pytest tests/a.py\nFAILED tests/b.py\n```", ["tests/a.py"]),
        ("> ```sh\n> cat src/a.py\n> ```", ["src/a.py"]),
        ("```\nsrc/\n├── a.py\n└── b/\n    └── c.py\n```", ["src/", "a.py", "b/", "c.py"]),
        (
            "<task>\n  <action>\n    Edit `src/a.py`:\n    ```py\n    'x/y.py'\n\n    ```\n  </action>\n</task>",
            ["src/a.py"],
        ),
        ("<files>src/a.py, src/b.py</files>", ["src/a.py", "src/b.py"]),
        ("```markdown\n```sh\nx\n```\n`src/a.py`\n```\n`src/b.py`", ["src/b.py"]),
        ("Writes exports/<date>/a.csv daily", []),
    ],
)
def test_what_is_collected_and_where(text, written):
    claims = plan_of(text).claims
    assert [claim.shape.written for claim in claims] == written
    assert all(text.startswith(claim.shape.written, claim.start) for claim in claims)


@pytest.mark.parametrize(("words", "negation"), [("not", "not"), ("this one instead of the", "instead of")])
def test_a_negation_is_quoted_by_its_own_word(words, negation):
    assert read_before(words_of(words)).words == negation
