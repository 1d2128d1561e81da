import pytest

from support import PLAN

SETTINGS = ".plan-gates.yaml"
TEXT = "See /home/runner/a, /home/node/a, $HOME and $USER. Run `tools/check.sh`."
BASE = "rules:\n  env-home: off\n  env-user: off\nsafety:\n  allowed_accounts: [runner]\nretired:\n  tools/check.sh:\n"


def test_extends_adds_to_lists_and_mappings_and_overrides_values(shop):
    own = "extends: policy/team.yaml\nrules:\n  env-user: warn\nsafety:\n  allowed_accounts: [node]\n"
    shop.write(
        {PLAN: TEXT, SETTINGS: own, "policy/team.yaml": "extends: ../../company.yaml\n", "../company.yaml": BASE}
    )
    user, deprecated = shop.findings("plan-gates check", "plans/work.md", cwd="docs")
    assert (user["kind"], user["severity"]) == ("env-user", "warn")
    assert deprecated["message"].endswith("(per ../company.yaml:7)")


def test_config_names_the_file_to_read_instead(shop):
    shop.commit({PLAN: TEXT, SETTINGS: "not: valid", "ci/gates.yaml": BASE})
    assert shop.kinds("check-plan-safety", "--config", "ci/gates.yaml", PLAN) == [("home-abs-path", "/home/node/a")]
    assert shop.run("plan-gates", "baseline", "--config", "ci/gates.yaml").status == 0
    assert "absent.yaml does not exist" in shop.run("plan-gates", "check", "--config", "absent.yaml").err


@pytest.mark.parametrize(
    ("base", "said"),
    [
        ("extends: .plan-gates.yaml", "base.yaml:1:1: `extends` goes round in a loop: .plan-gates.yaml → base.yaml → "),
        ("\nextends: gone.yaml", "base.yaml:2:1: `extends` names gone.yaml, and there is no gone.yaml"),
        ("extends: https://example.com/a.yaml", "takes a local file"),
        ("rules:\n  env-hom: off", "base.yaml:2:3: unknown key `env-hom`"),
        ("ignores:\n  forbid: [env-hom]", "there is no kind `env-hom`. Did you mean `env-home`?"),
    ],
)
def test_a_fault_in_the_chain_is_named_with_its_line(project, base, said):
    result = project.write({SETTINGS: "extends: base.yaml", "base.yaml": base}).run("plan-gates", "check")
    assert result.status == 2
    assert said in result.err
