"""The timeline agrees with git, whatever the shape of the history."""

import random
import subprocess

import pytest

from plan_gates.repo.git_program import GitProgram
from plan_gates.repo.timeline import Timeline

PATHS = ("a", "src/b", "src/deep/c", "src/é d")


def import_history(project, commits):
    """Each commit is the numbers of its parents, and its files. Return the newest one's id."""
    stream = ""
    for number, (parents, files) in enumerate(commits, 1):
        stream += f"reset refs/heads/main\ncommit refs/heads/main\nmark :{number}\n"
        stream += f"committer Test <test@example.com> {number} +0000\ndata 0\n"
        stream += "".join(f"{'merge' if place else 'from'} :{parent}\n" for place, parent in enumerate(parents))
        stream += "deleteall\n"
        stream += "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    subprocess.run(["git", "fast-import", "--quiet", "--force"], cwd=project.root, input=stream.encode(), check=True)
    return project.git("rev-parse", "main")


def random_history(pick):
    commits = [([], {})]
    for last in range(1, 30):
        near = range(max(1, last - 3), last + 1)
        parents = pick.choices([[last], [pick.choice(near)], sorted({last, pick.choice(near)}), []], [8, 3, 6, 1])[0]
        files = dict(commits[pick.choice(parents) - 1][1]) if parents else {}
        files[pick.choice(PATHS)] = pick.choice([None, "1", "2", "3"])
        commits.append((parents, {path: text for path, text in files.items() if text}))
    return commits


@pytest.mark.parametrize("seed", range(20))
def test_what_a_file_held_before_each_commit(project, seed):
    commits = random_history(random.Random(seed))
    git = GitProgram(str(project.root))
    timeline = Timeline(git, import_history(project, commits))
    for age in range(timeline.commits_since(0)):
        parents, _ = commits[timeline.commits[age].time - 1]
        for path in PATHS:
            blob_id = timeline.id_before(path, age)
            held = next(filter(None, (commits[parent - 1][1].get(path) for parent in parents)), None)
            assert (blob_id and git.blob(blob_id).decode()) == held


def test_a_long_history_is_compared_only_as_far_as_it_is_asked(project):
    commits = [
        ([], {"old": "1"}),
        *(([last], {"old": "1"}) for last in range(1, 2500)),
        ([2500], {"old": "1", "a": "1"}),
    ]
    timeline = Timeline(GitProgram(str(project.root)), import_history(project, commits))
    assert timeline.addition_of("a") == 0
    assert len(timeline.commits) < 2500
    assert timeline.addition_of("old") == 2500
