"""What each way of wording a step comes to, when its file is absent."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import PLAN, Project

BLOCKS, WARNS, PASSES = "blocks", "warns", "passes"
FILES = {
    "src/app.py": "app = 1\n",
    "src/a.py": "a = 1\n",
    "tests/test_app.py": "pass\n",
    ".specify/a.md": "",
    ".claude/a.md": "",
}

NEEDS_IT = [
    "Modify `src/y.py`",
    "- Modify: `src/y.py`",
    "Update the header of `src/y.py`",
    "Add a column in `src/y.py`",
    "Add tests to `src/y.py`",
    "Add 4 new buckets to `src/y.py`",
    "Add an optional id to `src/y.py`",
    "Remove the flag from `src/y.py`",
    "Create a parser like the one in the existing `src/y.py`",
    "Create `src/b.py`. Then see `src/y.py`",
    "Create `src/b.py` and update `src/y.py`",
    "Update the example in `src/y.py`",
    "Modify `lib/y.py`",
    "Run `scripts/y.py`",
    "Modify `tests/test_y.py`",
    "The bug is at `src/y.py:12`",
]
MAKES_IT = [
    "- Create: `src/y.py`",
    "- [ ] T001 [P] Create `src/y.py`",
    "Add a new module `src/y.py`",
    "Add `src/y.py`",
    "A new file, `src/y.py`, holds it",
    "Create `src/b.py`, `src/c.py` and `src/y.py`",
    "Create the model in `src/y.py`",
    "Write a failing test in `tests/test_y.py`",
    "Implement RetryPolicy in `src/retry_policy.py`",
    "Implement the DB layer in `src/db.py`",
    "Move `src/a.py` to `src/y.py`",
    "Delete `src/y.py`",
    "Rename `src/y.py` to `src/b.py`",
    "Do not create `src/y.py`",
    "Add a test to `src/y.py` (create the file if needed)",
]
VERDICTS = {
    BLOCKS: [
        *NEEDS_IT,
        "`src/y.py` - add metadata",
        "Replace `src/y.py`'s header.",
        "Fix `src/y.py`, where the header is missing.",
        "ルーターを `src/y.py` から削除する",
        "[the cache](../../src/y.py)",
        "## New files\n\n- Modify: `src/y.py`",
        "| File | Change |\n|-|-|\n| `src/y.py` | Add a retry |",
        "Update `src/y.py` to read `src/a.py` if present.",
        "Reuse the existing helper in `src/y.py` [to-be-created] to compute it.",
        "```md\n# Plan\n\n```sh\nmake\n```\n\nEdit `src/y.py`.\n```\n",
        "Refactor `src/\ny.py` first.",
        "Follow [it](../../src/app.py/steps/one).",
    ],
    WARNS: [
        "- Notes of the first run: `src/y.md`",
        "This template is filled in by a command. See `.specify/templates/commands/plan.md`.",
        "## Files\n\n- `src/y.py`",
        "Modify `src/tax/y.py` and `src/fx/y.py`.",
        "Modify the handler, probably `src/y.py`.",
        "Modify `src/y.py` or the main module.",
        "Modify `src/y.py` (or wherever the handler lives).\n\n```sh\ngit add src/y.py\n```",
        "Create `src/b.py`. The server reads `src/y.json` when it starts.",
        "Create `src/b.py` and `src/c.py`.\n\n## Layout\n\n- `src/b.py`\n- `src/y.py`",
    ],
    PASSES: [
        "@./.claude/get-shit-done/workflows/execute-plan.md",
        "Create `src/b.py`. Modify `billing-service/y.py`.",
        "No existing guide: `src/y.md` is absent.",
        "```\nsrc:\n  .claude/a.md  -> add a section\n```",
        *MAKES_IT,
        "`src/y.py` [to-be-created] Holds it. Modify `src/y.py`.",
        "[to-be-created] `src/y.py` Holds it.",
        "## Files to create\n\n### `src/y.py`",
        "`src/y.py` (new)",
        "`src/y.py` - the lookup cache (new)",
        "`src/y.py` will be created later.",
        "**Files to create:**\n- `src/y.py` - holds the cache",
        "## Expected Output\n\n- `src/y.py`",
        "| Action | File |\n|-|-|\n| NEW | src/y.py |",
        "```\nsrc/\n└── y.py  # NEW\n```",
        "```sh\ntouch src/y.py\n```",
        "```sh\ncat > src/y.py <<EOF\nEOF\n```",
        "`src/y.py` を作成する",
        "`src/y.py` is deleted.",
        "`git rm src/y.py`",
        "Update `src/y.py` if it exists.",
        "If `src/y.py` exists, read it.",
        "The old `src/y.py`.",
        "We no longer have a `src/y.py`.",
        "`test ! -f src/y.py`",
        "Any module (e.g. `src/y.py`).",
        "## Non-goals\n\n- Modify `src/y.py`",
        "- Test: `tests/test_y.py`",
        "Put it in `tests/test_y.py` (extend existing file or create new).",
        "```md\nEdit `src/y.py`.\n```\n\nThat was an example.\n\n```sh\nmake\n```\n",
        "Refactor `src/\napp.py` first.",
        "Import `./y.js` there.",
        "Create/update `src/y.py`.",
        "Do not create a `src/y.py`.",
        "`src/y.py` - add a tab (if it exists)",
        "Load `tests/big model v7.mdl`.",
        "Use `src/app.py/a.py`.",
    ],
}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("code")).commit(FILES)


def verdict(project, text):
    severities = {each["severity"] for each in project.write({PLAN: text}).findings("check-plan-paths", PLAN)}
    return BLOCKS if severities - {"warn"} else WARNS if severities else PASSES


@pytest.mark.parametrize(("expected", "text"), [(each, text) for each, texts in VERDICTS.items() for text in texts])
def test_the_verdict(code, expected, text):
    assert verdict(code, text) == expected


HEADINGS = ["Steps", "Update the examples", "Return a Future", "Task 3: Migrate the example app", "Context", "Phase 2"]
ENDINGS = [".", " to log a warning if missing.", ", as the team agreed.", " so that it will be faster.", " today."]


@settings(max_examples=250)
@given(st.sampled_from(NEEDS_IT + MAKES_IT), st.sampled_from(HEADINGS), st.sampled_from(ENDINGS), st.booleans())
def test_a_harmless_heading_a_trailing_clause_or_dropped_backticks_change_no_verdict(code, step, heading, ending, bare):
    text = f"## {heading}\n\n{step.replace('`', '') if bare else step}{ending}\n"
    assert verdict(code, text) == (BLOCKS if step in NEEDS_IT else PASSES)


@pytest.mark.parametrize(
    ("step", "expected"), [("`src/y.py` anlegen. Modify `src/y.py`.", PASSES), ("`src/y.py` ändern.", BLOCKS)]
)
def test_a_projects_own_cues_are_decisive(project, step, expected):
    project.commit(FILES | {".plan-gates.yaml": "paths:\n  cues:\n    creates: [Anlegen]\n    edits: [ändern]\n"})
    assert verdict(project, f"Create `src/b.py`.\n\n{step}") == expected


def test_v_names_the_row_that_decided(code):
    assert (
        "missing: a step needs it" in code.write({PLAN: "Modify `src/y.py`."}).run("check-plan-paths", "-v", PLAN).out
    )


def test_a_file_that_is_called_existing_is_not_advised_to_be_new(code):
    for_existing, for_plain = [
        code.write({PLAN: f"Modify {word} `src/y.py`."}).findings("check-plan-paths")[0]["fix"]
        for word in ("the existing", "")
    ]
    assert '"(new)"' not in for_existing
    assert '"(new)"' in for_plain
    assert "[to-be-created]" in code.findings("check-plan-paths", "--strict")[0]["fix"]


@pytest.mark.parametrize(
    ("written", "hint"),
    [
        ("src/order.py", "src/orders.py"),
        ("src/check_deps.py", "src/deps_check.py"),
        ("lib/orders.py", "src/orders.py"),
        ("web/Card.ts", "web/Card.tsx"),
        ("src/ledger/mod.rs", "src/ledger.rs"),
        ("src/code_check.py", None),
        ("src/orders_test.py", None),
        ("docs/03-cart.md", None),
        ("web/README.md", None),
    ],
)
def test_a_hint_is_given_only_when_it_is_likely(project, written, hint):
    names = ["src/orders.py", "src/deps_check.py", "src/ledger.rs", "web/Card.tsx", "docs/02-cart.md", "docs/README.md"]
    [finding] = project.stage(dict.fromkeys(names, "") | {PLAN: f"Modify `{written}`."}).findings("check-plan-paths")
    assert (finding["fix"].split("`")[1] if finding["fix"].startswith("Did you") else None) == hint
