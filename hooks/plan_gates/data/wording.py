"""The words by which the gates read a plan. In the examples, x and y stand for paths.

Each table maps a group's name to its entries, and the comment above a group says what those entries tell a gate.

    VERBS     what a step does to a path
    WORDS     are compared with the word in one position, such as the word just before a path
    PHRASES   are searched for, as whole words, in a stretch of text such as a sentence or a heading
    ANYWHERE  stands in for the grammar in Japanese, Chinese and Korean
    SHAPES    parts of file names, languages of fences, and programs

The entries of SHAPES are separated by white space. All others are separated by commas, and match in any letter case.

Each group answers one question, and is consulted apart from the others. So a word may stand in several groups, and a
new word belongs in each group whose example it fits.

An entry is also called a *cue*. A project adds its own under `paths.cues` in .plan-gates.yaml.
This file is Python because every run loads it, and a parser for another format would cost a twentieth of the run.
"""

# In "add a column to x", the verb's *object* is "a column", and its *place* is x.
VERBS = {
    # The path is new, whether it is the object ("create x") or the place ("create the model in x").
    "creates": """create, creates, creating, created, scaffold, scaffolds, scaffolded, generate, generates,
        generating, generated, introduce, introduces, introducing, introduced, produce, produces, produced, emit,
        emits, emitted, new, initialize, initialise, bootstrap, materialize, net-new, greenfield""",
    # The path is perhaps new, in either position.
    "writes": """write, writes, writing, written, author, authored, draft, implement, implementing, build, builds,
        define, defines, save, saves, saved, store, stores, stored, persist, persists, persisted, output, outputs,
        put, place, placed, land, lands, ship, ships, record, capture, publish, set up, establish, provide,
        deliverable, deliverables, proposed, planned, vendor, install, installs""",
    # The object is new ("add x"), but the place is there already ("add a column to x").
    "adds": "add, adds, adding, added",
    # The object is there already, and the place is new ("copy x to y").
    "copies": """copy, copies, copied, cp, extract, extracts, extracted, translate, port, hoist, promote, factor,
        lift, symlink""",
    # The place is new, and the object may not survive ("split x into y").
    "splits": "split, splits, splitting, decompose, dissolve, consolidate",
    # The object goes away, and the place is new ("move x to y").
    "moves": """move, moves, moved, moving, rename, renames, renamed, renaming, relocate, relocated, mv, archive,
        migrate""",
    # The object goes away ("delete x"), but the place is there already ("remove the flag from x").
    "removes": """delete, deletes, deleted, deleting, remove, removes, removed, removing, removal, drop, drops,
        dropped, retire, retires, retired, prune, pruned, rm, replace, replaces, replaced, supersede, supersedes""",
    # The path is there already, and the step changes it ("modify x").
    "edits": """modify, modifies, modified, modifying, modification, modifications, mod, update, updates, updated,
        updating, edit, edits, edited, change, changes, changed, extend, extends, extended, fix, fixes, patch,
        refactor, rewrite, rework, adjust, amend, bump, touch, wire, register, integrate, append, insert, enhance,
        expand, redesign, convert, adapt""",
    # The path is there by the time this step is reached, perhaps thanks to an earlier one.
    "uses": """see, read, reads, review, inspect, check, open, run, runs, execute, call, calls, use, uses, reuse,
        reuses, follow, follows, mirror, mirrors, import, imports, locate, consult, keep, unchanged, reference,
        references, implements""",
}

