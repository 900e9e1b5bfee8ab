# Each command in hooks.json reads this first. tests/hosts/plugin_test.ts writes both.

# The hook may write only to ./.gatekit, so go to the nearest folder with .git, or else with gatekit.jsonc.
cd "${CLAUDE_PROJECT_DIR:-.}"; for m in .git gatekit.jsonc; do r=.; while [ ! -e $r/$m ] && [ -d $r/.. ] && [ ! $r -ef $r/.. ]; do r=$r/..; done; [ -e $r/$m ] && [ ! $r/$m -ef ~/.git ] && cd -P $r && break; done

if ! command -v deno >/dev/null; then why='Deno is not installed. Install Deno 2.8 or later.'; echo 'gatekit is not guarding this session: '"$why" >&2; exit 0; fi
