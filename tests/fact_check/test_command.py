"""fact-check from the choice of plans to the report, with a reviewer that prints a prepared answer."""

import json
import re
import shlex
import sys

import pytest
from ruamel.yaml import YAML

from plan_gates.engine.rules import FACT_CONTRADICTED
from support import PLAN, ROOT, Project, last_review

STEPS = "# Tax\n\n- [ ] Call `total(cart, tax)` in `src/cart.py`.\n- [ ] Never pass a tax.\n"
DOCS = (ROOT / "docs/fact-check.md").read_text()


def fault(line=3, file="src/cart.py", at=1, quote="def total(cart):", words="It takes no tax."):
    return {
        "line": line,
        "fault": words,
        "correction": "Add it.",
        "evidence": {"file": file, "line": at, "quote": quote},
    }


def answering(project, *faults, reply=None):
    project.write({".git/answer": reply or json.dumps({"faults": faults})})
    return "--reviewer-command", shlex.join(["cat", str(project.root / ".git/answer")])


@pytest.fixture
def cart(project):
    return project.commit({"src/cart.py": "def total(cart):\n    return sum(cart)\n", ".env": "A=bc\n"}).write(
        {PLAN: STEPS}
    )


def test_the_example_in_the_docs(cart):
    reviewer = answering(cart.write({"docs/plans/tax.md": STEPS}), reply=re.findall(r"(?s)```json\n(.*?)```", DOCS)[-1])
    result = cart.run("plan-gates", "fact-check", "docs/plans/tax.md", *reviewer)
    assert (result.status, result.out) == (0, re.search(r"(?s)```console\n.*?\n(.*?)```", DOCS)[1])
    assert result.out in (ROOT / "README.md").read_text()


def test_the_rule_is_explained(project):
    assert FACT_CONTRADICTED.summary in project.run("plan-gates", "explain", "fact_contradicted").out


@pytest.mark.parametrize(
    ("given", "evidence"),
    [
        (fault() | {"severity": "high"}, "src/cart.py:1: def total(cart):"),
        (fault(at=40, quote="return   sum(cart)"), "src/cart.py:2: return sum(cart)"),
        (fault(file="./src/cart.py", quote="1| def total(cart):"), "src/cart.py:1: def total(cart):"),
        (fault(file=PLAN, at=4, quote="Never pass a tax."), f"{PLAN}:4: Never pass a tax."),
    ],
)
def test_a_true_quote_gets_its_line(cart, given, evidence):
    [finding] = cart.findings("plan-gates fact-check", *answering(cart, given, given))
    assert (finding["line"], finding["fix"]) == (3, f"{evidence}\nAdd it.")


@pytest.mark.parametrize(
    "given",
    [
        fault(quote="def total(cart, tax):"),
        fault(quote=""),
        fault(quote="):"),
        fault(file="src/other.py"),
        fault(file=".env", quote="A=bc"),
        fault(file=PLAN, at=3, quote="total(cart, tax)"),
        fault(line=0),
        fault(line=5),
    ],
)
def test_a_fault_without_a_true_quote_is_dropped_and_counted(cart, given):
    result = cart.run("plan-gates", "fact-check", *answering(cart, given))
    assert (result.status, result.out) == (0, "")
    assert f"dropped the fault on line {given['line']}, as " in result.err
    assert "1 dropped for want of a true quote" in result.err


def test_the_text_keeps_the_reviewer_s_order_and_json_is_sorted(cart):
    reviewer = answering(cart, fault(line=4), fault(line=3))
    assert re.findall(r"md:(\d):1", cart.run("plan-gates", "fact-check", *reviewer).out) == ["4", "3"]
    assert [each["line"] for each in cart.findings("plan-gates fact-check", *reviewer)] == [3, 4]


@pytest.mark.parametrize(
    ("ending", "kind"), [(json.dumps({"faults": [fault()]}), "fact_contradicted"), ('{"faults": [{"li', "unreadable")]
)
def test_an_empty_list_that_is_only_mentioned_is_no_pass(cart, ending, kind):
    reviewer = answering(cart, reply='I cannot answer {"faults": []}, so:\n' + ending)
    assert [each["kind"] for each in cart.findings("plan-gates fact-check", *reviewer)] == [kind]


