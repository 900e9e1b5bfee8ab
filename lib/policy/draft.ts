// What the policy file on disk comes to. Compiling takes longer than all the rest of a hook, and an edit can wait for
// days, so the result is kept for as long as the files stay the same.
import { GatekitError } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { isRecord } from "../base/json.ts";
import { VERSION } from "../base/version.ts";
import { POLICY_FILE, type Project } from "../ledger/project.ts";
import type { Format } from "../ledger/store.ts";
import type { GateInfo } from "./gate_info.ts";
import { type CompiledPolicy, DEFAULT_POLICY } from "./policy.ts";
import { readSource } from "./sources.ts";

/** Loads the definition of every gate. It is called only when a policy has to be compiled. */
export type LoadGates = () => Promise<readonly GateInfo[]>;

/** The policy on disk, or why it cannot be used. */
export type Draft = { compiled: CompiledPolicy; fault?: undefined } | { compiled?: undefined; fault: string };

type KeptDraft = Draft & { files: Record<string, string | null>; compiledBy: string };

const FORMAT: Format<KeptDraft> = { version: 1, transient: true, accepts: ({ files }) => isRecord(files) };

/** The policy of a project without a policy file. */
export async function defaultPolicy(): Promise<CompiledPolicy> {
  return { sources: {}, hash: await sha256("[]"), policy: DEFAULT_POLICY, compiledBy: VERSION };
}

/** Compiles the policy on disk, or recalls it. `keep` stores a fresh result; the caller holds the lock for it. */
export async function readDraft(
  { root, store }: Project,
  loadGates: LoadGates,
  useStore: boolean,
): Promise<Draft & { keep?: () => void }> {
  const files: KeptDraft["files"] = {};
  function read(file: string): string | undefined {
    const text = readSource(root, file);
    files[file] = text ?? null;
    return text;
  }
  let draft: Draft;
  try {
    if (read(POLICY_FILE) === undefined) return { compiled: await defaultPolicy() };
    const kept = useStore ? store.read("draft.json", FORMAT) : undefined;
    const isSame = ([file, text]: [string, string | null]) => (readSource(root, file) ?? null) === text;
    if (kept?.compiledBy === VERSION && Object.entries(kept.files).every(isSame)) return kept;
    const [{ compilePolicy }, gates] = await Promise.all([import("./compile.ts"), loadGates()]);
    draft = { compiled: await compilePolicy(root, gates, { read }) };
  } catch (error) {
    if (!(error instanceof GatekitError)) throw error;
    // A file that could not be read has no text to know it again by.
    if (!("problems" in error)) return { fault: error.message };
    draft = { fault: error.message };
  }
  return { ...draft, keep: () => store.write("draft.json", FORMAT, { ...draft, files, compiledBy: VERSION }) };
}
