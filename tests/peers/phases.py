"""Random GSD phases. Each plan edits a file that is not there, so the path gate shows which plans it takes for open."""

from random import Random
from typing import NamedTuple

EARLIER = "01-01"
WORDS = ("ledger", "auth", "2fa-codes", "404-page", "gate-plan")
FILES = tuple(f"src/part{number}.py" for number in range(12))


class Phase(NamedTuple):
    number: str
    workstream: str
    folder: str
    files: dict[str, str]
    waves: dict[str, int | None]  # as each plan declares it, by the plan's name in the folder
    loose_ids: set[str]  # those that name a plan in a way that only a reader would follow
    task_files: set[str]


class _Names(NamedTuple):
    plan: str
    summaries: tuple[str, ...]
    ids: tuple[str, ...]
    loose_ids: tuple[str, ...]


def _names(style, phase, number, word):
    """Give the ways in which one plan, and its summary, may be named."""
    own, short = f"{phase}-{number:02}", f"{number:02}"
    if style == "nested":
        stem = f"plans/PLAN-{short}-{word}"
        return _Names(f"{stem}.md", (f"plans/SUMMARY-{short}-{word}.md",), (f"{stem}.md",), (stem, own, short))
    stem = f"{own}-{word}" if style == "named" else own
    summaries = (f"{stem}-SUMMARY.md", f"{stem}-PLAN-SUMMARY.md", f"{own}-SUMMARY.md")
    if "-" in phase:  # GSD takes the first two numbers for a plan's short id, even where the first is a milestone
        return _Names(f"{stem}-PLAN.md", summaries[:2], (stem,), (short,))
    return _Names(
        f"{stem}-PLAN.md", summaries, (stem, own, short), (f"{phase.lstrip('0')}-{number}", f"{stem}-PLAN.md")
    )


def random_phase(seed):
    dice = Random(seed)
    number, workstream = dice.choice(("04", "04", "12", "03.1", "07A", "02-01")), dice.choice(("", "", "", "till"))
    phases = f".planning/workstreams/{workstream}/phases" if workstream else ".planning/phases"
    folder = f"{phases}/{dice.choice(('',) * 5 + ('FERRY-',))}{number}-stock"
    style = dice.choice(("plain", "plain", "named", "named", "nested"))
    plans = [_names(style, number, each + 1, dice.choice(WORDS)) for each in range(dice.randint(2, 5))]
    files = {"src/app.py": "", f"{phases}/01-pier/{EARLIER}-PLAN.md": "---\nwave: 1\n---\n"}
    phase = Phase(number, workstream, folder, files, {}, set(), set())
    levels = {}
    for plan in plans:
        needed = [each for each in levels if dice.random() < 0.4]
        levels[plan] = 1 + max(map(levels.get, needed), default=0)
        if dice.random() < 0.05:  # this may close a cycle
            needed.append(dice.choice(plans))
        wave = dice.choices((levels[plan], max(levels[plan] - 1, 1), levels[plan] + 1, None), (86, 8, 2, 4))[0]
        phase.waves[plan.plan] = wave
        files[f"{folder}/{plan.plan}"] = _plan(dice, phase, wave, _dependencies(dice, phase, needed))
        if dice.random() < 0.3:
            status = dice.choice(("complete", "complete", "halted", "blocked"))
            files[f"{folder}/{dice.choice(plan.summaries)}"] = f"---\nstatus: {status}\n---\n"
    for ending in ("PLAN-OUTLINE", "PLAN-REVIEW", "PLAN-CHECK", "01-PLAN.pre-bounce", "RESEARCH"):
        if dice.random() < 0.1:
            files[f"{folder}/{number}-{ending}.md"] = _plan(dice, phase, 1, ["01"])
    return phase


def _dependencies(dice, phase, needed):
    ids = []
    for plan in needed:
        is_loose = dice.random() < 0.04
        ids.append(dice.choice(plan.loose_ids if is_loose else plan.ids))
        if is_loose:
            phase.loose_ids.add(ids[-1])
    return ids + [each for each in (EARLIER, f"{phase.number}-09") if dice.random() < 0.03]


def _plan(dice, phase, wave, dependencies):
    fields = [] if wave is None else [f"wave: {wave}"]
    fields.append(_list(dice, "depends_on", dependencies))
    listed = dice.sample(FILES, dice.randint(1, 2))
    fields.append(_list(dice, "files_modified", listed))
    if dice.random() < 0.04:
        fields.append("status: superseded")
    if dice.random() < 0.05:
        listed = [*listed, extra := dice.choice(FILES)]
        phase.task_files.add(extra)
    task = (
        f'<task type="auto">\n  <files>{", ".join(listed)}</files>\n  <action>Modify `src/gone.py`.</action>\n</task>'
    )
    return "\n".join(["---", *fields, "---", "", task, ""])


def _list(dice, key, values):
    quote = dice.choice(("", '"', "'"))
    items = [f"{quote}{each}{quote}" for each in values]
    if items and dice.random() < 0.4:
        return "\n  - ".join([f"{key}:", *items])
    return f"{key}: [{', '.join(items)}]{dice.choice(('', '', '  # for now'))}"
