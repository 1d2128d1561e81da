"""Tells which files and strings are likely to be secrets. In doubt, a file is one."""

import re

_FILE = re.compile(
    r"(?i)(?:^|/)(?:"
    r"\.env[^/]*|[^/]*\.env(?:\.(?!d\.ts$)[^/]*)?|\.dev\.vars|[._]netrc|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*"
    r"|\.(?:npmrc|yarnrc[^/]*|pypirc|pgpass|my\.cnf|htpasswd|s3cfg|boto|dockercfg|\w*_history)"
    r"|[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|asc|age|ovpn|tfvars|tfstate)(?:\.json|\.ba\w+)?"
    r"|[^/]*(?:secrets?(?![a-z])|(?:api|private|secret)[-_]?key|credential|passw(?:or)?d|kubeconfig)[^/]*"
    r"|wp-config\.php|local_settings\.py|local\.settings\.json|settings\.local\.json|auth\.json"
    r")$|(?:^|/)(?:\.(?:ssh|aws|gnupg|kube|docker|envs?|env\.\w+)|\.?secrets?|credentials?)/"
)
# Programs have modules called `token.go` and `keys.ts`, so these words count only against other files.
_WORD = re.compile(
    r"(?i)(?:^|/)(?:keys|certs?|private)/"
    r"|(?<![a-z])(?:(?:access)?_?keys?|tokens?|creds|vault|service[-_]?account\w*)(?![a-z])[^/]*$"
)
_PROGRAM = r"\.(?:py|go|rs|[cm]?[jt]sx?|java|kt|swift|rb|php|cs|c|cc|cpp|h|hpp|scala|exs?|dart|vue|svelte|css|md)$"
_PRIVATE_KEY = r"""PRIVATE KEY(?: BLOCK)?-----(?:\\[rn]|[\s"',+>])*+(?:Proc-Type|Version|Comment|[A-Za-z0-9+/]{20})"""
_TOKEN = re.compile(
    r"\b(?:A[KS]IA[A-Z0-9]{16}|(?:gh[opsur]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|AIza|sk-|npm_|hf_|pypi-)"
    r"(?=[\w-]{0,200}[A-Z0-9])[\w-]{24,}|eyJ[\w-]{10,2000}\.eyJ[\w.-]{10,})"
    r"|(?<=://)[^\s/:@]{1,80}:[^\s/@$<{%]{1,200}(?=@)"
)


def has_a_secret_name(path: str) -> bool:
    return bool(_FILE.search(path) or (_WORD.search(path) and not re.search(_PROGRAM, path)))


def holds_a_private_key(text: str) -> bool:
    return bool(re.search(_PRIVATE_KEY, text))


def without_tokens(line: str) -> str:
    """Return the line with a mask for each well-known kind of access token, and for the login in a URL."""
    return _TOKEN.sub("{secret}", line)
