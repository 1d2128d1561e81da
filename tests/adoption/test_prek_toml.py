import pytest
import tomlkit

REMOTE = ("--repo", "https://example.com/plan-gates", "--rev", "v1")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# ours\nfail_fast = true",
        "repos = []  # none yet\n",
        '# ours\nrepos = [\n  { repo = "meta", hooks = [{ id = "identity" }] },  # why\n]\n',
        '[[repos]]\r\nrepo   = "meta"  # why\r\n[[repos.hooks]]\r\nid = "identity"\r\n',
        '[[repos]]\nrepo = "meta"\nhooks = [{ id = "identity" }]\n\n[default_language_version]\npython = "3.12"\n',
        '[[repos]]\nrepo = "meta"\nhooks = [\n  {\n    id = "identity",  # TOML 1.1\n  },\n]',
    ],
)
@pytest.mark.parametrize("flags", [(), REMOTE])
def test_it_only_adds_and_prek_accepts_the_result(project, tmp_path, text, flags):
    assert project.write({"prek.toml": text}).run("plan-gates", "init", *flags).status == 0
    new = project.read("prek.toml")
    rest = iter(new)
    assert all(character in rest for character in text)
    assert tomlkit.parse(new)["repos"][-1]["hooks"][0]["id"] == "plan-gates"
    assert project.spawn("prek", "validate-config", "prek.toml", env={"PREK_HOME": str(tmp_path / "prek")}).status == 0
    assert "nothing changed" in project.run("plan-gates", "init").out
    assert (project.read("prek.toml"), project.git("status", "-s")) == (new, "?? prek.toml")


@pytest.mark.parametrize("text", ["repos = [", "repos = 1\n", "[repos]\n"])
def test_it_refuses_what_it_cannot_parse(project, text):
    result = project.write({"prek.toml": text}).run("plan-gates", "init")
    assert result.status == 2
    assert "prek.toml" in result.err
    assert project.read("prek.toml") == text


def test_a_hook_in_the_yaml_file_does_not_count_for_prek(project):
    project.run("plan-gates", "init")
    assert "Added the hook plan-gates to prek.toml" in project.write({"prek.toml": ""}).run("plan-gates", "init").out


def test_preks_other_yaml_name_is_not_shadowed(project):
    project.write({".pre-commit-config.yml": "repos: []\n"}).run("plan-gates", "init")
    assert "plan-gates" in project.read(".pre-commit-config.yml")
    assert project.git("status", "-s") == "?? .pre-commit-config.yml"