WORDS = {
    # ---- The grammar of a sentence ----
    # These start a noun phrase.
    "articles": "a, an, the",
    # After these, a word such as "update" is taken for a verb: "we may update x", but not "the update of x".
    "before_any_verb": """and, then, or, also, to, will, shall, should, must, we, it, that, which, first, now, just,
        but, so, can, may, not, never, don't""",
    # After these, a verb also gives an order: "then update x", but not "we may update x".
    "before_order": "and, then, also, first, now, just, we, will, shall, should, must",
    # These helper verbs come before a participle: "x will be created".
    "passives": "is, are, be, been, was, were, will, gets, get, has, have, to, should, must, now, being",
    # These negate the verb or path that follows: "do not create x".
    "negations": "not, never, don't, doesn't, won't, without, avoid, nor, instead of, rather than",
    # The path after these is where the verb's result goes: "write it to x".
    "places": "in, into, to, at, under, inside, within, as, onto, →, ->, =>, ⇒",
    # After a path, these make it a place in Japanese: "x に追加".
    "particles": "に, で, から, へ, の",
    # The path after these is only drawn on, whatever the verb: "build it from x".
    "sources": """from, like, per, using, via, by, with, against, following, mirroring, matching, alongside, beside,
        of, for, on, after""",
    # These lead from an old path to a new one: "x → y".
    "arrows": "→, ->, =>, ⇒",
    #
    # ---- Words that describe a path ----
    # These say that the path is there: "the existing x".
    "existing": "existing, current, pre-existing, already",
    # These say that the path is not there, or no longer: "the former x".
    "gone": """old, former, formerly, previously, stale, legacy, obsolete, dead, nonexistent, non-existent, missing,
        untracked, opt-in, no, was""",
    # These entries of the group "gone" may also describe a file that is still there: "modify the old x".
    "aged": "old, legacy, stale, obsolete",
    # After "new", these show that the path itself is new: "a new module x", but not "a new flag in x".
    "files": """file, files, module, modules, package, directory, dir, folder, script, component, page, doc, document,
        test, tests, suite, fixture, crate, workflow, skill, helper, adapter, class, service""",
    # Alone after a path, these say that the file is new: "x (new)", "x - create".
    # A verb such as "generate" is left out, since "x (generate)" may name a function in x.
    "tags": "new, net-new, create, created, add, added",
    # After a path, these show that only a part of the file is meant: "remove the x entry".
    "parts": """entry, entries, section, sections, reference, references, import, imports, row, rows, line, lines,
        key, keys""",
    # After "do not", these forbid any change to a file.
    "touches": "modify, modified, touch, touched, edit, edited, change, changed, alter, altered",
    #
    # ---- Labels and headings ----
    # A *label* is a line that introduces a list of paths. Its verb surely applies to those paths if each of its other
    # words is in this group or in "files": "Create the following files:", but not "Create a login form:".
    "label_fillers": """to, be, the, these, following, and, or, key, source, code, path, paths, will, are, that, we,
        directories, expected, intent""",
    # A path still counts as opening its sentence if each word before it is in this group or in "files":
    # "Target file: x", "Location: x".
    "before_opening_path": "path, paths, location, target, and, or",
    # As a label, in "Spec: x", these cite a file that is there. Some plans link files with `from:` and `to:`.
    "citations": "spec, origin, source, related, research, report, learning, from, to",
    # Under a heading that starts with one of these, a plan gives no steps.
    "background": """patterns to, relevant code, references, sources, institutional, learnings, background, problem,
        prior art, current state, risks, test scenarios""",
    # A heading that starts with one of these, and a number, is over one part of the work.
    "stages": "task, step, phase, unit, stage, part, milestone, wave, slice, commit, pr, option, story, u, t",
    #
    # ---- Tasks ----
    # A task that starts with one of these makes what it names next: "add a cache".
    "starts_making_task": "add, create, implement, introduce",
    # A task's *outcome* is a phrase such as "skipped", from PHRASES["put_off"] or PHRASES["waivers"].
    # Only these words may stand before an outcome in its clause: "this step was skipped".
    "before_outcome": "this, task, step, it, is, was, now, intentionally, deliberately, partially, and, but, so",
    # Only these words may come straight after an outcome: "skipped because of the freeze".
    "after_outcome": "to, for, as, by, in, because, since, until, per, see, due, with, after, from",
    # These outcomes count whatever words stand around them: "used a queue instead".
    "sure_outcomes": "instead, covered by, not needed, won't do",
    #
    # ---- Names of functions and classes ----
    # Before a name, these say that it exists: "the existing `parse`".
    "exists_before_name": "existing, 既存",
    # After a name, these say that it exists: "`parse` already does this", "`parse` (existing helper)".
    # The open bracket is part of the last entry.
    "exists_after_name": "already, currently, (existing",
    # Just before a name, these point to code that exists: "inside `parse`", "like `parse`".
    "before_existing_name": "in, inside, within, after, before, like",
    # Before "like", these show that the name is only a proposal: "a name like `parse`".
    "before_proposed_name": "name, names, named, something, look, looks, e.g.",
    # Just before a name, these show that the step makes something else: "add a flag to `parse`".
    "before_name_as_place": """to, in, into, inside, within, from, after, before, above, below, beside, alongside,
        like, following""",
    # In a name's clause, these say that the name is imported.
    "imports": "import, imports, imported, importing, require, reexport, reexports, re-export, re-exports",
    # These verbs of editing do not show that a name exists, since they may bring it in: "register `handler`".
    "edits_that_may_add": "wire, register, integrate, append, insert, touch, mod",
    # Just before a name, these say that it exists: "reuse `parse`".
    "reuses": "reuse, reuses, reusing, mirror, mirrors, mirroring",
    # Before a name, these say that the step makes it: "implement `parse`".
    "defines": """implement, implements, implemented, implementing, define, defines, defining, include, includes,
        including""",
    #
    # ---- Removals ----
    # These verbs of removal do not promise that the path will be gone: after "replace x", there may still be an x.
    "removals_that_may_keep": "replace, replaces, replaced, supersede, supersedes, migrate, archive, prune, pruned",
    #
    # ---- Two blocks of code that show an edit ----
    # Between two blocks of code, these make the first the old text and the second the new: "A becomes B".
    "between_old_and_new": "with, replace with, replace it with, to, change to, change it to, becomes, after",
    # Before the first block, these show that it is the new text: "add A after B".
    "before_new_block": "add, insert, append, put, paste",
    # Before the first block, these show that it is the old text: "change A to B".
    "before_old_block": "replace, change, update, before, from",
}

