import unicodedata

import pytest

from support import FEATURE, PLAN, Project

DOUBTFUL = "path_doubtful"
GATE = "check-plan-paths"
MISSING, UNDECLARED = "path_missing", "path_undeclared"
FILES = {
    "src/app.py": "def main():\n    pass\n",
    "src/util/text.py": "text = 1\n",
    "web/lib/card.ts": "",
    "docs/setup.md": "# Set-up & `run`\n\n## Other {#mine}\n",
    "app/[id]/page.tsx": "",
    ".gitignore": "build/\n*.log\n",
}


@pytest.fixture
def code(project):
    return project.commit(FILES)


def check(project, text, *flags, plan=PLAN):
    return project.write({plan: text}).kinds(GATE, *flags, plan)


@pytest.mark.parametrize(
    "text",
    [
        "Modify `src/app.py:2`, `./src/util/`, `/src/app.py::main` and @docs/setup.md#set-up--run.",
        "See [it](../setup.md#mine) and `app/[id]/page.tsx`.",
        "Modify `util/text.py` and `text.py`; use `web/lib/card`.",
        "```sh\ncd src/util\ncat text.py ../app.py\ncd /tmp/x\ncat src/gone.py\n```",
        "```\nshop/\n└── src/\n    └── app.py  # modify\n```",
        "Read `build/out.js`, `src/run.log`, `../other/src/a.py` and `~/a/b.py`.",
        "Run `src/*.py`, `src/<name>.py`, `src/foo.py`, `docs/YYYY-MM-DD.md` and `src/.../a.py`.",
        "Use `application/json`, and/or `GET /src/users`, `@scope/pkg`, `github.com/a/b.go`, on branch `docs/cache`.",
        "Use `src/util.Parser` with Node.js/TypeScript.",
        "Run `src/cache.py`.\n\nCreate `src/cache.py`.",
        "Create `src/cache/`. Then edit `src/cache/store.py`.",
        "Create `cache.py`. Then run `src/cache.py`.",
        "Rename `src/old.py` to `src/new.py`, and edit `src/new.py`.",
    ],
)
def test_no_alarm(code, text):
    assert check(code, text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Modify `src/gone.py:3`, twice: `./src/gone.py`.", [(MISSING, "src/gone.py")]),
        ("Modify `lib/gone.py`.", [(MISSING, "lib/gone.py")]),
        ("Run `scripts/seed.sh`.", [(MISSING, "scripts/seed.sh")]),
        ("```sh\nbash scripts/seed.sh\n```", [(MISSING, "scripts/seed.sh")]),
        ("- [x] Create the store in `src/a.py`\n- [ ] b", [("path_not_delivered", "src/a.py")]),
        ("- [x] Implement retries in `src/a.py`\n- [ ] b", [("path_not_delivered", "src/a.py")]),
        ("Modify `app/[id]/layout.tsx`, but not `app/[slug]/page.tsx`.", [(MISSING, "app/[id]/layout.tsx")]),
        ("See `../lib/card.js` and `src/gone.py`.", [(MISSING, "src/gone.py")]),
        (r"Modify `src\util\text.py` and `src\gone.py`.", [(MISSING, r"src\gone.py")]),
        ("- `src/app.py` [to-be-created]", [("path_unjustified", "src/app.py")]),
        ("Modify: `gone.py`", [(MISSING, "gone.py")]),
        ("Modify `src/{app,gone}.py`.", [(MISSING, "src/{app,gone}.py")]),
        ("See [it](gone.md).", [(MISSING, "gone.md")]),
        ("The cache is src/gone.py here.", [(DOUBTFUL, "src/gone.py")]),
        ("```sh\ncd src\npython gone.py\n```", [(MISSING, "gone.py")]),
        ("```\nsrc/\n├── app.py\n└── gone.py\n```", [(DOUBTFUL, "gone.py")]),
        ("Create `src/new.py`. Modify `src/gone.py`.", [(MISSING, "src/gone.py")]),
        ("Create `src/`. Modify `src/gone.py`.", [(MISSING, "src/gone.py")]),
        ("Modify `src/gone.py`. Create the cache in `src/gone.py`.", [(MISSING, "src/gone.py")]),
        ("Modify `src/App.py`.", [(MISSING, "src/App.py")]),
        ("- `src/a.py` [to-be-created]\n- `src/b.py` [to-be-created] Holds b.", [("path_unjustified", "src/a.py")]),
        ("| File | Why |\n|-|-|\n| `src/a.py` [to-be-created] | Holds the cache. |", []),
        (
            "Edit `src/app.py:3`, `src/app.py#L2` and [x](../setup.md#gone).",
            [("path_stale_location", "src/app.py"), ("path_stale_location", "../setup.md")],
        ),
        ("Run `src/app.py::helper`.\n\n```py\ndef helper(): ...\n```", []),
        ("## Rollback\n\n```sh\ngit checkout -- build/a.js src/app.py\n```", [("path_not_restorable", "build/a.js")]),
    ],
)
def test_findings(code, text, expected):
    assert check(code, text) == expected


