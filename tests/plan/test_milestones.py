from hypothesis import given
from hypothesis import strategies as st

from plan_gates.plan.shield.milestones import in_order, rendered
from support import FEATURE


def test_the_rendering():
    first = {"id": "M10", "name": "B ", "outcome": " o ", "exit_criteria": [" x ", "y"], "depends_on": ["M2"]}
    second = {"id": "M2", "name": "A", "outcome": "p", "description": "d", "exit_criteria": ["z"]}
    assert rendered([first | {"touches_lld": ["b", "a"], "diagram": "graph\n"}, second]) == (
        "### M2 — A  *(no deps)*\n\n**Outcome:** p\n\n**Description:** d\n\n**Exit criteria:**\n- z\n\n"
        "### M10 — B   *(deps M2)*\n\n**Outcome:** o\n\n**Exit criteria:**\n- x\n- y\n\n"
        "**Detailed design:** [`b`](lld-b.md), [`a`](lld-a.md)\n\n**Architecture:**\n\n```mermaid\ngraph\n```"
    )


@given(st.dictionaries(st.integers(1, 12), st.lists(st.integers(1, 13), max_size=2), max_size=12))
def test_the_order_is_that_of_repeated_sweeps(needs):
    out, waiting = [], sorted(needs)
    for _ in needs:
        for number in list(waiting):
            if all(need in out or need not in needs for need in needs[number]):
                out.append(number)
                waiting.remove(number)
    milestones = [{"id": f"M{number}", "depends_on": [f"M{need}" for need in needs[number]]} for number in needs]
    assert [each["id"] for each in in_order(milestones)] == [f"M{number}" for number in out + waiting]


def test_render_prints_the_block_that_the_trd_holds(shop):
    printed = shop.run("plan-gates", "render", "milestones", f"{FEATURE}/plan.json").out
    assert printed.startswith("<!-- BEGIN")
    assert printed in shop.read(f"{FEATURE}/trd.md")
    broken = shop.write({"a.json": '{"milestones": [{}]}'}).run("plan-gates", "render", "milestones", "a.json")
    assert broken.status == 2
    assert 'lacks "id"' in broken.err
