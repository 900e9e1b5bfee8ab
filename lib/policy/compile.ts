import { sha256 } from "../base/hash.ts";
import { isRecord } from "../base/json.ts";
import { type ParsedJsonc, parseJsonc } from "../base/jsonc.ts";
import { dirname, relativeTo, resolvePath } from "../base/path.ts";
import { VERSION } from "../base/version.ts";
import { expandPresets } from "./presets.ts";
import type { GateInfo } from "./gate_info.ts";
import { mergePolicy } from "./merge.ts";
import { type CompiledPolicy, DEFAULT_POLICY, type PolicyInForce } from "./policy.ts";
import { readSource } from "./sources.ts";
import { POLICY_FILE } from "../ledger/project.ts";
import { describeFault, faultsOf, PolicyError, type PolicyProblem, wordIssue } from "./problems.ts";
import { crossFaults, policySchema } from "./schema.ts";
import { encodingFault, syntaxFault } from "./text_faults.ts";
import type { CrossFault } from "../schema/values.ts";

/** Where a policy comes from. */
export interface CompileOptions {
  /** The top file, by path from the root. `gatekit.jsonc` by default. */
  file?: string;
  /** Gives a file's text by its path from the root. By default it is read from disk. */
  read?: (file: string) => string | undefined | Promise<string | undefined>;
}

/** Checks a project's policy file and those that it extends. With no file, gives the defaults. Throws a PolicyError. */
export async function compilePolicy(
  root: string,
  gates: readonly GateInfo[],
  { file: top = POLICY_FILE, read = (file) => readSource(root, file) }: CompileOptions = {},
): Promise<CompiledPolicy> {
  const schema = policySchema(gates);
  const sources: Record<string, string> = {};
  const documents = new Map<string, ParsedJsonc>();
  const problems: PolicyProblem[] = [];
  let policy = DEFAULT_POLICY;

  function report(file: string, fault: CrossFault): void {
    problems.push({ file, line: documents.get(file)!.lineOf(fault.path), message: describeFault(fault) });
  }

  async function takeIn(file: string, text: string, takenInBy: string[]): Promise<void> {
    sources[file] = text;
    const document = parseJsonc(text);
    documents.set(file, document);
    const unreadable = encodingFault(resolvePath(root, file), text, document) ?? syntaxFault(text, document);
    if (unreadable) return void problems.push({ file, ...unreadable });
    for (const { key, line } of document.duplicates) {
      problems.push({ file, line, message: `"${key}" is given twice, and the first would be lost. Merge the two.` });
    }
    const { data, error } = schema.safeParse(document.value === undefined ? {} : document.value, { error: wordIssue });
    if (error) return faultsOf(error.issues).forEach((fault) => report(file, fault));

    const { extends: bases = [], ...layer } = data;
    for (const [index, written] of bases.entries()) {
      const base = relativeTo(root, resolvePath(dirname(resolvePath(root, file)), written.replaceAll("\\", "/")));
      const refuse = (why: string) => report(file, { path: ["extends", index], message: `names ${base}, ${why}` });
      if (base === file || takenInBy.includes(base)) refuse("which leads back to this file. Remove one of the two.");
      else if (!Object.hasOwn(sources, base)) {
        const baseText = await read(base);
        if (baseText === undefined) refuse("which does not exist. Give its path from this file.");
        else await takeIn(base, baseText, [...takenInBy, file]);
      }
    }
    policy = mergePolicy(policy, layer);
  }

  const text = await read(top);
  if (text !== undefined) await takeIn(top, text, []);
  const expanded = expandPresets(policy, gates);
  for (const fault of problems.length ? [] : [...crossFaults(policy, gates), ...expanded.faults]) {
    const places = [...documents].map(([file, { value }]) => ({ file, path: pathIn(value, fault.path) }));
    const { file = top, path = fault.path } = places.find((place) => place.path) ?? {};
    report(file, { ...fault, path });
  }
  if (problems.length) throw new PolicyError(problems);
  // A file outside the project is named by where it lies on this machine, so only the texts are hashed.
  const hash = await sha256(JSON.stringify(Object.values(sources)));
  return { sources, hash, policy: expanded.policy, compiledBy: VERSION };
}

/** A draft as the hook would judge by it once a person had approved it. */
export function asIfApproved(draft: CompiledPolicy): PolicyInForce {
  return { ...draft, approved: true, since: new Date().toISOString(), replacedOn: [], file: "current", notices: [] };
}

/** Where one file has the entry that a fault is about, if it does. A fault names an item of a list by its id. */
function pathIn(document: unknown, [key, name, ...rest]: CrossFault["path"]): CrossFault["path"] | undefined {
  const group = isRecord(document) ? document[key] : undefined;
  if (!Array.isArray(group)) return isRecord(group) && name in group ? [key, name, ...rest] : undefined;
  const index = typeof name === "number" ? name : group.findIndex((item) => item?.id === name);
  return index in group ? [key, index, ...rest] : undefined;
}