def test_an_agent_gets_the_task_and_has_its_answer_verified(cart):
    task = cart.run("plan-gates", "fact-check", "--print-task", PLAN).out
    assert f"The plan is {PLAN}." in task
    assert '"look"' not in task
    cart.commit({"src/db.py": 'connect(password="plumtree")\n'})
    answering(cart, fault(file="src/db.py", quote='connect(password="plumtree")'))
    for answer in (".git/answer", "- < .git/answer"):
        result = cart.spawn("sh", "-c", f"plan-gates fact-check {PLAN} --answer {answer}")
        assert 'src/db.py:1: connect(password="{secret}")' in result.out


def test_an_answer_without_a_verdict_or_a_file_is_no_pass(cart):
    answering(cart, reply='{"look": [{"list": "*"}], "faults": []}')
    assert cart.run("plan-gates", "fact-check", PLAN, "--answer", ".git/answer").status == 1
    assert cart.run("plan-gates", "fact-check", PLAN, "--answer", "absent.json").status == 2


@pytest.mark.parametrize("form", ["text", "json", "toon", "sarif", "github"])
def test_the_model_s_words_stay_text_in_every_format(cart, form):
    reviewer = answering(cart, fault(words="No tax.\n::error::forged \x1b[2J"))
    out = cart.run("plan-gates", "fact-check", "--format", form, *reviewer).out
    assert "fact_contradicted" in out
    assert "\x1b" not in out
    assert "\n::error" not in out


def test_severities_and_ignore_comments(cart):
    command = ("plan-gates", "fact-check", *answering(cart, fault()))
    assert cart.run(*command, "--fail-on", "warn").status == 1
    assert cart.write({".plan-gates.yaml": "rules:\n  fact_contradicted: high\n"}).run(*command).status == 1
    cart.replace(PLAN, "\n\n", "\n<!-- plan-gates: ignore fact_contradicted -- another branch adds it -->\n")
    result = cart.run(*command)
    assert result.status == 0
    assert result.out == ""
    assert "1 silenced" in result.err
    assert "0 with no effect" in cart.run("plan-gates", "ignores").err


@pytest.mark.parametrize("settings", ["rules:\n  fact_contradicted: off\n", f"plans:\n  exclude: [{PLAN}]\n"])
def test_nothing_is_sent_against_the_settings(cart, settings):
    result = cart.write({".plan-gates.yaml": settings}).run(
        "plan-gates", "fact-check", PLAN, "--reviewer-command", "false"
    )
    assert result.status == 0
    assert "Sending" not in result.err
    assert f"Skipped {PLAN}" in result.err


def test_which_plans_are_taken(cart):
    cart.commit({f"docs/plans/{name}.md": STEPS for name in ("old", "edited")})
    cart.stage({"docs/plans/staged.md": STEPS, "docs/plans/done.md": STEPS.replace("[ ]", "[x]")})
    cart.write({"docs/plans/edited.md": STEPS + "More.\n", "docs/plans/new.md": STEPS, "notes.md": STEPS})
    command = ("plan-gates fact-check", *answering(cart, fault()))
    assert [each["file"] for each in cart.findings(*command)] == [
        f"docs/plans/{name}.md" for name in ("edited", "new", "staged")
    ]
    named = cart.run("plan-gates", "fact-check", "docs/plans/done.md", *command[1:])
    assert "fact_contradicted" in named.out
    assert "looks finished" in named.err
    assert cart.findings(*command, "--from-runner", "docs/plans/done.md") == []


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--reviewer-command", "false"], "exited with status 1"),
        (["--reviewer-command", "echo It looks fine."], "holds no JSON object"),
        (["--reviewer-command", """echo '{"verdict": "fine"}'"""], "has neither"),
        (["--reviewer-command", "sleep 30", "--timeout", "0.1"], "timed out"),
        (["--reviewer-command", "true", "--max-prompt-chars", "1000"], "leaves no room"),
    ],
)
def test_a_plan_that_was_not_checked_never_reads_as_clean(cart, flags, said):
    [finding] = cart.findings("plan-gates fact-check", *flags)
    assert (finding["kind"], finding["severity"]) == ("unreadable", "critical")
    assert said in finding["message"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("latin.md", "not UTF-8"),
        ("gone.md", "does not exist"),
        ("link.md", "link"),
        (".env", "no Markdown"),
        ("a.md", "empty"),
    ],
)
def test_a_plan_that_cannot_be_sent(cart, name, said):
    (cart.write({"latin.md": b"caf\xe9", "a.md": "\n"}).root / "link.md").symlink_to(".env")
    result = cart.run("plan-gates", "fact-check", "--print-prompt", name)
    assert result.status == 1
    assert result.out == ""
    assert said in result.err


