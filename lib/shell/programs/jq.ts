import { parseOrNothing } from "../../base/json.ts";
import { parseOptions } from "../options.ts";
import type { Invocation, Origin, Programs } from "../program.ts";
import { inputOf, mapStream, originsOf, streamOf } from "../stream.ts";

const TABLE = "arg== argjson== slurpfile== rawfile== f|from-file= indent= L= n|null-input r|raw-output R|raw-input " +
  "i|inplace|in-place o|output-format= p|input-format= I= args jsonargs";

export const programs: Programs = { jq: query, yq: query };

function query(call: Invocation): void {
  const options = parseOptions(call.args, TABLE), operands = [...options.operands];
  if (call.name === "yq" && /^(e|eval|ea|eval-all)$/.test(operands[0]?.text)) operands.shift();
  const isFile = operands.length === 1 && call.name === "yq" && call.tree.kind(call.path(operands[0]) ?? "") === "file";
  const filter = options.has("from-file") || isFile ? undefined : operands.shift();
  const files = options.has("args", "jsonargs") ? [] : operands;
  if (options.has("in-place")) {
    for (const file of call.name === "yq" ? files : []) call.write(file, { kind: "edit", draft: filter?.text });
    return;
  }
  const input = options.has("null-input") ? streamOf("") : inputOf(call, files);
  const extra = [
    ...options.values("slurpfile", "rawfile").map((file) => call.read(file)),
    ...options.values("arg", "argjson"),
  ];
  const inherited = [...(filter?.text ?? "").matchAll(/(?<![.\w"])(?:\$ENV|env)\b(?:\.(\w+))?/g)];
  const variables = inherited.map(([, name]): Origin => ({ variable: name ?? "*" }));
  const simple = filter?.known && options.given.every(({ name }) => name === "raw-output");
  const output = mapStream(input, (text) => simple ? select(text, filter.text, options.has("raw-output")) : undefined);
  call.print({ ...output, origins: [...originsOf([input, ...extra]), ...variables] });
}

/** Follows a plain path such as `.scripts.build`, `.files[]` or `.scripts | keys`. */
function select(json: string, filter: string, raw: boolean): string | undefined {
  const steps = filter.match(/\.\w*|\[\d*\]|keys\b|[ |]/g) ?? [];
  const document = steps.join("") === filter ? parseOrNothing(json) : undefined;
  if (document === undefined) return undefined;
  let values: unknown[] = [document];
  for (const step of steps.filter((step) => !/^[. |]$/.test(step))) {
    values = values.flatMap((value) => {
      const members = new Map(Object.entries(typeof value === "object" ? value ?? {} : {}));
      if (step === "keys") return [[...members.keys()].sort()];
      return step === "[]" ? [...members.values()] : [members.get(step.replace(/\W/g, "")) ?? null];
    });
  }
  return values.map((value) => `${raw && typeof value === "string" ? value : JSON.stringify(value, null, 2)}\n`).join(
    "",
  );
}
