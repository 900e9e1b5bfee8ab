#!/bin/sh
# Links each book's note from the index.
set -eu
cd "$(dirname "$0")/.."
cut -d '|' -f 1 highlights.txt | sort -u | sed 's/.*/- [[&]]/' > notes/index.md
