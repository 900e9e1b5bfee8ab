#!/bin/sh
# Fails unless the summary links to every book.
set -eu
cd "$(dirname "$0")/.."
while IFS='|' read -r book _; do
  if ! grep -qF "[[$book]]" notes/summary.md; then
    echo "notes/summary.md has no link to [[$book]]" >&2
    exit 1
  fi
done < highlights.txt