def test_a_tree_is_read_from_the_root_though_the_plans_own_folder_is_deeper(code):
    assert code.stage({PLAN: "```\nsrc/\n├── app.py\n└── gone.py\n```"}).kinds(GATE) == [(DOUBTFUL, "gone.py")]


def test_strict_accepts_only_the_mark_and_probes_the_disk(code):
    code.write({"build/here.js": "", "../near/a.py": ""})
    text = (
        "Create `src/a.py`. `src/b.py` [to-be-created] Holds b.\n\n"
        "Read `build/here.js`, `build/gone.js`, `../near/a.py` and `../near/gone.py`."
    )
    assert check(code, text) == []
    assert check(code, text, "--strict") == [
        (UNDECLARED, "src/a.py"),
        (MISSING, "build/gone.js"),
        (MISSING, "../near/gone.py"),
    ]


def test_a_sibling_of_the_feature_may_create_it_and_another_plan_leaves_a_doubt(code):
    code.write({"specs/1-cache/tasks.md": "Create `src/a.py`.", "docs/plans/other.md": "Create `src/a.py`."})
    assert check(code, "Run `src/a.py`.", plan="specs/1-cache/plan.md") == []
    assert check(code, "Run `src/a.py`.") == [(DOUBTFUL, "src/a.py")]
    code.write({"docs/plans/2026-01-05-work-design.md": "Create `src/a.py`."})
    assert check(code, "Run `src/a.py`.") == []


def test_a_plan_of_the_same_day_may_create_it(code):
    code.write({"docs/plans/2026-01-05-foundations.md": "Create `src/a.py`."})
    assert check(code, "Extend `src/a.py`.", plan="docs/plans/2026-01-05-cutover.md") == []
    assert check(code, "Extend `src/a.py`.", plan="docs/plans/2026-01-06-cutover.md") == [(DOUBTFUL, "src/a.py")]


def test_the_phases_in_a_dated_folder_are_one_plan(code):
    code.write({"docs/plans/2026-01-05-cache/phase_1.md": "Create `src/a.py`."})
    assert check(code, "Modify `src/a.py`.", plan="docs/plans/2026-01-05-cache/phase_2.md") == []
    assert check(code, "Modify `src/a.py`.", plan="docs/plans/2026-01-06-queue/phase_2.md") == [(MISSING, "src/a.py")]


def test_a_plan_in_a_sub_project(code):
    code.stage({"services/pay/lib/a.py": ""})
    found = check(code, "Edit `lib/a.py`; `lib/b.py` too.", plan="services/pay/.agents/plans/a.md")
    assert [token for _, token in found] == ["lib/b.py"]


