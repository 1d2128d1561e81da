"""An absent path blocks only where nothing explains it."""

import pytest

from support import PLAN

GATE = "check-plan-paths"
PHASE = ".planning/phases/02-cart"


@pytest.fixture
def code(project):
    return project.commit({"src/app.py": "app = 1\n", "tests/test_app.py": "def test_total_of_two(): ...\n"})


def decision(project, name=PLAN):
    """The status, and the row that -v names, for the last path of the plan."""
    lines = project.run(GATE, "-v", name).out.splitlines()
    return [line.partition(" => ")[2] for line in lines if " => " in line][-1]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("## Files\n\n- `src/cart.py`", "no step plainly needs it"),
        ("### `src/cart.py`", "no step plainly needs it"),
        ("- Test: `tests/test_cart.py`\n\nRun: `pytest tests/test_cart.py`", "no step plainly needs it"),
        ("Scaffold the cart in `src/cart.py`, and then update `src/cart.py`.", "no step plainly needs it"),
        ("- [ ] Modify `src/cart.py` (deferred)", "its task is put off"),
        ("Modify `src/cart.py` (from Plan 02).", "other work may make it"),
        ("## Changes in the billing repo\n\nModify `src/cart.py`.", "it may be of another repository"),
        ("Modify `src/tax/rates.py`, `src/fx/rates.py` and `src/cart.py`.", "it may be of another repository"),
        ("Update `MEMORY.md` with what we learn.", "it may be made when a program runs"),
        ("@.planning/PROJECT.md\n\nRead `.planning/STATE.md`.", ""),
    ],
)
def test_an_explained_path_does_not_block(code, text, row):
    assert code.stage({PLAN: text}).run(GATE).status == 0
    assert row in decision(code)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Use `src/tax-rates` as the base.", "path_doubtful"),
        ("Use `src/tax-rates/` as the base.", "path_missing"),
        ("See [the rates](src/tax-rates).", "path_missing"),
        ("Create a cache, following `src/cart.py`.", "path_doubtful"),
        ("```sh\ncat src/cart.py\n```", "path_doubtful"),
        ("```sh\ncat src/cart.py\n```\n\nModify `src/cart.py`.", "path_missing"),
        ("```sh\npython src/cart.py\n```", "path_missing"),
        ("Modify `src/cart.py`, or the nearest module.", "path_doubtful"),
        ("See [the cart](/Users/sam/other/src/cart.py).", None),
        ("The notes cite `src/cart.py:12`, which was never committed.", None),
        ("Modify `src/cart.py` to warn of a key that was never written.", "path_missing"),
        ("Migrate `src/cart.py` to the new logger.", "path_missing"),
        ("Migrate `src/cart.py` to `src/basket.py`.", None),
        ("| Repo | File | Change |\n|-|-|-|\n| tax | `src/cart.py` | Add a rate |", None),
    ],
)
def test_how_sure_the_gate_is(code, text, kind):
    assert [each["kind"] for each in code.stage({PLAN: text}).findings(GATE)] == ([kind] if kind else [])


@pytest.mark.parametrize(("name", "status"), [("research.md", 0), ("contracts/api.yaml", 0), ("limits.md", 1)])
def test_only_a_document_that_the_tool_writes_may_come_later(code, name, status):
    assert code.stage({"specs/001-tax/plan.md": f"See `/specs/001-tax/{name}`."}).run(GATE).status == status


@pytest.mark.parametrize(
    "text", ["Align it with `docs/dot specs/`.", "Print src/pkg/__init__.py::__version__.", "Fix __src/app.py__ now."]
)
def test_a_space_or_an_underscore_may_belong_to_a_path(code, text):
    code.stage({"docs/dot specs/a.dot": "a\n", "src/pkg/__init__.py": "__version__ = '1'\n", PLAN: text})
    assert code.findings(GATE) == []


def test_a_slip_in_a_folders_name_gets_the_file_in_the_right_folder(code):
    code.stage({f"src/{folder}/page.ts": folder for folder in ("orders", "billing", "audit")})
    [finding] = code.stage({PLAN: "Modify `src/order/page.ts`."}).findings(GATE)
    assert "Did you mean `src/orders/page.ts`" in finding["fix"]


def test_a_ticked_move_that_left_a_copy_warns(code):
    code.stage({"lib/app.py": "app = 1\n", PLAN: "- [x] Move `src/app.py` to `lib/app.py`."})
    assert code.kinds(GATE) == [("path_not_deleted", "src/app.py")]


def test_a_plan_may_depend_on_one_that_is_not_committed_yet(code):
    second = f"{PHASE}/02-02-PLAN.md"
    code.stage({second: "---\nwave: 2\ndepends_on: [02-01]\n---\n\nModify `src/cart.py`.\n"})
    assert code.run(GATE).status == 0
    assert "it depends on a plan that is not there yet" in decision(code, second)
    assert code.stage({f"{PHASE}/02-01-PLAN.md": "Create `src/tax.py`.\n"}).run(GATE).status == 1


