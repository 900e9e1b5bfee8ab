import { sha256 } from "../../../lib/base/hash.ts";
import { CHECKOUT } from "../../support/sandbox.ts";

function* filesUnder(path: string): Generator<string> {
  if (Deno.statSync(`${CHECKOUT}/${path}`).isFile) return yield path;
  for (const { name } of Deno.readDirSync(`${CHECKOUT}/${path}`)) yield* filesUnder(`${path}/${name}`);
}

/** Serves this checkout on loopback as JSR would: the files that are published, with bare imports spelled out. */
export async function serveRegistry() {
  const { name, version, exports, imports, publish } = JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/deno.json`));
  const served = new Map<string, string>();
  const manifest: Record<string, unknown> = {};
  for (const file of publish.include.flatMap((path: string) => [...filesUnder(path)])) {
    const text = Deno.readTextFileSync(`${CHECKOUT}/${file}`)
      .replace(
        /(from |import[( ])"((?:@[\w-]+\/)?[\w-]+)(?=["/])/g,
        (whole, start, bare) => bare in imports ? `${start}"${imports[bare]}` : whole,
      );
    served.set(`/${name}/${version}/${file}`, text);
    manifest[`/${file}`] = { size: new TextEncoder().encode(text).length, checksum: `sha256-${await sha256(text)}` };
  }
  served.set(`/${name}/meta.json`, JSON.stringify({ latest: version, versions: { [version]: {} } }));
  served.set(`/${name}/${version}_meta.json`, JSON.stringify({ exports, manifest }));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = new URL(url).pathname;
    const headers = { "content-type": path.endsWith(".ts") ? "text/typescript" : "application/json" };
    return new Response(served.get(path), { status: served.has(path) ? 200 : 404, headers });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}
