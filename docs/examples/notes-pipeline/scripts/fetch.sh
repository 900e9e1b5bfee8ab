#!/bin/sh
# Makes one note for each book in highlights.txt, which stands in for a reading service.
set -eu
cd "$(dirname "$0")/.."
mkdir -p notes
while IFS='|' read -r book highlight; do
  grep -qsF -- "$highlight" "notes/$book.md" || printf -- '- %s\n' "$highlight" >> "notes/$book.md"
done < highlights.txt
