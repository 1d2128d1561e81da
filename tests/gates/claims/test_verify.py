import pytest

from support import PLAN

GATE = "check-plan-claims"
BLOCK = "```python\n# The levy was once a duty.\nfrom rates import levy\ntotal = levy(cart)\n```\n\n"
TASK = f"## Task 1\n\nAdd to `src/cart.py`:\n\n{BLOCK}"
NO_DUTY = "Run: `grep -c duty src/cart.py`\nExpected: 0\n"


@pytest.mark.parametrize(
    "step",
    [
        "Run: `grep -c WORD src/cart.py`\nExpected: 0",
        "Run: `grep -n 'WORD' ./src/cart.py`\n\n**Expected:** no matches",
        '## Verification\n\n- `grep -c "WORD" src/cart.py` returns exactly `0` (all gone)',
        "```bash\ngrep -c WORD src/cart.py\n```\n\nExpected: `0`",
        "```bash\npytest\ngrep WORD src/cart.py  # should return nothing\n```",
        "<verify><automated>pytest &amp;&amp; ! grep -q WORD src/cart.py</automated></verify>",
        '<automated>[ "$(grep -c WORD src/cart.py)" -eq 0 ]</automated>',
    ],
)
def test_each_way_to_expect_nothing(check, step):
    assert check(TASK + step.replace("WORD", "duty")) == ["duty"]
    assert check(TASK + step.replace("WORD", "tithe")) == []


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ("levy", 3),
        ("'levy('", 1),
        ("-F 'levy(cart)'", 1),
        ("-i THE", 1),
        ("-w a", 1),
        (r'"\bto\b\|duty"', 1),
        ("-E 'duty|rates'", 2),
        ("-e duty.", 1),
    ],
)
def test_only_more_lines_than_stated_contradict(check, arguments, count):
    step = f"`grep -c {arguments} src/cart.py` returns "
    assert [len(check(f"{TASK}{step}{stated}.")) for stated in (count - 1, count, count + 1)] == [1, 0, 0]


@pytest.mark.parametrize(
    "step",
    [
        *(f"`grep -c {flag} duty src/cart.py` returns 0" for flag in ("-v", "-L", "-z", "-o", "-A2", "-m 1")),
        *(f"`grep -c levy src/cart.py` returns {count}" for count in ("at least 1", "1 or more", "1+", "1-3", "~2")),
        "`grep -q duty src/cart.py` returns 0",
        "`grep duty src/cart.py` returns no matches outside comments",
        "`grep -c 'duty|rates' src/cart.py` returns 0",
        "`grep -cE '(.*)*duty' src/cart.py` returns 0",
        '`grep -c "duty\\|$OLD" src/cart.py` returns 0',
        "`grep -c duty src/cli.py` returns 0",
        "`grep -c duty src/cart.py src/cli.py` returns 0",
        "`grep -c 'duty src/cart.py` returns 0",
        "`grep duty src/cart.py | grep -v '#'` returns nothing",
        "<automated>! grep duty src/cart.py | grep -v '#'</automated>",
        "```sh\nif ! grep -q duty src/cart.py; then exit 1; fi\n```",
        "`grep ` and `grep ;` and `grep #`",
        "- [x] `grep -c duty src/cart.py` returns 0\n- [ ] Ship it",
        f"## Task 2\n\nEdit `src/cart.py` to drop the comment.\n\n{NO_DUTY}",
        f"## Task 2\n\nWrite `src/cart.py`:\n\n```python\ntotal = 0\n```\n\n{NO_DUTY}",
    ],
)
def test_what_is_no_claim_or_is_excused(check, step):
    assert check(TASK + step) == []


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (f"In `src/cart.py`, replace the current total with:\n\n{BLOCK}", ["duty"]),
        (f"- Modify: `src/cart.py`\n- Modify: `README.md`\n\n### Step 1: write it\n\n{BLOCK}", ["duty"]),
        (f"<task>\n<files>src/cart.py</files>\n\nAdd this, like the one in `src/cli.py`:\n\n{BLOCK}", ["duty"]),
        ("In `src/cart.py`:\n\n```diff\n+duty = 1\n```\n\n", ["duty"]),
        ("```python\n# src/cart.py\nduty = 1\n```\n\n", ["duty"]),
        ("In `src/cart.py`:\n\n```diff\n-duty = 1\n+levy = 1\n```\n\n", []),
        (f"Remove this from `src/cart.py`:\n\n{BLOCK}", []),
        (f"Edit `src/cart.py`. For example:\n\n{BLOCK}", []),
        ("In `src/cart.py`:\n\n```python\n# Before\nduty = 1\n# After\nlevy = 1\n```\n\n", []),
        ("Edit `src/cart.py`:\n\n```sh\ngit commit -m 'Drop duty'\n```\n\n```\nDrop duty\n```\n\n", []),
        (f"- Test: `tests/test_cart.py`\n- Modify: `src/cart.py`\n\nWrite the test:\n\n{BLOCK}", []),
    ],
)
def test_which_code_goes_into_the_file(code, task, expected):
    found = code.stage({PLAN: task + NO_DUTY}).kinds(GATE)
    assert [token for kind, token in found if kind == "verify_contradicted"] == expected


def test_later_code_and_markdown_are_not_compared(check):
    assert check(f"{NO_DUTY}\n{TASK}") == []
    assert check("Write `a.md`:\n\n```md\nduty\n```\n\n`grep -c duty a.md` returns 0") == []


def test_the_finding_names_the_matching_lines(code):
    [finding] = code.stage({PLAN: f"{TASK}`grep -c levy src/cart.py` returns 1"}).findings(GATE)
    assert (finding["line"], finding["column"], finding["severity"]) == (11, 2, "warn")
    assert "writes 3 there (see its lines 6, 7, 8)" in finding["message"]


def test_the_check_or_a_matching_line_must_be_new(code, check):
    code.commit({PLAN: TASK + NO_DUTY})
    assert check(f"{TASK}{NO_DUTY}\nShip it.") == []
    assert check(TASK.replace("total", "duty") + NO_DUTY) == ["duty"]


def test_too_many_checks_are_noted(code):
    result = code.stage({PLAN: TASK + "- `grep -c tithe src/cart.py` returns 0\n" * 201}).run(GATE)
    assert "only its first `grep` checks" in result.err
