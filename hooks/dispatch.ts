/**
 * The hook process: `deno run --allow-read --allow-write=.gatekit dispatch.ts [--contract HOST] [EVENT]`.
 *
 * @module
 */
import { runHook } from "../lib/engine/run_hook.ts";
import { builtinGates } from "./catalog.ts";

// Deno decodes the source map of each module that is the first to import another. Naming here all that these two
// import spares every event some twenty of those. A module that is missing from the list only costs that time.
import "./gates/conversation/manifest.ts";
import "./gates/evidence/manifest.ts";
import "./gates/guard/manifest.ts";
import "./gates/irreversible/manifest.ts";
import "./gates/journal/manifest.ts";
import "./gates/loss/manifest.ts";
import "./gates/rules/manifest.ts";
import "./gates/secrets/manifest.ts";
import "../lib/base/errors.ts";
import "../lib/base/files.ts";
import "../lib/base/hash.ts";
import "../lib/base/json.ts";
import "../lib/base/path.ts";
import "../lib/base/version.ts";
import "../lib/engine/context.ts";
import "../lib/engine/handle_payload.ts";
import "../lib/engine/manifest.ts";
import "../lib/engine/process_event.ts";
import "../lib/engine/record.ts";
import "../lib/engine/run_gate.ts";
import "../lib/engine/settled.ts";
import "../lib/git/locate.ts";
import "../lib/hosts/dialect.ts";
import "../lib/hosts/payload.ts";
import "../lib/hosts/registry.ts";
import "../lib/journal/may_change.ts";
import "../lib/ledger/append.ts";
import "../lib/ledger/project.ts";
import "../lib/ledger/redact.ts";
import "../lib/ledger/session.ts";
import "../lib/ledger/store.ts";
import "../lib/ledger/token_formats.ts";
import "../lib/ledger/tokens.ts";
import "../lib/policy/in_force.ts";
import "../lib/policy/modes.ts";
import "../lib/policy/sources.ts";
import "../lib/schema/mode.ts";
import "../lib/secrets/screen.ts";

await runHook({ gates: builtinGates });