PHRASES = {
    # ---- Whether a path is there ----
    # In the clause of a path, before or after it: the file may not be there.
    # "Update x if it exists", "x does not exist".
    "excuses": """if it exists, if exists, if they exist, if one exists, if present, if absent, if missing,
        when present, if available, if not present, if it does not exist, if it doesn't exist, does not exist,
        doesn't exist, do not exist, don't exist, not exist, no longer exists, never existed, not yet""",
    # In the clause of a path, before or after it: another file would do, or none.
    # "x or equivalent", "open or create x". The last entries tell of a file that is done without: "there is no x".
    "alternatives": """or equivalent, or similar, or create, create or, create if, or new, or a new, no longer have,
        no longer has, there is no, there's no""",
    # Only as the two words straight after a path, since elsewhere they may be about something else.
    # "x is gone". The last two entries open a condition about the file: "delete x if it is still there".
    "absent_in_next_words": "is gone, is absent, is missing, are gone, are absent, are missing, if it, if they",
    # After a path, even beyond its clause: "x, which the old guide cites, does not exist".
    "absent_later_in_sentence": "does not exist, doesn't exist, do not exist",
    # In a path's sentence: the author knows that the repository never had it.
    "never_there": """never existed, was never there, was never created, was never committed, was never written,
        was never added, was never built, no such file, not in the repo, not in this repo, not in the repository""",
    # In a path's sentence: it lies in another repository, or on the user's machine.
    "elsewhere": """separate repo, separate repository, other repo, other repository, another repo, another repository,
        sibling repo, external repo, upstream repo, upstream's, user's project, users' projects, target project,
        at runtime, at run time, mount, mounts, mounted""",
    # Just before a path: the program makes it when it runs, as in "teach init to create x".
    "run_time": "to create, to generate, to write, to emit, creates, generates, writes, emits, written to",
    #
    # ---- Whether a mention is meant ----
    # Before the path: this mention is an illustration.
    "examples": "e.g, eg, for example, for instance, such as, suppose, imagine, hypothetical, optionally",
    # Where they describe the path itself, as in "an example x": this mention is an illustration.
    "samples": "example, examples, say, optional",
    # Within a few words of a path or a name: the author is unsure what it is called, as in "probably x".
    "unsure_of_name": """or equivalent, or similar, or a sibling, or extend, or wherever, likely, probably,
        possibly, perhaps, maybe, e.g, such as, if needed""",
    # In a path's sentence, table row or label: the step itself is optional, as in "update x if needed".
    "optional_step": """if needed, if necessary, if required, if applicable, if any, if not already, only if, as needed,
        may change, may need, might, possibly, potentially, probably, maybe, alternatively, option a, option b""",
    #
    # ---- What happens to a path ----
    # In the same sentence as a retired path: the plan is moving off it.
    "leaving": """migrate, migrates, migrating, migration, replace, replaces, replacing, replaced, deprecate,
        deprecated, retire, retired, retiring, obsolete, superseded, supersedes, port, instead of, away from,
        stop using, do not use, legacy, switch from, move off""",
    # Said of a path: it stays as it is, as in "x (no changes)".
    "left_alone": """no change, no changes, no edit, no edits, no modification, no modifications, no code change,
        no code changes, no update, no updates, unchanged, untouched, unmodified, read-only, as-is""",
    # With a ban such as "do not edit x yet": it holds only for a while, for a part of the file, or for edits by hand.
    "limits": """this task, this step, this phase, this unit, this commit, here, yet, until, before, unless, except,
        if, when, beyond, other than, outside, only, by hand, manually, directly, generated, regenerate, regenerated,
        auto-generated""",
    #
    # ---- Labels and headings ----
    # Labels that list new files and old ones alike.
    "listings": "files_modified, owned_files",
    # Labels that do not tell whether their files are new or old, though they hold a verb.
    "neutral": "files changed, files touched, changed files",
    # In a heading or label: what follows is not the plan's work.
    "asides": """non-goals, non-goal, out of scope, alternatives, alternative, rejected, future, deferred, example,
        examples""",
    # In a heading or label: the steps there undo the plan's work.
    "rollback": "rollback, roll back, rolling back, revert, undo, backout, back out, recovery",
    # Ticked boxes under such a heading are not the plan's tasks.
    "checklists": "constitution, self-review, prerequisites, preconditions, pre-flight, gates",
    # Boxes under such a heading describe the result, and are no steps towards it.
    "criteria": "success criteria, acceptance criteria, exit criteria, completion criteria, definition of done",
    #
    # ---- A plan's status ----
    # The work is done.
    "finished": "done, complete, completed, finished, implemented, shipped, merged, archived, closed, delivered, 完了",
    # The work was given up, so the plan is over too.
    "dropped": "cancelled, canceled, abandoned, superseded, skipped",
    # The work is still to be done.
    "open": """draft, open, active, proposed, proposal, planned, planning, todo, to do, wip, ongoing, blocked, ready,
        pending, not done, not complete, incomplete, unfinished, in review, on hold, paused, ready-for-dev""",
    # These keep a status open even if it starts with "done".
    "partial": """in progress, in-progress, in_progress, partial, partially, partly, not started, remaining, pending,
        underway, 進行中""",
    # These entries of "partial" keep a status open, but do not show that work has begun.
    "not_begun": "not started, pending",
    #
    # ---- Tasks ----
    # The next two groups answer different questions, so a phrase may be in both.
    # Is a task, ticked or not, left out of the work for now? "Add the cache (postponed)".
    "put_off": "deferred, postponed, skipped, dropped, superseded, not needed, n/a, cancelled, canceled, won't do",
    # Was a ticked task not done as written? "[x] Add the cache (covered by task 2)".
    "waivers": """skipped, skip, deferred, dropped, superseded, not needed, n/a, covered by, instead, cancelled,
        won't do""",
    # At the start of an open task: it tests, checks or ships work that is there.
    "wrap_up": """test, tests, testing, e2e, verify, verification, confirm, run, re-run, rerun, manual, manually, smoke,
        lint, commit, push, pr, pull request, review, docs, documentation, readme, changelog,
        テスト, 検証, 確認, 测试""",
    # This shorter list replaces "wrap_up" for a task that starts with a verb such as "add".
    # So "add tests" wraps up the work, and "add push alerts" is new work.
    "wrap_up_after_add": "test, tests, testing, e2e, smoke, pr, pull request, docs, documentation, readme, changelog",
}

