import pytest

from support import PLAN

CODE = {
    "src/cart.py": "MAX_ITEMS = 20\n\n\ndef total_price(cart):\n    return sum(item.cents for item in cart)\n",
    "src/cli.py": 'FLAGS = ["--dry-run"]\nskip_checks = os.environ["CART_TIMEOUT"]\n',
    "package.json": '{"scripts": {"test:unit": "vitest"}, "devDependencies": {"@playwright/test": "1"}}\n',
    "Makefile": "CC := cc\n.PHONY: build\nbuild lint: deps\n\techo deploy: done\n",
    "justfile": 'port := "80"\nalias s := serve\n\n[private]\n@serve host="a:1":\n    echo publish: done\n',
}


@pytest.fixture
def code(project):
    return project.commit(CODE)


@pytest.fixture
def check(code):
    """Stages a plan, and gives the tokens that are reported."""
    return lambda text, *flags: [
        token for _, token in code.stage({PLAN: text}).kinds("check-plan-claims", PLAN, *flags)
    ]
