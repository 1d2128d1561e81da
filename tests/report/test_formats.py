import json

import toon_format

from support import PLAN

NAME = "docs/plans/a, b: 100%\x1b[31m.md"
FIELDS = ["file", "line", "column", "kind", "token", "severity", "message", "fix"]


def test_text(project):
    assert project.write({PLAN: "\n é $USER"}).run("check-plan-safety", PLAN).out == (
        f"{PLAN}:2:4: env-user `$USER` depends on the reader's account name. [critical]\n"
        "    Write a placeholder, such as `<user>`. "
        "If your plans need the variable, set `env-user: off` under `rules:` in .plan-gates.yaml.\n"
    )


def test_json_is_one_sorted_flat_array(project):
    found = project.write({"b.md": "$USER\n$HOME", "a.md": "\n\n$USER"}).findings("plan-gates check", "b.md", "a.md")
    assert [(each["file"], each["line"]) for each in found] == [("a.md", 3), ("b.md", 1), ("b.md", 2)]
    assert list(found[0]) == FIELDS


def test_toon_decodes_to_the_json(project):
    project.copy("broken").stage()
    table = project.run("plan-gates", "check", "--format", "toon").out
    assert toon_format.decode(table) == {"findings": project.findings("plan-gates check")}


def test_no_format_lets_a_control_character_through(project):
    project.stage({NAME: "/home/sam/\x1b]0;x\x07\x9b\u202e /home/sam/shop/a.py", "a.py": ""})
    for flags in (*(["--format", each] for each in ("text", "json", "toon", "sarif", "github")), ["-v"]):
        result = project.run("plan-gates", "check", *flags)
        assert result.status == 1
        assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e"), flags


def test_github(project):
    assert project.write({NAME: "%USERNAME%"}).run("plan-gates", "check", "--format", "github", cwd="docs").out == (
        "::error file=docs/plans/a%2C b%3A 100%25\\x1b[31m.md,line=1,col=1,title=env-user::`%25USERNAME%25` depends on "
        "the reader's account name.%0AWrite a placeholder, such as `<user>`. "
        "If your plans need the variable, set `env-user: off` under `rules:` in .plan-gates.yaml.\n"
    )


def test_sarif_has_what_code_scanning_requires(project):
    project.write({"docs/plans/a b.md": "x $USER $USER"})
    log = json.loads(project.run("plan-gates", "check", "--format", "sarif", cwd="docs").out)
    [run] = log["runs"]
    [rule], (first, second) = run["tool"]["driver"]["rules"], run["results"]
    assert (log["version"], rule["id"], first["ruleId"], first["level"]) == ("2.1.0", "env-user", "env-user", "error")
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "docs/plans/a%20b.md"},
        "region": {"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 8},
    }
    assert first["partialFingerprints"] != second["partialFingerprints"]


def test_explain(project):
    assert "Modify `src/app.py`" in project.run("plan-gates", "explain", "path_removed").out
    assert "lld_lifted_vague" in project.run("plan-gates", "explain").out
    assert "Did you mean `path_missing`?" in project.run("plan-gates", "explain", "path-mising").err
