rules:
  env-user: off
  symbol_missing: medium
plans:
  include: [rfcs/*.md]
ignores:
  forbid: [home-abs-path]
safety:
  allowed_accounts: [runner]
paths:
  ignore: [src/generated]
  cues:
    creates: [anlegen]
retired:
  src/fax.py: src/mail.py