# For languages whose grammar is not read, a cue counts anywhere in the path's sentence.
ANYWHERE = {
    "creates": "作成, を実装, 新規, 新設, 生成, 新建, 创建, 新增文件, 생성",
    "edits": "既存, 修正, 更新, 変更, 拡張, 参照, 修改, 수정",
    "removes": "削除, 廃止, 删除, 삭제",
    "excuses": "存在する場合, あれば, 如果存在",
}

SHAPES = {
    # A word that ends in one of these, after a dot, is a file's name.
    "extensions": """adoc astro avsc bash bat bats bazel bzl c cc cfg cjs clj cmake cmd conf cpp cs csproj css csv cts
        cue cxx dart dockerfile ejs elm env erb erl ex exs feature fish fs gif go gql gradle graphql groovy h hbs hcl
        hpp hs htm html ico ini ipynb iss j2 java jinja jl jpeg jpg js json json5 jsonc jsonl jsx kt kts less lock log
        lua m markdown md mdc mdx mjs mk ml mm mod mts nix pdf php pl plist png prisma properties proto ps1 psm1 py
        pyi r rake rb rs rst sass scala scss service sh sln snap sol sql sum svelte svg swift tex tf tfvars tmpl toml
        tpl ts tsv tsx txt bicep cljs cshtml cu edn gd gdshader gemspec glsl haml hlsl ino liquid nim njk pug qmd
        razor sbt tres tscn twig vhd wgsl xaml vue webp wxs xml yaml yml zig zsh""",
    # The extensions of files that programs write as often as people do.
    "data_extensions": "cfg conf csv env ini json jsonl lock log md toml txt xml yaml yml",
    # Files that have no extension.
    "names": "Makefile Dockerfile Containerfile Justfile Gemfile Rakefile Procfile Jenkinsfile CODEOWNERS LICENSE",
    # Top folders that any project may have. A path under another, absent one may be of another repository.
    "folders": """src lib libs app apps pkg cmd internal test tests spec e2e scripts script tools bin docs doc config
        configs packages services server client api web frontend backend components utils core public static assets
        templates migrations db data examples crates infra deploy .github""",
    # So many files have these names that a namesake is no hint.
    "common_names": """readme index main mod lib __init__ types utils config changelog package skill spec plan tasks
        design page route test tests src docs""",
    # Segments that stand for a name of the reader's choice.
    "placeholders": "foo bar baz qux xxx yyy xyz your some",
    # The languages of a fence that holds commands.
    "shells": "sh bash zsh shell console fish shell-session shellsession terminal powershell ps1 pwsh cmd bat",
    # The languages of a fence that holds plain text.
    "plain": "text txt plain plaintext tree none",
    # By these a line with no language is known to be a command.
    "commands": """bash sh zsh source cd pushd cat head tail less ls wc diff grep rg sed awk find test chmod mkdir
        touch cp mv rm ln tee git make python python3 pytest uv uvx poetry pip ruff mypy node npm npx pnpm yarn bun
        deno tsc tsx jest vitest go cargo mvn gradle dotnet ruby bundle rspec php bats shellcheck docker kubectl helm
        terraform jq yq curl echo""",
}
