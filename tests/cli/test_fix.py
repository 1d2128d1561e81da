"""`plan-gates fix`, driven through a real pseudo-terminal."""

import re
import shlex
import sys

import pytest

from plan_gates import api
from plan_gates.fix.worklist import Worklist
from pseudo_terminal import CTRL_C, CTRL_D, Terminal
from support import PLAN, ROOT, Project

GONE, OTHER = "Modify `src/gone.py`.\n", "\nModify `src/lost.py`.\n"
OLD_PLAN = "docs/plans/old.md"


@pytest.fixture
def code(project):
    return project.commit({"src/app.py": "", "src/cart_totals.py": ""})


def editor_that(tmp_path, script):
    (tmp_path / "editor.py").write_text(f"import pathlib, sys\nplan = pathlib.Path(sys.argv[-1])\n{script}\n")
    return shlex.join([sys.executable, str(tmp_path / "editor.py")])


def test_a_refused_commit_is_mended_with_one_key(code):
    code.stage({PLAN: "# Work\r\n\r\nModify `src/cart_total.py`.\r\n"})
    terminal = Terminal(code, "fix", cwd="src")
    menu = terminal.menu()
    assert "  3 | Modify `src/cart_total.py`.\n    |         ^^^^^^^^^^^^^^^^^\n" in menu
    assert "  1  Take the suggestion: write src/cart_totals.py\n       3 | Modify `src/cart_totals.py`.\n" in menu
    terminal.press("1\n")
    status, ending = terminal.end()
    assert (status, code.read(PLAN)) == (0, "# Work\r\n\r\nModify `src/cart_totals.py`.\r\n")
    assert "No findings are left" in ending
    assert ending.endswith(f"git add ../{PLAN}\n")


def test_safe_fixes_are_offered_once_together(code):
    code.stage({PLAN: "Modify `src/App.py`.\n", OLD_PLAN: "Modify `src/Cart_totals.py`.\n"})
    terminal = Terminal(code, "fix")
    assert "+ Modify `src/app.py`." in terminal.pick("Make them all")
    assert terminal.end()[0] == 0
    assert (code.read(PLAN), code.read(OLD_PLAN)) == ("Modify `src/app.py`.\n", "Modify `src/cart_totals.py`.\n")


def test_it_asks_once_about_each_folder_with_the_repositorys_name(code):
    ours, theirs = "Read `/Users/sam/shop/src/app.py`.\n", "\nRead `/home/dev/shop/src/app.py`.\n"
    terminal = Terminal(code.stage({PLAN: ours + theirs, OLD_PLAN: ours}), "fix")
    terminal.answer("A plan names /Users/sam/shop,", "y")
    terminal.answer("A plan names /home/dev/shop,", "")
    terminal.pick("Make them all")
    terminal.pick("Quit")
    assert terminal.end()[0] == 1
    assert code.read(OLD_PLAN) == "Read `src/app.py`.\n"
    assert code.read(PLAN) == f"Read `src/app.py`.\n{theirs}"


def test_it_does_not_ask_about_a_folder_that_a_flag_vouches_for(code):
    terminal = Terminal(code.stage({PLAN: "Read `/Users/sam/shop/src/app.py`.\n"}), "fix", "--checkout=/Users/sam/shop")
    terminal.pick("Make them all")
    assert terminal.end()[0] == 0
    assert code.read(PLAN) == "Read `src/app.py`.\n"


def test_a_skipped_finding_stays_skipped_when_lines_shift_and_is_left(code):
    terminal = Terminal(code.stage({PLAN: GONE + OTHER}), "fix")
    terminal.pick("Skip")
    terminal.pick("Ignore path_missing here")
    terminal.answer("Why is it right", "it --> breaks")
    terminal.answer("That would not work", "the build makes it")
    status, ending = terminal.end()
    assert status == 1
    assert "Left: 1 blocking finding, 0 warnings.\n" in ending
    assert f"{PLAN}:1: path_missing src/gone.py" in ending
    assert code.read(PLAN) == f"{GONE}\n<!-- plan-gates: ignore path_missing -- the build makes it -->{OTHER}"


def test_it_says_when_one_choice_settles_several_findings(code):
    terminal = Terminal(code.stage({PLAN: GONE + OTHER}), "fix")
    terminal.pick("Ignore path_missing in this file")
    terminal.answer("Why is it right", "it is for another repository")
    status, ending = terminal.end()
    assert status == 0
    assert "That settled 2 findings." in ending


def test_a_long_change_is_shown_in_full_before_it_is_written(code):
    text = "- Modify `src/cart_total.py`.\n" * 6
    terminal = Terminal(code.stage({PLAN: text}), "fix")
    assert "and 3 more lines" in terminal.pick("Take the suggestion")
    assert "6 | - Modify `src/cart_totals.py`." in terminal.pick("Go back")
    terminal.pick("Take the suggestion")
    assert code.read(PLAN) == text
    terminal.pick("Write these 6 lines")
    assert (terminal.end()[0], code.read(PLAN)) == (0, text.replace("total.", "totals."))