def phase_plan(number, depends_on, file, text):
    front_matter = f"---\nwave: {number}\ndepends_on: [{depends_on}]\nfiles_modified: [{file}]\n---\n\n"
    return {f"{PHASE}/02-0{number}-PLAN.md": front_matter + text}


@pytest.mark.parametrize(("depends_on", "kinds"), [('"01"', []), ("02-02", []), ("", ["path_missing"])])
def test_a_file_that_an_earlier_wave_writes(code, depends_on, kinds):
    code.stage(phase_plan(1, "", "src/badge.py", "Run the generator.\n\n<verify>test -f src/badge.py</verify>\n"))
    code.stage(phase_plan(2, "02-01", "src/tax.py", "Create `src/tax.py`.\n"))
    code.stage(phase_plan(3, depends_on, "src/app.py", "<context>\n@src/badge.py\n</context>\n"))
    assert [kind for kind, _ in code.kinds(GATE, f"{PHASE}/02-03-PLAN.md")] == kinds


@pytest.mark.parametrize(
    ("first", "beside"),
    [("Modify `src/badge.py`.\n", {}), ("Run the generator.\n", {f"{PHASE}/02-01-SUMMARY.md": "."})],
)
def test_an_earlier_wave_that_only_edits_the_file_or_has_run_excuses_nothing(code, first, beside):
    code.stage(phase_plan(1, "", "src/badge.py", first) | beside)
    code.stage(phase_plan(2, "02-01", "src/app.py", "<context>\n@src/badge.py\n</context>\n"))
    assert code.kinds(GATE, f"{PHASE}/02-02-PLAN.md") == [("path_missing", "src/badge.py")]


@pytest.mark.parametrize("name", ["src/setup-tool@v1", "src/tools/lint@main", "src/tool@1.2.3", "src/tool@release/v2"])
def test_an_action_at_a_version_is_no_path(code, name):
    assert code.stage({PLAN: f"- [ ] Reuse `{name}` from the other job."}).kinds(GATE) == []


def test_a_file_may_have_an_at_sign_in_its_name(code):
    assert code.stage({PLAN: "Modify `src/logo@2x.svg`."}).kinds(GATE) == [("path_missing", "src/logo@2x.svg")]


def test_an_open_plan_of_the_folder_may_create_it(code):
    code.stage({PLAN: "Modify `src/cart.py`.", "docs/plans/cart.md": "Create `src/cart.py`."})
    assert code.run(GATE).status == 0
    assert code.stage({"docs/plans/cart.md": "Status: Done\n\nCreate `src/cart.py`."}).run(GATE).status == 1


def test_a_project_can_make_every_doubt_block(code):
    code.stage({PLAN: "## Files\n\n- `src/cart.py`", ".plan-gates.yaml": "rules: {path_doubtful: medium}"})
    assert [(each["kind"], each["severity"]) for each in code.findings(GATE)] == [("path_doubtful", "medium")]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("```\nsrc/\n├── app.py\n└── *_test.py\n```", []),
        ("Modify `src/app.py:1-2`.", []),
        ("Modify `src/app.py:1-3`.", ["path_stale_location"]),
        ("Modify `src/app.py:2`.", ["path_stale_location"]),
        ("Fix `tests/test_app.py::test_total_*`.", []),
        ("Fix `tests/test_app.py::test_tax_*`.", ["path_stale_location"]),
        ("Modify `src/app.py`.\n\n```js\nconst key = `a\0b\0c`;\n```\n" + "More prose.\n" * 20, []),
        ("Modify `src/app.py`.\n".encode("utf-16-le"), ["unreadable"]),
        ("Modify `src/app.py`.\n".encode("utf-16-be"), ["unreadable"]),
        (b"More prose.\n" * 200 + "Modify `src/gone.py`.\n".encode("utf-16-le"), ["unreadable"]),
    ],
)
def test_small_false_alarms(code, text, kinds):
    assert [kind for kind, _ in code.stage({PLAN: text}).kinds(GATE)] == kinds


@pytest.mark.parametrize(
    ("written", "hint"),
    [
        ("cmd/doctor.go", "Similar file: `cmd/doctor_cmd.go`."),
        ("cmd/session.go", "Similar files: `cmd/session_cmd.go`, `store/session_store.go`."),
        ("cmd/doctor_test.go", "Correct the path"),
        ("docs/2026-03-02-store-launch-retro.md", "Correct the path"),
        ("docs/2025-03-09-store-retro.md", "Similar file: `docs/2026-03-09-store-retro.md`."),
        ("store/routes/orders.go", "Did you mean `store/routes.go`?"),
    ],
)
def test_similar_files_are_offered(project, written, hint):
    names = "cmd/doctor_cmd.go cmd/session_cmd.go store/session_store.go store/routes.go docs/2026-03-09-store-retro.md"
    [finding] = project.stage(dict.fromkeys(names.split(), "") | {PLAN: f"Modify `{written}`."}).findings(GATE)
    assert finding["fix"].startswith(hint)
