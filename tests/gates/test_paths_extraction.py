"""Collecting and reading the intent, each with no repository."""

import pytest

from plan_gates.documents.source import Source
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.shape import shapes_of
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import Wording


def plan_of(text, cues=None):
    return Plan(Source("plan.md", text), Wording(cues or {}))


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
    mentions = plan_of(text).claims
    assert [mention.shape.written for mention in mentions] == written
    assert all(text.startswith(mention.shape.written, mention.start) for mention in mentions)


READINGS = {
    Action.CREATE: [
        "`x/y.py` [to-be-created] Why.",
        "[to-be-created] `x/y.py` Why.",
        "x/y.py **[TO-BE-CREATED]** Why.",
        "- Create: `x/y.py`",
        "- [ ] T001 [P] Create x/y.py",
        "Add a new module `x/y.py`.",
        "Add `x/y.py`.",
        "A new file, `x/y.py`, holds it.",
        "## Files to create\n\n### `x/y.py`",
        "Create `x/a.py`, `x/b.py` and `x/y.py`.",
        "`x/y.py` (new)",
        "`x/y.py` - the lookup cache (new)",
        "`x/y.py` will be created later.",
        "## New files\n\n- `x/y.py`",
        "**Files to create:**\n- `x/y.py` - holds the cache",
        "- Create:\n  - `x/y.py`",
        "| File | Action |\n|-|-|\n| `x/y.py` | Create |",
        "| Action | File |\n|-|-|\n| NEW | x/y.py |",
        "```\nx/\n└── y.py  # NEW\n```",
        "```sh\ntouch x/y.py\n```",
        "```sh\ncat > x/y.py <<EOF\nEOF\n```",
        "`x/y.py` を作成する",
    ],
    Action.WRITE: [
        "Create the model in `x/y.py`.",
        "Write a failing test in `x/y.py`.",
        "Move `x/a.py` to `x/y.py`.",
        "Implement RetryPolicy in `x/retry_policy.py`.",
    ],
    Action.USE: [
        "Modify `x/y.py`.",
        "Add a column in `x/y.py`.",
        "Add tests to `x/y.py`.",
        "Add 4 new buckets to `x/y.py`.",
        "`x/y.py` - add metadata",
        "Remove the flag from `x/y.py`.",
        "Create a cache, following `x/y.py`.",
        "Create a parser like the one in the existing `x/y.py`.",
        "Create `x/a.py`. Then see `x/y.py`.",
        "Create `x/a.py` and update `x/y.py`.",
        "Replace `x/y.py`'s header.",
        "Create a cache like `x/y.py`.",
        "Fix `x/y.py`, where the header is missing.",
        "This plan implements `x/y.py`.",
        "Add an optional `id` to `x/y.py`.",
        "ルーターを `x/y.py` から削除する",
        "The bug is at x/y.py:12.",
        "[the cache](x/y.py)",
        "## New files\n\n- Modify: `x/y.py`",
        "| File | Change |\n|-|-|\n| `x/y.py` | Add a retry |",
        "Update `x/y.py` to read `x/a.py` if present.",
    ],
    Action.REMOVE: ["Delete `x/y.py`.", "Rename `x/y.py` to `x/b.py`.", "`x/y.py` is deleted.", "`git rm x/y.py`"],
    Action.ALLOW_ABSENCE: [
        "Update `x/y.py` if it exists.",
        "If `x/y.py` exists, read it.",
        "The old `x/y.py`.",
        "`test ! -f x/y.py`",
    ],
    Action.ILLUSTRATE: ["Any module (e.g. `x/y.py`).", "Do not create `x/y.py`.", "## Non-goals\n\n- `x/y.py`"],
    Action.LIST: ["- Test: `tests/y.py`", "---\nfiles_modified:\n  - x/y.py\n---\n"],
    Action.MENTION: ["## Files\n\n- `x/y.py`", "`x/y.py`, `x/b.py` (new)", "Implement retries in `x/y.py`."],
}


@pytest.mark.parametrize(("intent", "text"), [(intent, text) for intent, texts in READINGS.items() for text in texts])
def test_intent(intent, text):
    plan = plan_of(text)
    [mention] = [each for each in plan.claims if each.shape.path.endswith("y.py")]
    assert plan.cue_of(mention).action is intent


def test_a_project_adds_cues_in_its_own_language():
    plan = plan_of("Die Datei `x/y.py` anlegen.", {"creates": ["Anlegen"]})
    assert plan.cue_of(plan.claims[0]).action is Action.CREATE
