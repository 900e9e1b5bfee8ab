// Prints docs/keys.md from the policy's schema, which owns the meaning of each key.
import { code, table } from "../../lib/cli/report/markdown_text.ts";
import { policyJsonSchema } from "../../lib/policy/schema.ts";

/** Each heading, with the path to its object. */
const SECTIONS = {
  "The policy": "",
  "A check": "checks",
  "A review's findings": "checks.findings",
  "Required checks": "require",
  "One required check": "require.push",
  "Weakenings": "weakenings",
  "A rule": "rules",
  "A rule's exceptions": "rules.except",
  "A rule's requirements": "rules.require",
  "A command": "rules.runs",
  "A pattern": "rules.adds",
  "An example": "rules.catches",
  "A pipeline": "pipelines",
  "A step": "pipelines.steps",
  "A step's scan": "pipelines.steps.scan",
};

/** The keys of the object that a schema describes, be it alone, in a list or in a map. */
function keysOf(schema) {
  if (!schema || schema.properties) return schema?.properties;
  return [schema.items, schema.additionalProperties, ...schema.anyOf ?? []].map(keysOf).find(Boolean);
}

export function keysPage() {
  const top = keysOf(policyJsonSchema([]));
  const sections = Object.entries(SECTIONS).map(([title, path]) => {
    const keys = path.split(".").filter(Boolean).reduce((keys, key) => keysOf(keys[key]), top);
    const rows = Object.entries(keys).map(([key, { description }]) => [code(key), description]);
    return `## ${title}\n\n${table(["Key", "Meaning"], rows).join("\n")}`;
  });
  return [
    "<!-- Made by `deno task docs` from the policy's schema. Change that, not this page. -->",
    "# Keys of the policy",
    "[Policy](policy.md), [Rules](rules.md), [Evidence](evidence.md) and [Pipelines](pipelines.md) show them in use.",
    ...sections,
  ].join("\n\n");
}

if (import.meta.main) console.log(keysPage());
