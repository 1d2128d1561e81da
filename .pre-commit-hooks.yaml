# `make docs` writes each `files:` line, from hooks/plan_gates/plan/conventions.
# `verbose` shows warnings, which pre-commit hides when a hook passes.
# `always_run` with `--from-runner` reaches what pre-commit never passes: links, and a branch that is not checked out.

- id: plan-gates
  name: plan gates
  description: Every gate but check-plan-moves, in one process.
  entry: plan-gates check --from-runner
  always_run: true
  language: python
  files: '(^|/)(\.agents/plans/.+|(?!speckit\.plan\.)[^/]*\.plan\.([mM][dD][xX]?|markdown)|\.claude/plans?/.+|\.cursor/plans/.+|\.gemini/plans/.+|docs/(plans|superpowers/(plans|specs))/.+|docs/plan\.([mM][dD][xX]?|markdown)|datarim/plans/.+|specs/[^/]+/.+(\.([mM][dD][xX]?|markdown)|\.(json|ya?ml|txt|log))|kitty-specs/.+|\.taskmaster/docs/.+|\.kiro/specs/.+|openspec/changes/.+|\.planning/.+|\.gsd/.+|(PLAN|ExecPlan[^/]*)\.([mM][dD][xX]?|markdown)|(\.agent/plans|docs/exec-plans)/.+|conductor/tracks/.+|_bmad-output/implementation-artifacts/.+|thoughts/[^/]+/plans/.+|docs/shield/[^/]+/.+)$|(^|/)(docs/shield/[^/]+/(plan\.json|(trd|prd|lld-[^/]+)\.[mM][dD])|docs/lld/[^/]+\.[mM][dD]|\.shield\.json)$|(^|/)openspec/specs/.+/spec\.[mM][dD]$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-safety
  name: plans hold no machine-local references
  description: Refuses home folders and account names in plans.
  entry: check-plan-safety --from-runner
  always_run: true
  language: python
  files: '(^|/)(\.agents/plans/.+|(?!speckit\.plan\.)[^/]*\.plan\.([mM][dD][xX]?|markdown)|\.claude/plans?/.+|\.cursor/plans/.+|\.gemini/plans/.+|docs/(plans|superpowers/(plans|specs))/.+|docs/plan\.([mM][dD][xX]?|markdown)|datarim/plans/.+|specs/[^/]+/.+(\.([mM][dD][xX]?|markdown)|\.(json|ya?ml|txt|log))|kitty-specs/.+|\.taskmaster/docs/.+|\.kiro/specs/.+|openspec/changes/.+|\.planning/.+|\.gsd/.+|(PLAN|ExecPlan[^/]*)\.([mM][dD][xX]?|markdown)|(\.agent/plans|docs/exec-plans)/.+|conductor/tracks/.+|_bmad-output/implementation-artifacts/.+|thoughts/[^/]+/plans/.+|docs/shield/[^/]+/.+)$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'

