# Every key that 0.1.0 knows.
rules:
  env-home: off
  path_deprecated: warn
plans:
  include: [rfcs/*.md]
  exclude: [docs/plans/2023]
safety:
  allowed_accounts: [runner]
paths:
  ignore: [src/generated]
  strict: false
  cues:
    creates: [anlegen]
    edits: [ändern]
    removes: [löschen]
    excuses: [falls vorhanden]
    finished: [erledigt]
retired:
  tools/check.sh: tools/verify.sh