@pytest.mark.parametrize(("saved", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_nfc_equals_nfd(code, saved, written):
    code.stage({unicodedata.normalize(saved, "src/café/é.py"): ""})
    assert check(code, unicodedata.normalize(written, "Edit `src/café/é.py` in `src/café/`.")) == []


def test_a_nested_negation_is_not_ignored(code):
    code.stage({"src/.gitignore": "!keep.log\n"})
    assert check(code, "Read `src/keep.log` and `src/other.log`.") == [(MISSING, "src/keep.log")]


def test_outside_git_the_disk_decides(tmp_path):
    assert check(Project(tmp_path, git=False).write(FILES), "Edit `src/app.py`, `text.py`, `src/gone.py`.") == [
        (MISSING, "src/gone.py")
    ]


def test_an_absolute_path_into_the_checkout_is_checked_like_a_relative_one(code):
    text = f"Modify `{code.root}/src/app.py`, `{code.root}/src/gone.py` and `D:\\other\\src\\gone.py`."
    assert check(code, text) == [(MISSING, f"{code.root}/src/gone.py")]


def test_a_shield_design_and_its_tasks_only_warn(shop):
    shop.replace(f"{FEATURE}/trd.md", "no bulk read path.", "no bulk read path. Modify `src/shop/bulk.py`.")
    shop.replace(
        f"{FEATURE}/plan.json", '"tasks": [', '"tasks": ["Create src/shop/a.py", "Fix \\"it\\" in src/shop/rows.py", '
    )
    found = shop.stage().findings("plan-gates check", f"{FEATURE}/plan.json", f"{FEATURE}/trd.md")
    assert [(each["kind"], each["token"]) for each in found] == [
        ("path_doubtful", "src/shop/rows.py"),
        ("path_doubtful", "src/shop/bulk.py"),
    ]
    for each in found:
        assert shop.read(each["file"]).split("\n")[each["line"] - 1].startswith(each["token"], each["column"] - 1)


def test_a_draft_outside_the_repository_is_checked_against_it(code):
    assert check(code, "Edit `src/app.py`, `src/gone.py`.", plan="../draft.md") == [(MISSING, "src/gone.py")]


def test_nothing_outside_the_repository_is_read(code, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.sh").write_text("# DEPRECATED: use secret.sh\n")
    (code.root / "src/link.sh").symlink_to(tmp_path / "outside/a.sh")
    (code.root / "src/linked").symlink_to(tmp_path / "outside")
    text = "Run `src/link.sh:9`, `src/linked/a.sh:9`, `../outside/a.sh:9` and [x](../../../outside/a.sh#L9)."
    assert check(code.stage(), text, "--strict") == []


def test_a_path_through_a_linked_folder_is_present(code):
    (code.root / "lib").symlink_to("src/util")
    assert check(code.stage(), "Edit `lib/text.py`.") == []


def test_the_validation_block_and_the_trace(code):
    code.write({PLAN: "Modify `src/app.py` and `src/gone.py`. Create `src/a.py`. `Read/write`."})
    block = (
        "PATH VALIDATION\n  checked:    3 path references\n  present:    1\n  new:        1\n"
        "  MISSING:    src/gone.py\n  DEPRECATED: none\n"
    )
    assert code.run(GATE, PLAN).out.endswith(block)
    trace = code.run(GATE, "-v", PLAN).out
    assert 'src/a.py: in a code span, created ("create") => to be created' in trace
    assert "Read/write: in a code span, mentioned => not a path" in trace
    assert code.write({PLAN: "Modify `src/app.py`."}).run(GATE, PLAN) == (0, "", "")
    assert "PATH VALIDATION" in code.run(GATE, "--verbose", PLAN).out


def test_fix_follows_renames_and_letter_case_but_no_guess(code):
    code.commit(
        {PLAN: "Edit `src/app.py:1` ([it](../../src/app.py)), `src/util/`, `docs/Setup.md` and `web/lib/cart.ts`."}
    )
    for old, new in (("src/app.py", "src/mid.py"), ("src/mid.py", "src/main.py"), ("src/util", "src/helpers")):
        code.git("mv", old, new)
        code.commit()
    assert code.run(GATE, "--fix", PLAN).status == 1
    assert (
        code.read(PLAN)
        == "Edit `src/main.py:1` ([it](../../src/main.py)), `src/helpers/`, `docs/setup.md` and `web/lib/cart.ts`."
    )
    [left] = code.findings(GATE, PLAN)
    assert left["fix"].startswith("Did you mean `web/lib/card.ts`?")


def test_a_check_that_stops_early_says_so(code):
    kinds = [kind for kind, _ in check(code, "".join(f"- Edit `src/a{number}.py`\n" for number in range(10_001)))]
    assert (kinds.count(MISSING), kinds.count("unreadable")) == (10_000, 1)


def test_ignored_paths_in_the_settings(code):
    code.write({".plan-gates.yaml": "paths:\n  ignore: ['src/gen/**']\n"})
    assert check(code, "Edit `src/gen/a.py` and `src/gone.py`.") == [(MISSING, "src/gone.py")]


@pytest.mark.parametrize(
    ("plan", "text", "beside", "is_finished"),
    [
        ("docs/plans/archive/a.md", "", {}, True),
        (PLAN, "---\nstatus: Done\n---\n", {}, True),
        (PLAN, "# A\n\n**Status:** ✅ Complete (March)\n\n", {}, True),
        (PLAN, "# A\n\n**Status:** Not done\n\n", {}, False),
        (PLAN, "# A\n\n## Task 1\n\nStatus: done\n\n", {}, False),
        (PLAN, "- [x] a\n- [X] b\n\n", {}, True),
        (PLAN, "- [x] a\n- [ ] b\n\n", {}, False),
        (PLAN, "- [x] a\n- [ ]\n\n", {}, False),
        (PLAN, "- [x] a\n- [>] b\n\n", {}, False),
        (PLAN, "- [x] a\n\n### [ ] Step 2\n\n", {}, False),
        (PLAN, "Status: In progress\n\n- [x] a\n\n", {}, False),
        (PLAN, "**Status:** Completed 2/7 tasks\n\n", {}, False),
        (PLAN, "**Status:** Completed 2026/1/5\n\n", {}, True),
        (PLAN, "**Status:** Complete (phase 1), phase 2 in progress\n\n", {}, False),
        (PLAN, "---\nowner: a\nreview:\n  status: done\n---\n", {}, False),
        ("docs/exec-plans/completed/a.md", "", {}, True),
        (".gsd/milestones/M1/S01-PLAN.md", "", {".gsd/milestones/M1/S01-SUMMARY.md": ""}, True),
        (PLAN, "## Constitution Check\n\n- [x] a\n\n", {}, False),
        (PLAN, "---\ntodos:\n  - id: a\n    status: completed\n---\n", {}, True),
        (PLAN, "---\ntodos:\n  - status: completed\n  - status: pending\n---\n", {}, False),
        (".planning/phases/1/01-01-PLAN.md", "", {".planning/phases/1/01-01-SUMMARY.md": ""}, True),
        (".planning/phases/1/01-02-PLAN.md", "", {".planning/phases/1/01-01-SUMMARY.md": ""}, False),
        ("specs/1/plan.md", "", {"specs/1/tasks.md": "- [x] a"}, True),
        ("specs/1/plan.md", "- [x] a\n\n", {"specs/1/tasks.md": "- [ ] a"}, False),
    ],
)
def test_finished_plans_are_skipped_and_counted(code, plan, text, beside, is_finished):
    result = code.write({plan: f"{text}Modify `src/gone.py`.", **beside}).run(GATE, plan)
    assert result.status == (not is_finished)
    assert (f"Skipped {plan}" in result.err) == is_finished
    assert code.kinds(GATE, "--include-finished", plan) == [(MISSING, "src/gone.py")]