- id: check-plan-paths
  name: plans name real paths
  description: Refuses plans that rely on a missing or deprecated file.
  entry: check-plan-paths
  language: python
  files: '(^|/)(\.agents/plans/.+|(?!speckit\.plan\.)[^/]*\.plan|\.claude/plans?/.+|\.cursor/plans/.+|\.gemini/plans/.+|docs/(superpowers/)?plans/.+|docs/plan|datarim/plans/.+|specs/[^/]+/(plan|tasks)|kitty-specs/[^/]+/(plan|tasks|tasks/WP[^/]*)|\.taskmaster/docs/prd|\.kiro/specs/[^/]+/(design|tasks)|openspec/changes/(.+/)?(proposal|design|tasks)|\.planning/(.*/)?([^/]*PLAN[^/]*(?<!-OUTLINE)(?<!-SUMMARY)(?<!PLAN-REVIEW)(?<!PLAN-CHECK)(?<!\.pre-bounce)|task_plan)|\.gsd/.*PLAN|PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+|conductor/tracks/[^/]+/plan|_bmad-output/implementation-artifacts/(.+/)?(?!epic-[^/-]+-retro[-.])[^/]+|thoughts/[^/]+/plans/.+|docs/shield/[^/]+/plan)\.([mM][dD][xX]?|markdown)$|(^|/)docs/shield/[^/]+/(plan\.json|trd\.[mM][dD])$|(^|/)\.planning/(.*/)?[^/]*SUMMARY[^/]*\.[mM][dD]$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-moves
  name: open plans survive this commit
  description: Refuses to delete or rename a file that an open plan relies on.
  entry: check-plan-moves
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-structure
  name: plans are well formed
  description: Refuses OpenSpec, Spec Kit, Kiro and GSD files that contradict themselves.
  entry: check-plan-structure
  language: python
  files: '(^|/)(\.agents/plans/.+|(?!speckit\.plan\.)[^/]*\.plan|\.claude/plans?/.+|\.cursor/plans/.+|\.gemini/plans/.+|docs/(superpowers/)?plans/.+|docs/plan|datarim/plans/.+|specs/[^/]+/(plan|tasks)|kitty-specs/[^/]+/(plan|tasks|tasks/WP[^/]*)|\.taskmaster/docs/prd|\.kiro/specs/[^/]+/(design|tasks)|openspec/changes/(.+/)?(proposal|design|tasks)|\.planning/(.*/)?([^/]*PLAN[^/]*(?<!-OUTLINE)(?<!-SUMMARY)(?<!PLAN-REVIEW)(?<!PLAN-CHECK)(?<!\.pre-bounce)|task_plan)|\.gsd/.*PLAN|PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+|conductor/tracks/[^/]+/plan|_bmad-output/implementation-artifacts/(.+/)?(?!epic-[^/-]+-retro[-.])[^/]+|thoughts/[^/]+/plans/.+|docs/shield/[^/]+/plan)\.([mM][dD][xX]?|markdown)$|(^|/)(openspec/changes/[^/]+/(specs/.+\.[mM][dD]|\.openspec\.yaml)|openspec/specs/.+/spec\.[mM][dD]|\.kiro/specs/[^/]+/requirements\.[mM][dD]|(specs/[0-9][^/]*|kitty-specs/[^/]+)/spec\.[mM][dD])$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-claims
  name: plans name real symbols and scripts
  description: Warns of a function, script or quoted code that the repository lacks, and of a check that cannot pass.
  entry: check-plan-claims
  language: python
  files: '(^|/)(\.agents/plans/.+|(?!speckit\.plan\.)[^/]*\.plan|\.claude/plans?/.+|\.cursor/plans/.+|\.gemini/plans/.+|docs/(superpowers/)?plans/.+|docs/plan|datarim/plans/.+|specs/[^/]+/(plan|tasks)|kitty-specs/[^/]+/(plan|tasks|tasks/WP[^/]*)|\.taskmaster/docs/prd|\.kiro/specs/[^/]+/(design|tasks)|openspec/changes/(.+/)?(proposal|design|tasks)|\.planning/(.*/)?([^/]*PLAN[^/]*(?<!-OUTLINE)(?<!-SUMMARY)(?<!PLAN-REVIEW)(?<!PLAN-CHECK)(?<!\.pre-bounce)|task_plan)|\.gsd/.*PLAN|PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+|conductor/tracks/[^/]+/plan|_bmad-output/implementation-artifacts/(.+/)?(?!epic-[^/-]+-retro[-.])[^/]+|thoughts/[^/]+/plans/.+|docs/shield/[^/]+/plan)\.([mM][dD][xX]?|markdown)$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-json
  name: Shield plan.json is sound
  description: Shield's gates 0a, 0f and 0g.
  entry: check-plan-json
  language: python
  files: '(^|/)(docs/shield/[^/]+/(plan\.json|(trd|prd|lld-[^/]+)\.[mM][dD])|docs/lld/[^/]+\.[mM][dD]|\.shield\.json)$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-trd
  name: Shield TRD is complete
  description: Shield's gates 0b to 0e.
  entry: check-plan-trd
  language: python
  files: '(^|/)(docs/shield/[^/]+/(plan\.json|(trd|prd|lld-[^/]+)\.[mM][dD])|docs/lld/[^/]+\.[mM][dD]|\.shield\.json)$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: check-plan-lld
  name: Shield LLDs are complete
  description: Shield's gates 0h and 0i.
  entry: check-plan-lld
  language: python
  files: '(^|/)(docs/shield/[^/]+/(plan\.json|(trd|prd|lld-[^/]+)\.[mM][dD])|docs/lld/[^/]+\.[mM][dD]|\.shield\.json)$'
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true

- id: plan-gates-fact-check
  name: plans agree with the code
  description: Sends a plan to a model of your choice, with the code that the model asks for. No commit runs it.
  entry: plan-gates fact-check --from-runner
  language: python
  files: '(^|/)(\.agents/plans/.+|(?!speckit\.plan\.)[^/]*\.plan|\.claude/plans?/.+|\.cursor/plans/.+|\.gemini/plans/.+|docs/(superpowers/)?plans/.+|docs/plan|datarim/plans/.+|specs/[^/]+/(plan|tasks)|kitty-specs/[^/]+/(plan|tasks|tasks/WP[^/]*)|\.taskmaster/docs/prd|\.kiro/specs/[^/]+/(design|tasks)|openspec/changes/(.+/)?(proposal|design|tasks)|\.planning/(.*/)?([^/]*PLAN[^/]*(?<!-OUTLINE)(?<!-SUMMARY)(?<!PLAN-REVIEW)(?<!PLAN-CHECK)(?<!\.pre-bounce)|task_plan)|\.gsd/.*PLAN|PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+|conductor/tracks/[^/]+/plan|_bmad-output/implementation-artifacts/(.+/)?(?!epic-[^/-]+-retro[-.])[^/]+|thoughts/[^/]+/plans/.+|docs/shield/[^/]+/plan)\.([mM][dD][xX]?|markdown)$'
  types: [text]
  require_serial: true
  stages: [manual]
  minimum_pre_commit_version: '3.2.0'
  verbose: true
