#!/bin/sh
# Gives a model the change since origin/main. Any CLI that takes a prompt and reads standard input will do.
set -eu

base=$(git merge-base origin/main HEAD)
change=$(git diff "$base")
# The receipt also covers files that git does not track yet, so the reviewer must see them.
new=$(git ls-files --others --exclude-standard | while IFS= read -r file; do
  git diff --no-index -- /dev/null "$file" || true
done)

printf '%s\n' "$change" "$new" | claude -p "$1
Print one line for each finding, as SEVERITY: text. SEVERITY is CRITICAL, HIGH, MEDIUM or LOW.
If there is none, print exactly: No findings"
