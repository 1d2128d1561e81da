"""Tells which files are likely to be secrets as a whole. In doubt, a file is one."""

import re

_SECRET_FILE = re.compile(
    r"""(?: \.env.* | .*\.env (?:\.(?!d\.ts$).*)? | \.dev\.vars             # .envrc, prod.env, but not vite.env.d.ts
          | [._]netrc | id_(?:rsa|dsa|ecdsa|ed25519).*
          | \.(?:npmrc|yarnrc.*|pypirc|pgpass|my\.cnf|s3cfg|boto|dockercfg|\w*_history) | \.?htpasswd
          | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|asc|age|ovpn|tfvars|tfstate)
            (?:\.json|\.ba\w+)?                                             # tls.key, prod.tfstate.backup
          | .*(?:secrets?(?![a-z])|(?:api|private|secret)[-_]?key|credential|passw(?:or)?d|kubeconfig).*
          | wp-config\.php | local_settings\.py | local\.settings\.json | settings\.local\.json | auth\.json
        )""",
    re.VERBOSE | re.IGNORECASE,
)
# Matches `.aws/` and `k8s/secrets/`.
_SECRET_FOLDER = re.compile(r"(?i)(?:^|/)(?:\.(?:ssh|aws|gnupg|kube|docker|envs?|env\.\w+)|\.?secrets?|credentials?)/")
# Matches `certs/ca.txt` and `token.json`. Programs have modules such as `token.go`, so only other files count.
_SECRET_DATA = re.compile(
    r"(?i)(?:^|/)(?:keys|certs?|private)/"
    r"|(?<![a-z])(?:(?:access)?_?keys?|tokens?|creds|vault|service[-_]?account\w*)(?![a-z])[^/]*$"
)
# Matches the end of `cart.py`.
_PROGRAM = re.compile(
    r"\.(?:pyi?|go|rs|[cm]?[jt]sx?|java|kts?|swift|rb|php|cs|c|cc|cpp|h|hpp|scala|exs?|dart|vue|svelte|lua|zig)$"
)
# Matches the end of a PEM header and the start of the key, also where a program holds them in strings.
_PRIVATE_KEY = re.compile(
    r"""PRIVATE KEY(?: BLOCK)?-----(?:\\[rn]|[\s"',+>\\#])*+(?:Proc-Type|Version|Comment|[A-Za-z0-9+/]{20})"""
)


def is_program(path: str) -> bool:
    return bool(_PROGRAM.search(path))


def has_a_secret_name(path: str) -> bool:
    if _SECRET_FILE.fullmatch(path.rpartition("/")[2]) or _SECRET_FOLDER.search(path):
        return True
    is_data = not is_program(path) and not path.endswith((".css", ".md"))
    return is_data and bool(_SECRET_DATA.search(path))


def holds_a_private_key(text: str) -> bool:
    return bool(_PRIVATE_KEY.search(text))
