// A crate's lints may stand in its root file or in Cargo.toml.
import type { TextChange } from "../finding.ts";
import { CRATE_ROOT } from "../screen.ts";
import { readSettings } from "./read_settings.ts";

/** The changes, where each crate's root also has, as attributes, the lints that its changed manifest denies. */
export function withManifestLints(changes: TextChange[]): Promise<TextChange[]> {
  return Promise.all(changes.map(async (change) => {
    if (!CRATE_ROOT.test(change.path) || change.after === undefined) return change;
    return { ...change, after: [change.after, ...await attributesFor(change.path, changes)].join("\n") };
  }));
}

async function attributesFor(root: string, changes: TextChange[]): Promise<string[]> {
  const manifests = changes.filter(({ path }) => /(^|\/)Cargo\.toml$/.test(path) && root.startsWith(folderOf(path)))
    .sort((a, b) => b.path.length - a.path.length);
  if (!manifests.length || folderOf(manifests[0].path) !== root.replace(/(src\/)?\w+\.rs$/, "")) return [];
  const all = await Promise.all(manifests.map(async ({ path, after = "" }) => await readSettings(path, after) ?? []));
  const inherits = all[0].some(({ keys, value }) => keys.join(".") === "lints.workspace" && value === "true");
  const entries = inherits ? all.find((entries) => entries.some(({ keys }) => keys[0] === "workspace")) : all[0];
  const place = inherits ? /^workspace\.lints\.rust\.([\w-]+)/ : /^lints\.rust\.([\w-]+)/;
  return (entries ?? []).flatMap(({ keys, value }) => {
    const lint = place.exec(keys.join("."))?.[1].replaceAll("-", "_");
    return lint && /^(deny|forbid)$/.test(value) ? [`#![deny(${lint})]`, `#![${value}(${lint})]`] : [];
  });
}

const folderOf = (manifest: string) => manifest.slice(0, -"Cargo.toml".length);
