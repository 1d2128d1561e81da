"""A path through a tracked link has one verdict, whether or not the clone has real links."""

import pytest

from support import PLAN, Project

LINKS = {
    "lib": "src",
    "web/shared": "../lib/util",
    "out": "build",
    "elsewhere": "../elsewhere",
    "absolute": "/opt/shop",
    "loop": "loop",
}
FILES = {"src/app.py": "a = 1\n", "src/util/text.py": "b = 1\n", "web/page.ts": "", ".gitignore": "build/\n"}


@pytest.fixture(params=["true", "false"])
def clone(request, project, tmp_path):
    project.write(FILES)
    for name, target in LINKS.items():
        (project.root / name).symlink_to(target)
    project.commit().git("clone", "-c", f"core.symlinks={request.param}", ".", tmp_path / "clone")
    return Project(tmp_path / "clone", git=False)


@pytest.mark.parametrize(
    ("path", "kinds"),
    [
        ("lib/app.py", []),
        ("web/shared/text.py", []),
        ("lib/gone.py", ["path_missing"]),
        ("web/shared/gone.py", ["path_missing"]),
        ("lib/draft.py", ["path_untracked"]),
        ("lib/app.py:90", ["path_stale_location"]),
        ("out/main.js", []),
        ("elsewhere/a.py", []),
        ("absolute/a.py", []),
        ("loop/a.py", []),
    ],
)
def test_a_path_through_a_link(clone, path, kinds):
    clone.stage({PLAN: f"- [ ] Modify `{path}`.\n"}).write({"src/draft.py": "c = 1\n"})
    assert [kind for kind, _ in clone.kinds("plan-gates check", "--staged")] == kinds
