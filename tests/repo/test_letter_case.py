"""A name may be typed in any letter case, where the disk ignores case."""

import pytest

from plan_gates.repo.disk import Disk
from support import PLAN

FAULTY = "Modify `src/gone.py`.\n"


@pytest.fixture
def code(project):
    return project.commit({"src/app.py": ""})


@pytest.fixture
def disk_ignores_case(code, monkeypatch):
    """Play such a disk, where the tests do not run on one."""
    if not (code.root / "SRC").exists():
        monkeypatch.setattr(Disk, "ignores_case_of", lambda disk, path: True)


@pytest.mark.usefixtures("disk_ignores_case")
@pytest.mark.parametrize("typed", ["Docs/plans/work.md", "docs/plans/WORK.md", "DOCS"])
def test_the_staged_text_is_judged(code, typed):
    code.stage({PLAN: FAULTY}).write({PLAN: "Mended, but not staged.\n"})
    assert code.kinds("plan-gates check", "--staged", typed) == [("path_missing", "src/gone.py")]


@pytest.mark.usefixtures("disk_ignores_case")
def test_a_draft_is_known_by_the_place_that_the_disk_gives_it(code):
    code.write({"docs/plans/archive/old.md": FAULTY, PLAN: FAULTY})
    [finding] = code.findings("check-plan-paths", "Docs/Plans/Archive/old.md", "Docs/Plans/work.md")
    assert finding["file"] == "Docs/Plans/work.md"


def test_where_case_counts_each_spelling_is_another_file(code):
    if (code.root / "SRC").exists():
        pytest.skip("needs a disk on which letter case counts")
    code.stage({"a.md": "Sound.\n"}).write({"A.MD": FAULTY})
    assert code.kinds("check-plan-paths", "A.MD") == [("path_missing", "src/gone.py")]
