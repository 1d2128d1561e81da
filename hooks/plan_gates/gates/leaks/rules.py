from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Rule, plan_example

HOME_ABS_PATH = Rule(
    "home-abs-path",
    Severity.CRITICAL,
    "An absolute path into someone's home folder.",
    "It publishes an account name, and resolves on no other machine. "
    "`safety.allowed_accounts` allows accounts that are the same everywhere, such as a container's.",
    failing=plan_example("Follow /Users/sam/shop/docs/pricing.md.\n"),
    passing=plan_example("Follow docs/pricing.md. The cache lives in /home/<user>/.cache.\n"),
    fixable=True,
)
ENV_HOME = Rule(
    "env-home",
    Severity.CRITICAL,
    "A variable that stands for the home folder.",
    "What it points at differs from reader to reader, and is not in the repository.",
    failing=plan_example("The notes are in $HOME/notes/pricing.md.\n"),
    passing=plan_example("The tool reads ~/.shoprc and $HOMEBREW_PREFIX.\n"),
    fixable=True,
)
ENV_USER = Rule(
    "env-user",
    Severity.CRITICAL,
    "A variable that stands for the account name.",
    "A path or command built from it means something else for each reader.",
    failing=plan_example("The export is in /tmp/$USER/orders.csv.\n"),
    passing=plan_example("Look the order up by $USER_ID.\n"),
)
HOME_PLAN_LINK = Rule(
    "home-plan-link",
    Severity.CRITICAL,
    "A link to a private plan in the home folder.",
    "Coding agents keep drafts there, and nobody else can open them.",
    failing=plan_example(
        "The design is in ~/.claude/plans/cache.md.\n", {".plan-gates.yaml": "rules:\n  home-plan-link: critical\n"}
    ),
    passing=plan_example(
        "Drafts are saved in ~/.claude/plans/.\n", {".plan-gates.yaml": "rules:\n  home-plan-link: critical\n"}
    ),
    on_by_default=False,
)
