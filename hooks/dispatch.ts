/**
 * The hook process: `deno run --allow-read --allow-write=.gatekit dispatch.ts [--contract HOST] [EVENT]`.
 *
 * @module
 */
// Deno decodes the source map of a module that is the first to import another, so naming every module of the usual path
// in this short one starts the hook sooner. A test keeps the list true.
import "../lib/base/errors.ts";
import "../lib/base/files.ts";
import "../lib/base/json.ts";
import "../lib/base/path.ts";
import "../lib/base/version.ts";
import "../lib/engine/context.ts";
import "../lib/engine/process_event.ts";
import "../lib/engine/record.ts";
import "../lib/engine/respond.ts";
import "../lib/engine/run_gate.ts";
import "../lib/git/locate.ts";
import "../lib/hosts/claude.ts";
import "../lib/hosts/dialect.ts";
import "../lib/hosts/payload.ts";
import "../lib/hosts/registry.ts";
import "../lib/ledger/append.ts";
import "../lib/ledger/project.ts";
import "../lib/ledger/redact.ts";
import "../lib/ledger/session.ts";
import "../lib/ledger/store.ts";
import "../lib/policy/in_force.ts";
import "../lib/policy/modes.ts";
import "../lib/policy/sources.ts";
import "../lib/secrets/screen.ts";
import "./triggers.ts";
import { runHook } from "../lib/engine/run_hook.ts";
import { builtinGates } from "./catalog.ts";

await runHook({ gates: builtinGates });
