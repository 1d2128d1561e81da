extends: policy/base.yaml
rules:
  env-user: off
plans:
  include: [rfcs/*.md, "!rfcs/README.md"]
safety:
  allowed_accounts: [runner]
