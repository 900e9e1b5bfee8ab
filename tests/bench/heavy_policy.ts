import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../../lib/engine/context.ts";

const PROGRAMS = ["npm", "git", "docker", "kubectl", "cargo", "terraform", "aws", "gh", "make", "psql"];

/** The kinds of rule that a large team keeps, in turn. Some are about the programs and files that a benchmark uses. */
const KINDS = [
  (n: number) => ({ runs: `${PROGRAMS[Math.floor(n / 10) % PROGRAMS.length]} release-${n}` }),
  (n: number) => ({ runs: `${PROGRAMS[Math.floor(n / 10) % PROGRAMS.length]} push --channel-${n}`, mode: "ask" }),
  (n: number) => ({ runs: `sh scripts/deploy-${n}.sh`, branch: "main" }),
  (n: number) => ({ writes: `src/generated-${n}/**` }),
  (n: number) => ({ writes: `*.snapshot${n}`, mode: "warn" }),
  (n: number) => ({ deletes: `migrations/${n}_*.sql` }),
  (n: number) => ({ reads: `private/team-${n}` }),
  (n: number) => ({ writes: "src/**/*.ts", adds: [[`\\blegacyCall${n}\\s*\\(`, "It is being retired"]] }),
  (n: number) => ({ writes: "*.{py,go}", adds: `import .*vendor${n}`, except: { text: "approved" } }),
  (n: number) => n % 20 < 10 ? { tool: `mcp__service${n}__*` } : { prompt: `(?i)incident ${n}\\b`, mode: "warn" },
];

/** A policy with `count` rules and every optional gate but `approved-plan`, under which no edit would pass. */
export async function heavyPolicy(count = 300) {
  const optional = (await loadGates(builtinGates)).filter(({ id, mode }) => mode === "off" && id !== "approved-plan");
  return {
    version: 1,
    gates: {
      ...Object.fromEntries(optional.map(({ id }) => [id, true])),
      // A benchmark's edit has to pass, so these two are met by what any project has.
      "plan-first": { file: "README.md" },
      "research-first": { paths: "src/api" },
    },
    rules: Array.from({ length: count }, (_, n) => ({
      id: `rule-${n}`,
      ...KINDS[n % KINDS.length](n),
      message: `This is rule ${n} of the handbook. Ask its owner first.`,
    })),
  };
}
