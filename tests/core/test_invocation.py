"""The commands that a message prints on Windows."""

import shutil
import subprocess

import pytest

from plan_gates.core.invocation import windows_line
from systems import needs_posix


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ([r"C:\Users\sam\Scripts\plan-gates.EXE", "fix"], "C:/Users/sam/Scripts/plan-gates.EXE fix"),
        ([r"C:\Users\Sam Lee\plan-gates.EXE", "fix"], 'C:/"Users/Sam Lee/plan-gates.EXE" fix'),
        (["git", "add", r"docs\my plan.md", "a&b.md", "計画.md"], 'git add "docs/my plan.md" "a&b.md" 計画.md'),
        (["git", "add", "a$b&c.md"], """git add a'$'"b&c.md\""""),
    ],
)
def test_a_line_for_windows(words, line):
    assert windows_line(words) == line


@needs_posix("printf")
@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_a_shell_passes_the_names_on_and_runs_none_of_them(shell):
    if shutil.which(shell) is None:
        pytest.skip(f"needs {shell} on PATH")
    names = ["my plan.md", "it's.md", "a;date.md", "a$(date).md", "a`date`.md", "a”;date;“.md", "a,b@c.md", "#1.md"]
    done = subprocess.run([shell, "-c", windows_line(["printf", "<%s>", *names])], capture_output=True, check=True)
    assert done.stdout.decode() == "".join(f"<{name}>" for name in names)
