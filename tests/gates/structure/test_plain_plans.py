"""Task ids in any other plan."""

import pytest

from support import PLAN


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("## Task 1: A\n## Task 1. B\n## **Task 1** — C\n## Task 1 - D", [2, 3, 4]),
        ("### Task B2: A\n### Task B2: B\n### Task 10a: C\n### Task 10: D", [2]),
        ("## Task 3.1: A\n## Task 3.2: B\n## Task 3.10: C\n## Task 3: D", []),
        ("## Task 1: A\n## Task 1 results\n## Task 1-2: B\n### Task 1: C", []),
        ("## One\n### Task 1: A\n## Two\n### Task 1: B", []),
        ("## Task 1: A\n> ## Task 1: B\n\n<!--\n## Task 1: C\n-->", []),
        ("## Task 1: A\n````\n```\n## Task 1: B\n~~~~\n````\n## Task 1: C", [7]),
        ("## Task 1: A\n- Write:\n  ```md\n## Task 1: B\n  ```\n## Task 1: C", [6]),
        ("- [ ] 1.2 A\n- [x] **1.2** B\n\n## Next\n- [ ] 1.2 C", [2]),
        ("- [ ] 1.2 Sell\n- [ ] 1.2 売る\n- [ ] 1.3 買う\n- [ ] 1.3 返す\n- [ ] 1.2 Café", [4, 5]),
        ("- [ ] 1. A\n- [ ] 1. B\n- [ ] 3 retries\n- [ ] 3 more\n- 1.2 C\n- 1.2 D", []),
        ("- [ ] 1.2 A\n- [ ] 1.2-1.4 B\n- [ ] 1.2.1 C\n- [ ] 1.2a D\n- [ ] 1.2.b E\n- [ ] 1.2% F", []),
    ],
)
def test_repeated_ids(project, text, lines):
    found = project.stage({PLAN: f"{text}\n"}).findings("check-plan-structure", PLAN)
    assert [(each["kind"], each["line"]) for each in found] == [("task_id_duplicate", line) for line in lines]
