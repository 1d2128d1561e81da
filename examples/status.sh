#!/bin/sh
# Gives a small shop a year of history in a scratch folder, and shows what became of its plans.
# It needs `plan-gates` on PATH.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" && git init -q -b main && mkdir -p docs/plans src

commit_days_ago() {
    git add -A
    GIT_COMMITTER_DATE="$(($(date +%s) - $1 * 86400)) +0000" \
        git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgsign=false commit -qm "$2"
}
work_on() { for name; do echo "# More of $name." >> "src/$name"; done; }
plan() {
    file="docs/plans/$1.md"
    printf '# %s\n\n' "$1" > "$file"
    shift
    printf -- '- %s\n' "$@" >> "$file"
}
show() { printf '\n$ %s\n' "$*" && "$@"; }

work_on orders.py cart.py fax.py modem.py settings.py
commit_days_ago 400 "Open the shop"
plan fax-export '[ ] Modify `src/fax.py` to send orders.' '[ ] Modify `src/modem.py` to redial.'
plan totals '[x] Modify `src/cart.py` to add up the lines.'
commit_days_ago 380 "Plan the fax export"
plan order-cache '[ ] Create `src/cache.py`.' '[ ] Create `src/expiry.py`.' '[ ] Modify `src/orders.py` to use the cache.'
commit_days_ago 130 "Plan the order cache"
work_on cache.py expiry.py orders.py
git rm -q src/fax.py src/modem.py
commit_days_ago 120 "Cache the orders, and drop the fax"
plan coupons '[ ] Create `src/coupons.py`.' '[ ] Modify `src/cart.py` to apply a coupon.' '[ ] Create `src/campaigns.py`.'
plan refunds '[ ] Create `src/refunds.py`.' '[ ] Create `src/ledger.py`.'
commit_days_ago 9 "Plan coupons and refunds"

git switch -qc coupons
plan coupons '[x] Create `src/coupons.py`.' '[x] Modify `src/cart.py` to apply a coupon.' '[ ] Create `src/campaigns.py`.'
work_on coupons.py settings.py
commit_days_ago 2 "Add coupons"

show plan-gates status
show plan-gates status docs/plans/order-cache.md
show plan-gates status --from-ref main
show plan-gates close --yes --archive 2>&1
