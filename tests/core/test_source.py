import os

import pytest

from support import PLAN
from systems import needs_posix

TEXT = "# Plän\n\n- Modify `src/gone.py`.\n- See /home/sam/a.\n"


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r"), TEXT.replace(" ", "\xa0"), TEXT.rstrip()],
)
def test_a_file_as_users_save_it_gives_the_same_findings(project, saved):
    clean = project.stage({PLAN: TEXT}).findings("plan-gates check")
    assert len(clean) == 2
    assert project.write({PLAN: saved}).findings("plan-gates check") == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.encode("latin-1"), "not UTF-8 (byte 0xe4)"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        ("see /home/sam".encode("utf-16-le"), "NUL bytes"),
        (b"a" * (11 << 20), "over 10 MiB"),
        (b">" * 101 + b" a", "nested over 100 deep"),
        (b"`a` " * 400_000, "Markdown delimiters"),
        (b"src/a.py " * 100_001, "names paths over 100,000 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_reported_once_and_the_rest_is_checked(project, content, cause):
    bad, good = project.write({"docs/plans/a.md": content, PLAN: "$USER"}).findings("plan-gates check")
    assert (bad["kind"], bad["severity"], good["kind"]) == ("unreadable", "critical", "env-user")
    assert cause in bad["message"]


@needs_posix("named pipes")
def test_a_pipe_is_refused_rather_than_waited_on(project):
    os.mkfifo(project.root / "a.md")
    assert project.kinds("check-plan-safety", "a.md") == [("unreadable", "a.md")]


def test_a_hundred_levels_are_read(project):
    text = "".join(f"{'  ' * depth}- a\n" for depth in range(99)) + "  " * 99 + "- Modify `src/gone.py`"
    assert project.write({PLAN: text}).kinds("check-plan-paths") == [("path_missing", "src/gone.py")]
