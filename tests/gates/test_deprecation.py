import pytest

from support import PLAN

OLD = "tools/old.sh"


def message(project, files, text=f"Run `{OLD}`."):
    found = project.stage({OLD: "true\n", "tools/new.sh": "true\n", **files, PLAN: text}).findings(
        "check-plan-paths", PLAN
    )
    return found[0]["message"].removeprefix(f"DEPRECATED: {OLD} → ") if found else None


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({OLD: "#!/bin/sh\n# DEPRECATED — use new.sh\n"}, f"use tools/new.sh (per {OLD}:2)"),
        ({OLD: "# Deprecated.\n\ndef a():\n    pass\n"}, f"no replacement is named (per {OLD}:1)"),
        ({OLD: "# This script is obsolete.\n"}, f"no replacement is named (per {OLD}:1)"),
        ({OLD: "# Do NOT use. See tools/new.sh\r\n"}, f"use tools/new.sh (per {OLD}:1)"),
        ({"tools/README.md": "# Tools\n\n> **Deprecated — use `bin/` instead**\n"}, "use bin/ (per tools/README.md:3)"),
        ({"tools/README.md": "---\nstatus: deprecated\n---\n"}, "no replacement is named (per tools/README.md:2)"),
        ({"tools/index.md": "Status: Superseded by [b](new.sh)\n"}, "use tools/new.sh (per tools/index.md:1)"),
        (
            {"tools/README.md": "\n" * 30 + "| `old.sh` | Deprecated; use `new.sh` |\n"},
            "use tools/new.sh (per tools/README.md:31)",
        ),
        ({"AGENTS.md": f"- `{OLD}` is retired; use `tools/new.sh`.\n"}, "use tools/new.sh (per AGENTS.md:1)"),
        ({"CLAUDE.md": f"Do not use `{OLD}`.\n"}, "no replacement is named (per CLAUDE.md:1)"),
        (
            {"CONTRIBUTING.md": "The `tools/` folder is deprecated.\n"},
            "no replacement is named (per CONTRIBUTING.md:1)",
        ),
        (
            {".plan-gates.yaml": "# ours\nretired:\n  tools/o*.sh: make lint\n"},
            "use make lint (per .plan-gates.yaml:3)",
        ),
        ({"tools/new.sh": "#!/bin/sh\n# Replaces old.sh.\n"}, "use tools/new.sh (per tools/new.sh:2)"),
    ],
)
def test_each_source_is_cited(project, files, expected):
    assert message(project, files) == expected


@pytest.mark.parametrize(
    "files",
    [
        {OLD: "# Warns callers who pass a deprecated option.\n"},
        {OLD: "# Deprecated options are listed below\nDEPRECATED=1\n"},
        {OLD: "# Do not use sudo here.\n"},
        {OLD: "\n" * 15 + "# DEPRECATED\n"},
        {OLD: "// Deprecated: use Next.\nfunc Old() {}\n"},
        {OLD: "# Deprecated: use b.\ndef a():\n    pass\n"},
        {OLD: "# DEPRECATED\n# Kept for old callers.\n@cache\nasync def a():\n    pass\n"},
        {OLD: "import os\n\n# DEPRECATED: kept for old callers.\nsep = os.sep\n"},
        {OLD: "# Warns of each option that is\n# deprecated.\n"},
        {OLD: "def a():\n    '''Deprecated: use b.'''\n"},
        {"tools/README.md": "---\ndeprecated: false\n---\n# Tools\n\n## Deprecated\n"},
        {"tools/README.md": "`old.sh` - finds deprecated calls\n"},
        {"AGENTS.md": f"`tools/older.sh` is retired; use `{OLD}`.\nDo not use `{OLD}` in CI.\n"},
        {"tools/new.sh": "# Replaces old.sh.\n# DEPRECATED\n"},
        {"README.md": "> Deprecated: this project has moved.\n"},
    ],
)
def test_the_word_alone_retires_nothing(project, files):
    assert message(project, files) is None


@pytest.mark.parametrize(
    "text",
    [
        f"Migrate callers from `{OLD}`.",
        f"Delete `{OLD}`.",
        f"Replace `{OLD}` with `tools/new.sh`.",
        f"- Background: `{OLD}`. It is deprecated, and stays as it is.",
    ],
)
def test_a_plan_that_leaves_the_path_is_not_at_fault(project, text):
    assert message(project, {OLD: "# DEPRECATED\n"}, text) is None
