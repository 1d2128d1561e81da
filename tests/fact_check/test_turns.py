"""What a reviewer gets for its requests, and what it never gets."""

import json
import re
import shlex
import sys
from itertools import pairwise
from typing import NamedTuple

import pytest

from plan_gates.fact_check.answers import ASKED_ANSWER
from support import PLAN

CART = {"src/cart.py": "def total(cart):\n    return sum(cart)\n"}
LONG = "".join(f"value_{number} = {number}\n" for number in range(1, 9001))
NO_FAULT = {"faults": []}
# This keeps each prompt and gives the answers in turn. It repeats the last, and fails on a null.
REVIEWER = """
import json, pathlib, sys
folder = pathlib.Path(".git")
turn = len(list(folder.glob("prompt.*")))
(folder / f"prompt.{turn}").write_bytes(sys.stdin.buffer.read())
answer = json.loads((folder / "answers").read_text())[: turn + 1][-1]
print(json.dumps(answer)) if answer else sys.exit(3)
"""


class Check(NamedTuple):
    result: object
    prompts: list


def check(project, *answers, plan="Modify `src/cart.py`.\n", flags=()):
    project.write({PLAN: plan, ".git/answers": json.dumps(answers)})
    reviewer = shlex.join([sys.executable, "-c", REVIEWER])
    result = project.run("plan-gates", "fact-check", PLAN, "--reviewer-command", reviewer, *flags)
    files = sorted(project.root.glob(".git/prompt.*"))
    prompts = [file.read_text() for file in files]
    for file in files:
        file.unlink()
    return Check(result, prompts)


def served(project, *requests, **options):
    """Return the result of each request."""
    result, prompts = check(project, {"look": requests}, NO_FAULT, **options)
    assert result.status == 0, result.err
    results = prompts[1].removeprefix(prompts[0]).rpartition("\n=== Turn 2")[0]
    return [each.partition("\n")[2].rstrip() for each in results.split("\n>>> ")[1:]]


def test_each_prompt_adds_to_the_last(project):
    looks = [{"notes": f"note {turn}", "look": [{"read": "src/cart.py"}]} for turn in range(3)]
    result, prompts = check(project.commit(CART), *looks, NO_FAULT)
    assert prompts[0] == project.run("plan-gates", "fact-check", "--print-prompt", PLAN).out
    assert prompts[0].endswith("src/cart.py (2 lines)\n")
    assert all(later.startswith(earlier) for earlier, later in pairwise(prompts))
    assert re.findall(r"note \d", prompts[3]) == ["note 0", "note 1", "note 2"]
    assert prompts[3].endswith("Give your verdict now.\n")
    assert re.findall(r"turn (\d) of", result.err) == ["1", "2", "3", "4"]
    assert "  src/cart.py (2 lines)\n" in result.err
    assert result.err.endswith("The reviewer saw 1 file.\n")


@pytest.mark.parametrize("later", [None, {"look": [{"list": "*"}], "faults": []}, {"notes": "Fine.", "look": []}])
def test_a_reviewer_that_fails_or_never_concludes_is_no_pass(project, later):
    result, _ = check(project.commit(CART), {"look": [{"list": "*"}]}, later)
    assert result.status == 1
    assert "the reviewer failed" in result.out


def test_searches_reads_and_lists(project):
    project.commit(CART | {"src/go/pay.go": "func Total() {}\n", "NOTES.md": "total(\n"})
    nulls = {"in": None, "context": None}
    assert served(
        project,
        {"search": r"total\("} | nulls,
        {"search": r"(?i)\<TOTAL\(", "in": "src/**/*.{py,go}", "context": 1},
        {"search": "^[[:alpha:]]+[(]$", "in": "*.md"},
        {"search": "summary|sum\\(c"},
        {"read": "./src/cart.py", "from": 2, "to": 99},
        {"list": "src"},
    ) == [
        "=== src/cart.py\n1| def total(cart):",
        "=== src/cart.py\n1| def total(cart):\n2|     return sum(cart)\n=== src/go/pay.go\n1| func Total() {}",
        "=== NOTES.md\n1| total(",
        "=== src/cart.py\n2|     return sum(cart)",
        "=== src/cart.py (2 lines)\n2|     return sum(cart)",
        "src/cart.py\nsrc/go/pay.go",
    ]


