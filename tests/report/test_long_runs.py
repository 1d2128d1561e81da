from pseudo_terminal import shown_on_a_terminal
from support import PLAN
from systems import needs_posix

MANY = "".join(f"Modify `src/gone{number}.py`.\n" for number in range(10)) + "Modify `src/App.py` as $USER.\n"


def test_a_long_run_says_each_hint_once_and_ends_with_counts_and_the_next_step(project):
    result = project.commit({PLAN: MANY, "src/app.py": ""}).run("plan-gates", "check")
    assert (result.out.count("Correct the path"), result.out.count("write `src/app.py`")) == (1, 1)
    assert result.err.splitlines()[1:4] == [
        "    11  path_missing",
        "     1  env-user",
        "Run it again with --fix to correct 1 of them; --diff shows how.",
    ]
    assert "`plan-gates baseline`" in result.err.splitlines()[-2]
    assert all(each["fix"] for each in project.findings("plan-gates check"))


def test_a_short_run_has_no_overview_and_path_validation_needs_v(project):
    project.stage({PLAN: "Modify `src/gone.py`.", "src/app.py": ""})
    result = project.run("plan-gates", "check")
    assert "PATH VALIDATION" not in result.out
    assert len(result.err.splitlines()) == 2
    assert "PATH VALIDATION" in project.run("plan-gates", "check", "-v").out
    assert "PATH VALIDATION" in project.run("check-plan-paths").out


@needs_posix("the quoting of sh")
def test_a_refusal_names_the_command_that_mends_it_with_what_it_needs(project):
    project.stage({PLAN: "Modify `src/gone.py`.", "src/app.py": "", "my rules.yaml": ""})
    for words, command in (
        (["--staged"], "plan-gates fix"),
        (["--from-runner", "--strict", PLAN], "plan-gates fix --strict"),
        (["--config", "my rules.yaml", PLAN], f"plan-gates fix --config 'my rules.yaml' {PLAN}"),
    ):
        assert f"`{command}`" in project.run("plan-gates", "check", *words).err.splitlines()[-1]
    for words in (["--format", "json"], ["--format", "github"], ["--fail-on", "critical"]):
        result = project.run("plan-gates", "check", *words)
        assert "path_missing" in result.out
        assert "plan-gates fix" not in result.out + result.err


def test_progress_shows_on_a_terminal_only_and_is_wiped(project):
    project.write({f"docs/plans/{number}.md": "" for number in range(250)})
    _, shown = shown_on_a_terminal(project, ["check-plan-safety", "docs"], "stderr")
    assert shown.startswith("\rChecking plans: 0%")
    assert shown.endswith("\r\x1b[K")
    assert project.spawn("check-plan-safety", "docs").err == ""
