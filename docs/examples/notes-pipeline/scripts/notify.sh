#!/bin/sh
# Adds a line to outbox.txt, which stands in for a chat message.
set -eu
cd "$(dirname "$0")/.."
git log -1 --format='Notes updated: %s' >> outbox.txt