def test_bad_usage(cart, tmp_path):
    assert cart.run("plan-gates", "fact-check", PLAN).status == 2
    assert cart.run("plan-gates", "review", PLAN, "--with-code").status == 2
    plain = Project(tmp_path / "plain", git=False).write({PLAN: STEPS})
    result = plain.run("plan-gates", "fact-check", "--print-prompt", PLAN)
    assert result.status == 2
    assert "not a git repository" in result.err


def test_the_prompt_needs_no_extra(cart):
    code = (
        "import sys; from plan_gates.cli.main import main; main(['fact-check', '--print-prompt']); print(*sys.modules)"
    )
    words = set(cart.spawn(sys.executable, "-c", code).out.split())
    assert words & {"plan_gates.fact_check.prompt", "openai", "rich", "jinja2", "markdown_it"} == {
        "plan_gates.fact_check.prompt"
    }


@pytest.mark.parametrize("flags", [[], ["--with-code"]])
def test_a_review_sends_code_only_when_asked_to(cart, flags):
    answering(cart, fault())
    grade = shlex.join([sys.executable, str(ROOT / "tests/scripted_reviewer.py"), "{}"])
    script = f"tee -a .git/sent > .git/p; grep -q 'can ask to see' .git/p && cat .git/answer || {grade} < .git/p"
    reviewer = ("--jobs", "1", "--reviewer-command", shlex.join(["sh", "-c", script]))
    assert cart.run("plan-gates", "review", PLAN, *flags, *reviewer).status == 0
    summary = cart.read(f"{last_review(cart, 'docs/shield/work')}/summary.md")
    assert ("you can ask to see" in cart.read(".git/sent")) == bool(flags)
    assert ("It takes no tax." in summary) == bool(flags)


def test_the_hook_runs_only_when_asked_for(cart):
    [hook] = (each for each in YAML().load(ROOT / ".pre-commit-hooks.yaml") if each["id"] == "plan-gates-fact-check")
    config = {"repos": [{"repo": "local", "hooks": [{**hook, "language": "system"}]}]}
    cart.stage({".pre-commit-config.yaml": json.dumps(config)})
    env = {"PLAN_GATES_REVIEWER_COMMAND": answering(cart, fault())[1]}
    runs = [cart.spawn("pre-commit", "run", *flags, env=env) for flags in ([], ["--hook-stage", "manual"])]
    assert [each.status for each in runs] == [0, 0]
    assert "It takes no tax." not in runs[0].out
    assert "It takes no tax." in runs[1].out


def test_the_recipe_annotates_a_pull_request(cart, tmp_path):
    snippets = re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/recipes.md").read_text())
    [[step]] = (YAML().load(each) for each in snippets if "fact-check" in each)
    cart.git("switch", "-qc", "topic")
    cart.commit({"src/cart.py": "def total(cart, tax):\n    pass\n"}).git("clone", "-q", cart.root, tmp_path / "runner")
    env = {"GITHUB_BASE_REF": "main", "PLAN_GATES_REVIEWER_COMMAND": answering(cart, fault())[1]}
    result = Project(tmp_path / "runner", git=False).spawn("sh", "-c", step["run"].splitlines()[-1], env=env)
    assert result.out.startswith(f"::warning file={PLAN},line=3,col=1,title=fact_contradicted::It takes no tax.")
    assert "head.repo.full_name == github.repository" in step["if"]
