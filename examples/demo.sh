#!/bin/sh
# Commits examples/broken through real pre-commit, in a scratch folder. It succeeds if the commit is refused.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PRE_COMMIT_HOME="$scratch/cache"
commit() { git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgsign=false commit -q "$@"; }

git init -q "$scratch/plan-gates" && cd "$scratch/plan-gates"
for name in .gitignore .pre-commit-hooks.yaml pyproject.toml README.md LICENSE hooks; do cp -R "$project/$name" .; done
git add . && commit -m "plan-gates"
rev=$(git rev-parse HEAD)

cp -R "$project/examples/broken" "$scratch/shop" && cd "$scratch/shop"
git init -q
cat > .pre-commit-config.yaml <<END
repos:
  - repo: file://$scratch/plan-gates
    rev: $rev
    hooks:
      - id: plan-gates
END
git add .
echo "Installing the hook, which takes a moment..."
pre-commit install --install-hooks > "$scratch/log" || { cat "$scratch/log"; exit 1; }
echo '$ git commit -m "Plan the order cache"'
if commit -m "Plan the order cache"; then
    echo "The broken example was committed, and should not have been." >&2
    exit 1
fi
echo "The commit was refused, as it should be."