def test_an_answer_checks_only_the_plan_that_it_changed_and_its_siblings(code):
    sibling, checked = PLAN.replace(".md", "-notes.md"), []

    def check(names, **options):
        checked.append(names)
        return api.check(code.root, names, **options)

    code.stage({PLAN: GONE, sibling: GONE, OLD_PLAN: OTHER})
    work = Worklist(check, None)
    code.stage({PLAN: "Create `src/gone.py`.\n"})
    work.check_again([PLAN])
    assert (checked, [each.file for each in work.findings]) == ([None, sorted([PLAN, sibling])], [OLD_PLAN])


def test_a_finding_that_was_mended_on_the_side_is_neither_shown_nor_left(code, tmp_path):
    editor = editor_that(tmp_path, "plan.write_text('')\npathlib.Path('docs/plans/old.md').write_text('')")
    terminal = Terminal(code.stage({PLAN: GONE, OLD_PLAN: OTHER}), "fix", PLAN, OLD_PLAN, EDITOR=editor)
    terminal.pick("Open your editor")
    status, ending = terminal.end()
    assert status == 0
    assert "src/lost.py" not in ending


def test_a_long_line_is_cut_around_the_token(code):
    terminal = Terminal(code.stage({PLAN: f"{'語' * 90}. {GONE.strip()} {'Then more. ' * 20}\n"}), "fix", COLUMNS="60")
    line, marks = re.findall(r"(?m)^  [1 ] \| (.*)", terminal.pick("Quit"))
    columns = line.replace("語", "##")
    assert columns.index("src/gone.py") == marks.index("^")
    assert len(columns) <= 54
    assert terminal.end()[0] == 1


def test_enter_alone_and_a_wrong_number_choose_nothing(code):
    terminal = Terminal(code.stage({PLAN: GONE}), "fix")
    for reply in ("", "0", "99", "q"):
        terminal.answer("Choose [", reply)
    status, ending = terminal.end()
    assert status == 1
    assert "Nothing was changed." in ending
    assert code.read(PLAN) == GONE


def test_under_strict_a_new_file_needs_a_reason(code):
    terminal = Terminal(code.stage({PLAN: GONE}), "fix", "--strict", "docs")
    terminal.pick("Say that the file is new")
    terminal.answer("What is the file for?", "")
    terminal.pick("Say that the file is new")
    terminal.answer("What is the file for?", "holds the cache")
    assert (terminal.end()[0], code.read(PLAN)) == (0, "Modify `src/gone.py` [to-be-created] (holds the cache).\n")


def test_the_settings_are_made_and_then_added_to(code):
    terminal = Terminal(code.stage({PLAN: "See /home/builder/a/b.\n\nLog in as $USER.\n"}), "fix")
    terminal.pick("Allow the account `builder`")
    terminal.pick("Turn env-user off")
    status, ending = terminal.end()
    assert status == 0
    assert ending.endswith("git add .plan-gates.yaml\n")
    assert code.read(".plan-gates.yaml") == "safety:\n  allowed_accounts: [builder]\nrules:\n  env-user: off\n"


def test_the_settings_that_were_named_are_the_ones_obeyed_and_changed(code):
    rules = "ignores:\n  forbid: [path_missing]  # Policy\n"
    code.stage({PLAN: f"{GONE}\nLog in as $USER.\n", "rules.yaml": rules})
    terminal = Terminal(code, "fix", "--config", "rules.yaml")
    assert not re.search("Ignore|Turn", terminal.pick("Skip"))
    terminal.pick("Turn env-user off")
    assert (terminal.end()[0], code.read("rules.yaml")) == (1, f"{rules}rules:\n  env-user: off\n")


def test_the_editor_opens_at_the_line_and_keeps_ctrl_c_to_itself(code, tmp_path):
    # It waits for the signal, since input() misses one that comes between its prompt and its read.
    script = (
        "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])\nprint('editing', flush=True)\n"
        "signal.sigwait([signal.SIGINT])\ninput('still')\nplan.write_text(sys.argv[1])"
    )
    terminal = Terminal(code.stage({PLAN: f"# Work\n\n{GONE}"}), "fix", EDITOR=editor_that(tmp_path, script))
    terminal.pick("Open your editor")
    terminal.wait_for("editing")
    terminal.press(CTRL_C)
    terminal.answer("still", "")
    status, ending = terminal.end()
    assert status == 0
    assert code.read(PLAN) == "+3"
    assert f"git add {PLAN}" in ending


def test_an_editor_that_fails_does_not_end_the_walk(code, tmp_path):
    terminal = Terminal(code.stage({PLAN: GONE}), "fix", EDITOR=editor_that(tmp_path, "sys.exit(1)"))
    terminal.pick("Open your editor")
    assert "Check $EDITOR" in terminal.pick("Say that the file is new")
    assert terminal.end()[0] == 0


