"""Random OpenSpec projects, each with one change. Every fault is rare, so that most changes have one or none."""

from random import Random

CHANGE = "tune-ferry"
FOLDER = f"openspec/changes/{CHANGE}"
NAMES = ("Sell a ticket", "Refund", "Board at the gate", "Keep a seat", "Carry a bike", "Print `receipt`", "乗船する")
SCENARIOS = ("Calm day", "Storm", "Last boat")


def random_change(seed):
    dice = Random(seed)
    files = {f"{FOLDER}/proposal.md": "## Why\nQueues are long.\n", f"{FOLDER}/tasks.md": "- [x] 1.1 Do it\n"}
    for capability in dice.sample(("tickets", "pier/gates"), dice.choice((1, 1, 1, 2))):
        files |= _Capability(dice).files(capability)
    if dice.random() < 0.04:
        files = {name: text for name, text in files.items() if not name.startswith(f"{FOLDER}/specs/")}
    if dice.random() < 0.1:
        files[f"{FOLDER}/specs/{dice.choice(('README.md', 'notes.txt', '.gitkeep'))}"] = "Notes.\n"
    if dice.random() < 0.3:
        marks = (
            "skip_specs: true",
            "skip_specs: false",
            "retire_capabilities: false",
            *["retire_capabilities: true"] * 3,
        )
        files[f"{FOLDER}/.openspec.yaml"] = f"schema: spec-driven\n{dice.choice(marks)}\n"
    line_end = dice.choice(("\n", "\n", "\r\n"))
    return {name: text.replace("\n", line_end) for name, text in files.items()}


class _Capability:
    """A main spec, and a delta to it."""

    def __init__(self, dice):
        self._dice = dice
        names = dice.sample(NAMES, len(NAMES))
        count = dice.choice((0, 1, 1, 2, 2, 3, 3, 4))
        self._main = {name: self._body(SCENARIOS[: dice.randint(1, 2)]) for name in names[:count]}
        self._untouched, self._unused, self._named = names[:count], names[count:], []

    def files(self, capability):
        place = f"{capability}/spec.md"
        delta = self._dice.choice((f"{capability}.md", f"{capability}/delta.md")) if self._rarely() else place
        files = {f"{FOLDER}/specs/{delta}": self._delta()}
        return files | ({f"openspec/specs/{place}": self._main_spec()} if self._main else {})

    def _rarely(self, chance=0.02):
        return self._dice.random() < chance

    def _main_spec(self):
        purpose = "" if self._rarely() else "## Purpose\nHow passengers get from the pier to the island and back.\n\n"
        requirements = "".join(f"### Requirement: {name}\n{body}" for name, body in self._main.items())
        return f"# Ferry\n\n{purpose}## Requirements\n\n{requirements}"

    def _delta(self):
        dice = self._dice
        entries = {"RENAMED": self._renamed, "REMOVED": self._removed, "MODIFIED": self._modified, "ADDED": self._added}
        verbs = dice.choices(list(entries), k=dice.choice((1, 1, 2, 3)))
        sections = []
        for verb in sorted(verbs, key=list(entries).index):
            verb = verb if self._untouched or self._rarely(0.15) else "ADDED"
            title = dice.choice((verb, verb, verb.title()))
            sections.append(f"## {'' if self._rarely() else f'{title} '}Requirements\n\n{entries[verb]()}")
        # The order of the entries counts only among the renames.
        return "".join(dice.sample(sections, len(sections)))

    def _name(self, fitting):
        """Mostly take a name that fits. Otherwise take one that is in use, perhaps spelled in another way."""
        dice = self._dice
        if fitting and not self._rarely(0.2):
            name = fitting.pop()
        else:
            name = dice.choice([*self._main, *self._named, *self._named, dice.choice(NAMES)])
            name = dice.choice((name, name, name, name.upper(), name.replace(" ", "  "), name.replace(" ", "")))
        self._named.append(name)
        return name

    def _heading(self, name):
        forms = ("### Requirement: {}",) * 6 + ("### requirement:  {} ", "### Requirement: {} ##", "###Requirement: {}")
        return self._dice.choice(forms).format(name) + "\n"

    def _body(self, scenarios):
        text = "" if self._rarely(0.01) else self._dice.choice(("The pier SHALL do it.\n\n", "It is done.\n\n"))
        sample = "```md\n### Requirement: Sample\n## REMOVED Requirements\n```\n\n" if self._rarely(0.1) else ""
        steps = "\n" if self._rarely(0.01) else "- **WHEN** asked\n- **THEN** it is done\n\n"
        heading = (
            "**Scenario: {}**" if self._rarely(0.01) else self._dice.choice(("#### Scenario: {}",) * 5 + ("#### {}",))
        )
        return text + sample + "".join(f"{heading.format(each)}\n{steps}" for each in scenarios)

    def _added(self):
        name = self._name(self._unused)
        body = self._body(SCENARIOS[:1])
        if name in self._main and self._rarely(0.6):  # it was merged by hand
            body = self._main[name].replace("\n\n", "\n") if self._rarely(0.3) else self._main[name]
        return self._heading(name) + body

    def _modified(self):
        scenarios = SCENARIOS[1:] if self._rarely(0.1) else SCENARIOS
        return self._heading(self._name(self._untouched)) + self._body(scenarios)

    def _removed(self):
        forms = (
            "### Requirement: {}\n**Reason**: Unused.\n\n",
            "- `### Requirement: {}`\n\n",
            "* ### Requirement: {}\n\n",
        )
        return self._dice.choice(forms).format(self._name(self._untouched))

    def _renamed(self):
        old, new = self._name(self._untouched), self._name(self._unused)
        if self._rarely(0.1):  # it was applied by hand
            old, new = new, old
        if self._rarely(0.5):
            self._untouched.append(new)
        form = self._dice.choice(("- {}: `### Requirement: {}`\n", "{}: ### Requirement: {}\n"))
        return form.format("FROM", old) + ("" if self._rarely() else form.format("TO", new)) + "\n"
