from plan_gates.core.findings import Rule, Severity, plan_example

_APP = {"src/app.py": "def main(): ...\n"}

PATH_MISSING = Rule(
    "path_missing",
    Severity.HIGH,
    "The plan relies on a path that is not there.",
    "Whoever builds from the plan finds out halfway through the work.",
    failing=plan_example("Add a retry to `src/client.py`.\n", _APP),
    passing=plan_example("Add a retry to `src/app.py`.\n", _APP),
    fixable=True,
)
PATH_UNDECLARED = Rule(
    "path_undeclared",
    Severity.MEDIUM,
    "A path is absent, and the plan never says that it creates it.",
    "A reader cannot tell a new file from a misremembered one.",
    failing=plan_example("- `src/cache.py`\n", _APP),
    passing=plan_example("- Create: `src/cache.py`\n", _APP),
    fixable=True,
)
PATH_UNJUSTIFIED = Rule(
    "path_unjustified",
    Severity.MEDIUM,
    "A path is marked [to-be-created] with no reason.",
    "The mark switches the check off for that path, so it must say what the file is for.",
    failing=plan_example("- `src/cache.py` [to-be-created]\n", _APP),
    passing=plan_example("- `src/cache.py` [to-be-created] Holds the lookup cache.\n", _APP),
)
PATH_DEPRECATED = Rule(
    "path_deprecated",
    Severity.MEDIUM,
    "The plan builds on a path that the project has retired.",
    "The file itself, a README, the project's instructions or a sibling says so, and the finding cites that line.",
    failing=plan_example("Run `tools/old.sh`.\n", {"tools/old.sh": "# DEPRECATED: use tools/new.sh\n"}),
    passing=plan_example("Delete `tools/old.sh`.\n", {"tools/old.sh": "# DEPRECATED: use tools/new.sh\n"}),
)
PATH_UNTRACKED = Rule(
    "path_untracked",
    Severity.WARN,
    "A path is on this disk only.",
    "It is absent from every clone.",
    failing=plan_example("Run `src/seed.py`.\n", _APP, "touch src/seed.py"),
    passing=plan_example("Run `src/seed.py`.\n", _APP, "touch src/seed.py", "git add src/seed.py"),
)
PATH_REMOVED = Rule(
    "path_removed",
    Severity.WARN,
    "This commit deletes or renames a path that the plan relies on.",
    "The plan is wrong from this commit on. check-plan-moves looks in every open plan, and reports it as medium.",
    failing=plan_example("Modify `src/app.py`.\n", _APP, "git mv src/app.py src/main.py"),
    passing=plan_example("Rename `src/app.py` to `src/main.py`.\n", _APP, "git mv src/app.py src/main.py"),
    fixable=True,
)
PATH_NOT_DELIVERED = Rule(
    "path_not_delivered",
    Severity.WARN,
    "A ticked task creates a path that is absent.",
    "Either the box was ticked too early, or the file went elsewhere.",
    failing=plan_example("- [x] Create `src/cache.py`\n- [ ] Measure it\n", _APP),
    passing=plan_example("- [ ] Create `src/cache.py`\n- [ ] Measure it\n", _APP),
)
PATH_STALE_LOCATION = Rule(
    "path_stale_location",
    Severity.WARN,
    "The file lacks the line, symbol or heading that the plan cites.",
    "The file has changed since the plan was written, so the step may no longer fit.",
    failing=plan_example("Change `src/app.py::start`.\n", _APP),
    passing=plan_example("Change `src/app.py::main`.\n", _APP),
)
PATH_NOT_RESTORABLE = Rule(
    "path_not_restorable",
    Severity.WARN,
    "A rollback relies on git to restore a file that git ignores.",
    "git has no copy of it, so the rollback fails when it is needed.",
    failing=plan_example("## Rollback\n\nRun `git restore config/local.yaml`.\n", {".gitignore": "local.yaml\n"}),
    passing=plan_example("## Rollback\n\nRun `git restore src/app.py`.\n", _APP),
)

RULES = (
    PATH_MISSING,
    PATH_UNDECLARED,
    PATH_UNJUSTIFIED,
    PATH_DEPRECATED,
    PATH_UNTRACKED,
    PATH_REMOVED,
    PATH_NOT_DELIVERED,
    PATH_STALE_LOCATION,
    PATH_NOT_RESTORABLE,
)
