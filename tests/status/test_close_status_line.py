import os

import pytest

from closing import ARCHIVED, LINE, STEPS, close, is_clean, states
from support import PLAN


@pytest.mark.parametrize(
    ("head", "closed"),
    [
        ("# T\n", f"# T\n\n{LINE}\n"),
        ("# T\nText.\n", f"# T\n\n{LINE}\n\nText.\n"),
        ("T\n===\n", f"T\n===\n\n{LINE}\n"),
        ("## Steps\n", f"{LINE}\n\n## Steps\n"),
        ("No title.\n", f"{LINE}\n\nNo title.\n"),
        ("---\nname: T\n---\n", f"---\nname: T\n---\n\n{LINE}\n"),
        ("---\nstatus: active\nname: T\n---\n", "---\nstatus: done\nname: T\n---\n"),
        ("---\nstatus: 'in_progress' # why\n---\n", "---\nstatus: 'done' # why\n---\n"),
        ("---\nstatus:\nname: T\n---\n", "---\nstatus: done\nname: T\n---\n"),
        ("# T\n\n**Status**: In progress  \nBy: me\n", "# T\n\n**Status**: Done  \nBy: me\n"),
        ("# T\n\n> **Status: DRAFT** (see below)\n", "# T\n\n> **Status: Done. Was: DRAFT** (see below)\n"),
        ("# T\n\n- Status: 🚧 **Draft**\n", "# T\n\n- Status: Done\n"),
        ("# T\n\n**Status:** `draft` | **Owner:** me\n", "# T\n\n**Status:** `done` | **Owner:** me\n"),
        ("# T\n\nStatus: Phase 1 complete, phase 2 pending\n", "# T\n\nStatus: Done\n"),
        ("# T\n\nStatus: we do this first of all\n", "# T\n\nStatus: Done. Was: we do this first of all\n"),
        (
            "# T\n\nStatus: in [review](https://a.example)\n",
            "# T\n\nStatus: Done. Was: in [review](https://a.example)\n",
        ),
        ("# T\n\n- [ ] Status: add the column\n", f"# T\n\n{LINE}\n\n- [ ] Status: add the column\n"),
        ("# T\n\n## Status\n\nProposed.\n", "# T\n\n## Status\n\nDone.\n"),
        ("# T\n\n## Status\n\n- Owner: me\n", "# T\n\n## Status\n\nDone\n\n- Owner: me\n"),
        ("# T\n\n## Status\n## Steps\n", "# T\n\n## Status\n\nDone\n\n## Steps\n"),
        ("# T\n\n|A|B|\n|-|-|\n| Status | Draft |\n", "# T\n\n|A|B|\n|-|-|\n| Status | Done |\n"),
        ("# T\n\nMe **Status**: Draft **By:** me\n", "# T\n\nMe **Status**: Done **By:** me\n"),
        ("# T\n\n|By|Status|\n|-|-|\n|me|Draft|\n", "# T\n\n|By|Status|\n|-|-|\n|me|Done|\n"),
        ("# T\n\n|Id|Status|\n|-|-|\n|1|new|\n|2|new|\n", f"# T\n\n{LINE}\n\n|Id|Status|\n|-|-|\n|1|new|\n|2|new|\n"),
        ("# T\n\n|Status|Draft|\n|-|-|\n|By|me|\n", "# T\n\n|Status|Done|\n|-|-|\n|By|me|\n"),
        ("# T\n\n|Status|By|\n|-|-|\n|Draft|me|\n", "# T\n\n|Status|By|\n|-|-|\n|Done|me|\n"),
        ("## Metadata\n\n|A|B|\n|-|-|\n|**Status**|`draft`|\n", "## Metadata\n\n|A|B|\n|-|-|\n|**Status**|`done`|\n"),
        ("# T\n\n> **Status: DRAFT**\n", "# T\n\n> **Status: DONE**\n"),
        ("# T\n\nStatus: Blocked, do not ship\n", "# T\n\nStatus: Done. Was: Blocked, do not ship\n"),
    ],
)
def test_it_sets_the_status_in_the_plans_own_style(project, head, closed):
    close(project.commit({PLAN: f"{head}\n{STEPS}"}), "--yes", PLAN)
    assert project.read(PLAN) == f"{closed}\n{STEPS}"
    assert states(project) == {PLAN: "finished"}


@pytest.mark.parametrize(
    "head",
    [
        "# T\n\nStatus: Draft, see [why](https://a.example), phase 2 pending\n",
        "# T\n\nStatus: Draft (phase 2 is pending until billing has sent us the new price list)\n",
        '+++\ntitle = "T"\n+++\n# T\n',
    ],
)
def test_it_erases_no_remark_and_breaks_no_front_matter(project, head):
    result = close(project.commit({PLAN: f"{head}\n{STEPS}"}), "--yes", PLAN, status=2)
    assert "Set it to `done` by hand" in result.err
    assert is_clean(project)


def test_it_keeps_the_byte_order_mark_the_line_ends_and_the_mode(project):
    (project.write({PLAN: "\ufeff# T\r\n\r\n[a](../a.md)"}).root / PLAN).chmod(0o755)
    close(project.commit(), "--yes", "--archive", PLAN)
    assert project.read(ARCHIVED) == f"\ufeff# T\r\n\r\n{LINE}\r\n\r\n[a](../../a.md)"
    assert os.access(project.root / ARCHIVED, os.X_OK)
