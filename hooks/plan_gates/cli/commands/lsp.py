"""plan-gates lsp"""

from argparse import ArgumentParser
from importlib.util import find_spec

from plan_gates.cli.boundary import PASSED
from plan_gates.core.errors import UsageError


def run(argv: list[str]) -> int:
    about = "Serve findings, fixes and explanations to an editor, as a language server on stdin and stdout."
    parser = ArgumentParser(prog="plan-gates lsp", description=about)
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors always pass it")
    parser.parse_args(argv)
    if find_spec("pygls") is None:
        raise UsageError(
            "the language server needs the extra `lsp`. Install plan-gates again with it: "
            '`pip install "plan-gates[lsp] @ git+URL"`, or `pip install ".[lsp]"` in a clone.'
        )
    from plan_gates.lsp.server import serve

    serve()
    return PASSED