def test_a_bad_request_gets_its_reason_and_the_turn_goes_on(project):
    project.commit(CART | {"src/a.py": "a" * 200 + "!\n"})
    reasons = [
        ({"search": "total("}, "no valid regular expression"),
        ({"search": "^(a+)+$"}, "took too long"),
        ({"search": "x", "in": "*.rs"}, "No tracked file matches"),
        ({"search": 3}, "must be a string"),
        ({"list": "{a,b}" * 30}, "fewer braces"),
        ({"read": "src"}, "It is a folder"),
        ({"read": "cart.py"}, "Git does track src/cart.py"),
        ({"read": "src/cart.py", "from": 9}, "only 2 lines"),
        ({"read": "src/cart.py", "from": 2, "to": 1}, "less than"),
        ("src/cart.py", "exactly one of"),
        ({"search": "^def"}, "1| def total(cart):"),
    ]
    results = served(project, *(request for request, _ in reasons))
    for result, (_, reason) in zip(results, reasons, strict=True):
        assert reason in result


@pytest.mark.parametrize("budget", [400_000, 20_000, 7000])
def test_no_request_starves_another_and_no_prompt_outgrows_the_budget(project, budget):
    look = {"notes": "n" * 30_000, "look": [{"read": "long.py"}, {"read": "src/cart.py"}]}
    project.commit(CART | {"long.py": LONG})
    _, prompts = check(project, look, flags=("--max-prompt-chars", str(budget)))
    assert "(Cut for want of room" in prompts[1]
    assert "2|     return sum(cart)" in prompts[1]
    assert max(map(len, prompts)) <= budget


def test_requests_past_the_limit_are_said_to_be(project):
    assert served(project.commit(CART), *[{"list": "src"}] * 42)[-1].endswith("the last 2 requests.)")


def test_only_ordinary_tracked_text_is_served(project, tmp_path):
    private = "value = 'PRIVATE'\n"
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "QUJD" * 16 + "\n"
    tracked = {".env.local": private, "forced.py": private, "ca.py": private + key, "blob.py": "\0" + private}
    (tmp_path / "outside.py").write_text(private)
    project.write(CART | tracked)
    links = {"out.py": tmp_path / "outside.py", "in.py": ".env.local"}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    project.commit().commit({".gitignore": "forced.py\nignored.py\n"})
    loose = dict.fromkeys(("ignored.py", "new.py", "src/cart.py", ".git/notes"), private)
    reads = [{"read": name} for name in (*tracked, *links, *loose, "../outside.py", str(tmp_path / "outside.py"))]
    results = "\n".join(served(project.write(loose), *reads, {"search": "."}))
    assert "PRIVATE" not in results
    assert set(re.findall(r"(?m)^=== (\S+)", results)) == {".gitignore", "src/cart.py"}


@pytest.mark.parametrize("pattern", ["{}", r"\{{secret|{}", "secre|{}", '= "(.secret|{})'])
def test_a_search_cannot_tell_a_right_guess_at_a_secret_from_a_wrong_one(project, pattern):
    project.commit({"db.py": 'password = "plumtree"\n'})
    right, wrong = served(project, *({"search": pattern.format(guess)} for guess in ("plum", "pear")))
    assert right == wrong


def test_the_plan_and_the_names_of_files_are_masked(project):
    project.commit({"logs/-Users-samira-shop/a.py": "one = 1\n"})
    plan = "Read /home/samira/a.py with `PASSWORD=plumtree`.\x1b[2J\n"
    look = {"look": [{"list": "**"}, {"read": "logs/-Users-{user}-shop/a.py"}]}
    _, prompts = check(project, look, NO_FAULT, plan=plan)
    assert re.findall("samira|plumtree|\x1b", prompts[1]) == []
    assert "1| one = 1" in prompts[1]


def test_a_plan_outside_the_repository_goes_by_its_last_name(project, tmp_path):
    (tmp_path / "draft.md").write_text("Modify `src/cart.py`.\n")
    prompt = project.commit(CART).run("plan-gates", "fact-check", "--print-prompt", tmp_path / "draft.md").out
    assert "=== The plan, draft.md\n" in prompt


@pytest.mark.parametrize("saved", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"), str.rstrip])
def test_how_a_file_was_saved_does_not_matter(project, saved):
    requests = ({"read": "src/cart.py"}, {"search": r"^def.*:$"})
    clean = served(project.commit(CART), *requests)
    assert served(project.commit({name: saved(text) for name, text in CART.items()}), *requests) == clean


def test_a_branch_is_checked_against_the_code_that_it_left(project):
    project.commit(CART).git("switch", "-qc", "topic")
    project.commit({PLAN: "Modify `src/cart.py`.\n", "src/cart.py": "later = 1\n"})
    [result] = served(project, {"read": "src/cart.py"}, flags=("--from-ref", "main"))
    assert "1| def total(cart):" in result


def objects_in(schema):
    if schema.get("type") == "object":
        yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")]
    for each in filter(None, inner):
        yield from objects_in(each)


def test_the_schema_is_closed_as_strict_servers_demand():
    objects = list(objects_in(ASKED_ANSWER))
    assert objects[0]["required"] == ["notes", "look", "faults"]
    for each in objects:
        assert each["additionalProperties"] is False
        assert each["required"] == list(each["properties"])
