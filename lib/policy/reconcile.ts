// Decides which policy holds when the stored one is missing, or is not the file on disk.
import { explain, GatekitError, ignoring, unless } from "../base/errors.ts";
import { decodeText } from "../base/files.ts";
import { VERSION } from "../base/version.ts";
import { currentBranch } from "../git/refs.ts";
import { cliCommand } from "../ledger/launcher.ts";
import { POLICY_FILE, type Project } from "../ledger/project.ts";
import { defaultPolicy, type Draft, type LoadGates, readDraft } from "./draft.ts";
import { POLICY_FORMAT } from "./in_force.ts";
import { type CompiledPolicy, DEFAULT_POLICY, type PolicyInForce, type StoredPolicy } from "./policy.ts";
import { recordedAlike, recordedPolicy } from "./record.ts";
import { isReformatted } from "./same_text.ts";

interface Choice {
  /** Undefined when the file is broken and no policy was ever in force. */
  chosen?: StoredPolicy;
  file: PolicyInForce["file"];
  notice?: string;
}

/** `trouble` is why `.gatekit/` could not be read, in which case nothing may be written there. */
export async function reconcile(
  project: Project,
  loadGates: LoadGates,
  stored: StoredPolicy | undefined,
  trouble?: unknown,
): Promise<PolicyInForce> {
  const notices = trouble ? [explain(trouble)] : [];
  /** State that cannot be read is a notice, and must not keep a call from being judged. */
  function recorded(hash?: string): StoredPolicy | undefined {
    try {
      return recordedPolicy(project, hash);
    } catch (error) {
      notices.push(explain(error));
    }
  }
  const draft = await readDraft(project, loadGates, !trouble);
  const { chosen, file, notice } = await choose(project, draft, stored, recorded);
  const current = chosen && await upToDate(chosen, project, loadGates);
  const save = () => {
    if (file !== "current") draft.keep?.();
    if (current && current !== stored) project.store.write("policy.json", POLICY_FORMAT, current);
  };
  return {
    ...current ?? adopt(await defaultPolicy()),
    file,
    notices: [...new Set(notice ? [...notices, notice] : notices)],
    save: trouble ? undefined : save,
  };
}

async function choose(
  project: Project,
  { compiled, fault }: Draft,
  stored: StoredPolicy | undefined,
  recorded: (hash?: string) => StoredPolicy | undefined,
): Promise<Choice> {
  const latest = recorded();
  const standing = stored?.approved ? stored : latest ?? stored;
  const approve = `\`${cliCommand(project, ["approve"])}\``;
  const holds = standing && POLICY_FILE in standing.sources
    ? `The ${standing.approved ? "approved" : "adopted"} policy stays in force`
    : "The defaults stay in force";

  if (!compiled) {
    return { chosen: standing, file: "broken", notice: `${fault}\n${holds}. Correct the file, then run ${approve}.` };
  }
  // A reformatted policy keeps the hash under which it was approved.
  const asOnDisk = (policy: StoredPolicy) => ({ ...policy, sources: compiled.sources });
  if (standing && await isReformatted(standing.sources, compiled.sources)) {
    return { chosen: asOnDisk(standing), file: "current" };
  }
  const recalled = recorded(compiled.hash) ?? recorded(await recordedAlike(project, compiled.sources) ?? compiled.hash);
  const earlier = recalled && asOnDisk(recalled);
  // An approval given in the host's dialog is only in `.gatekit/` until the CLI next runs, and nothing displaces it.
  const isDisplaceable = !standing?.approved || recorded(standing.hash);
  if (earlier && isDisplaceable && (earlier.hash === latest?.hash || await cameWithBranch(project, earlier))) {
    return { chosen: earlier, file: "current" };
  }
  const exists = POLICY_FILE in compiled.sources;
  if (standing) {
    const notice = `${POLICY_FILE} ${exists ? "has changed" : "is gone"}. ${holds} until you run ${approve}.`;
    return { chosen: standing, file: "pending", notice };
  }
  const notice =
    `Adopted ${POLICY_FILE} as it was found. The default gates keep their full strength until you run ${approve}.`;
  return { chosen: adopt(compiled), file: "current", notice: exists ? notice : undefined };
}

function adopt(compiled: CompiledPolicy): StoredPolicy {
  return { ...compiled, approved: false, since: new Date().toISOString(), replacedOn: [] };
}

/**
 * An earlier approval returns with a branch that has it committed, but not by an edit that puts the old text back,
 * and never on a branch where a person replaced it.
 */
async function cameWithBranch(project: Project, { sources, replacedOn }: StoredPolicy): Promise<boolean> {
  if (!(POLICY_FILE in sources) || replacedOn.includes(currentBranch(project.git!) ?? "HEAD")) return false;
  const { Repo } = await import("../git/repo.ts");
  // Unless git shows that the file is committed, it counts as an edit.
  const committed = unless(GatekitError, () => new Repo(project.git!).readFile("HEAD", POLICY_FILE));
  return committed !== undefined && decodeText(committed).replace(/\r\n?/g, "\n") === sources[POLICY_FILE];
}

/** What a person approved is the text, so another version of gatekit compiles that text again. */
async function upToDate(stored: StoredPolicy, { root }: Project, loadGates: LoadGates): Promise<StoredPolicy> {
  if (stored.compiledBy === VERSION) return stored;
  const { compilePolicy } = await import("./compile.ts");
  const compiling = loadGates().then((gates) => compilePolicy(root, gates, { read: (file) => stored.sources[file] }));
  const compiled = await compiling.catch(ignoring(GatekitError));
  return { ...stored, ...compiled ?? { policy: { ...DEFAULT_POLICY, ...stored.policy } } };
}