@pytest.mark.parametrize(("key", "status"), [(CTRL_C, 130), (CTRL_D, 1)])
def test_ctrl_c_and_the_end_of_input_lose_nothing(code, key, status):
    terminal = Terminal(code.stage({PLAN: GONE + OTHER}), "fix")
    terminal.pick("Say that the file is new")
    terminal.menu()
    terminal.press(key)
    ended, ending = terminal.end()
    assert (ended, code.read(PLAN)) == (status, f"Modify `src/gone.py` (new).\n{OTHER}")
    assert all(words in ending for words in ("Left: 1 blocking finding", f"Changed {PLAN}.", f"git add {PLAN}"))


def test_an_edit_made_meanwhile_is_kept(code):
    terminal = Terminal(code.stage({PLAN: GONE}), "fix")
    terminal.menu()
    code.write({PLAN: f"# Mine\n\n{GONE}"})
    terminal.press("1\n")
    assert "changed after it was read" in terminal.pick("Say that the file is new")
    assert (terminal.end()[0], code.read(PLAN)) == (0, "# Mine\n\nModify `src/gone.py` (new).\n")


def test_old_plans_come_up_only_when_asked_for(code):
    code.commit({OLD_PLAN: "Log in as $USER.\n", PLAN: ""}).write({PLAN: GONE})
    terminal = Terminal(code, "fix")
    terminal.pick("Say that the file is new")
    assert terminal.end()[0] == 0
    assert OLD_PLAN not in terminal.shown
    terminal = Terminal(code, "fix")
    terminal.answer("1 finding in 1 file that you have not changed? [y/N]", "")
    assert terminal.end()[0] == 0
    terminal = Terminal(code, "fix")
    terminal.answer("[y/N]", "y")
    assert OLD_PLAN in terminal.pick("Quit")
    assert terminal.end()[0] == 1


def test_a_plan_that_the_commit_breaks_is_taken_too(code):
    code.commit({PLAN: "- [ ] Modify `src/app.py`.\n", "src/app.py": "print(1)\n"}).git("rm", "-q", "src/app.py")
    terminal = Terminal(code, "fix")
    assert f"(1 to go) {PLAN}:1:15: path_removed [blocks]" in terminal.pick("Quit")
    assert terminal.end()[0] == 1


def test_a_mended_plan_that_is_not_staged_yet_is_named(code):
    status, ending = Terminal(code.stage({PLAN: GONE}).write({PLAN: "Modify `src/app.py`.\n"}), "fix").end()
    assert status == 0
    assert f"git add {PLAN}" in ending


def test_outside_git_there_is_nothing_to_stage(tmp_path):
    terminal = Terminal(Project(tmp_path, git=False).write({PLAN: GONE, "src/app.py": ""}), "fix")
    terminal.pick("Say that the file is new")
    status, ending = terminal.end()
    assert status == 0
    assert ending.endswith(f"Changed {PLAN}.\n")


def test_an_unreadable_plan_can_only_be_edited(code):
    terminal = Terminal(code.stage({PLAN: b"caf\xe9\n"}), "fix")
    assert re.findall(r"(?m)^  \d  (\w+)", terminal.pick("Skip")) == ["Open", "Skip", "Quit"]
    assert terminal.end()[0] == 1


def test_without_a_terminal_it_names_the_flag(code):
    result = code.stage({PLAN: GONE}).spawn("plan-gates", "fix", stdin="1\n")
    assert result.status == 2
    assert "--fix" in result.err
    assert code.read(PLAN) == GONE


def test_a_terminal_is_never_sent_a_plans_control_characters(code):
    controls = "\x1b]0;title\x07 \x9b2J \u202e"
    code.stage({"docs/plans/a\x1b[2J.md": f"Modify `src/App.py`. {controls}\n\nModify `src/gone.py`. {controls}\n"})
    diff = Terminal(code, "check", "--diff")
    diff.end()
    fix = Terminal(code, "fix")
    fix.pick("Make them all")
    fix.pick("Say that the file is new")
    fix.end()
    for shown in (diff.shown, fix.shown):
        assert r"\x1b]0;title\x07 \x9b2J \u202e" in shown
        assert shown.replace("\n", "").isprintable()


def test_the_manual_shows_a_real_run(code):
    plan = {"docs/plans/cart.md": "# Cart\n\nModify `src/cart_total.py` to round each line.\n"}
    terminal = Terminal(code.stage(plan), "fix")
    terminal.pick("Take the suggestion")
    terminal.end()
    shown = re.search(r"(?s)```text\n\$ plan-gates fix\n(.*?)```", (ROOT / "docs/fix.md").read_text())[1]
    assert shown.split() == terminal.shown.split()


def test_a_deprecated_path_is_offered_its_replacement(code):
    code.commit({"tools/old.sh": "# DEPRECATED: use tools/new.sh\n", "tools/new.sh": "true\n"})
    terminal = Terminal(code.stage({PLAN: "Run `tools/old.sh`.\n"}), "fix")
    assert "1  Take the suggestion: write tools/new.sh" in terminal.pick("Take the suggestion")
    assert (terminal.end()[0], code.read(PLAN)) == (0, "Run `tools/new.sh`.\n")
