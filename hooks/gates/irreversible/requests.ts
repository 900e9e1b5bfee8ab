// The HTTP request that a command line makes.
import { parseOptions } from "../../../lib/shell/options.ts";
import { CURL_OPTIONS, WGET_OPTIONS } from "../../../lib/shell/programs/network.ts";
import { toArg } from "../../../lib/shell/stream.ts";
import type { Command } from "./reach.ts";

/** A request. A part that cannot be resolved keeps its source text. */
export interface Request {
  /** In upper case. */
  method: string;
  url: string;
  /** The pieces of its body. `@FILE` stands for a file, and `@-` for standard input. */
  body: string[];
}

const FORGE = "X|method= f|raw-field= F|field= H|header= input= q|jq= t|template= p|preview= hostname= cache=";
const LOCAL_HOST =
  /^(?:[\w+]+:\/\/)?(?:[^/@]*@)?(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[\w.-]+\.(?:localhost|test)|(?=:\d))(?:[:/?,]|$)/i;

/** Whether an address, with or without its scheme, is this machine's. */
export function isLocalAddress(address: string): boolean {
  return LOCAL_HOST.test(address);
}

/** The segments of an address's path, and what stands before them. */
export function partsOf(url: string): { host: string; segments: string[] } {
  const [host, ...segments] = url.replace(/^\w+:\/\//, "").split(/[?#]/)[0].split("/");
  return { host, segments: segments.filter(Boolean) };
}

/** The requests of curl, wget, HTTPie, PowerShell, `gh api`, `glab api` and `az rest`. */
export function requestsOf({ program, args }: Command): Request[] {
  if (program === "curl") {
    const { values, operands, has } = read(args, CURL_OPTIONS);
    const body = values("data", "data-binary", "data-ascii", "data-raw", "data-urlencode", "json", "form");
    return has("head") ? [] : requests(values("request"), [...operands, ...values("url")], body);
  }
  if (/^wget2?$/.test(program)) {
    const { values, operands } = read(args, WGET_OPTIONS);
    const files = values("post-file", "body-file").map((file) => `@${file}`);
    return requests(values("method"), operands, [...values("post-data", "body-data"), ...files]);
  }
  if (/^(?:https?|xhs?)$/.test(program)) {
    const { values, operands, has } = read(args, "a|auth= A|auth-type= o|output= session= verify= raw= offline");
    const method = /^[a-z]+$/i.test(operands[0] ?? "") && operands.length > 1 ? operands.splice(0, 1) : [];
    const body = [...operands.slice(1).filter((item) => /^[^:]*:?=/.test(item)), ...values("raw")];
    return has("offline") ? [] : requests(method, operands.slice(0, 1), body);
  }
  if (/^(?:gh|glab)$/.test(program) && args[0] === "api") {
    const { values, operands } = read(args.slice(1), FORGE);
    const body = [...values("raw-field", "field"), ...values("input").map((file) => `@${file}`)];
    const urls = operands.map((path) => path.includes("://") ? path : `${program}/${path}`);
    return requests(values("method"), urls, body);
  }
  if (program === "az" && args[0] === "rest") {
    const { values } = read(args, "m|method= u|uri|url= b|body=");
    return requests(values("method"), values("url"), values("body"));
  }
  if (/^(?:iwr|irm|invoke-webrequest|invoke-restmethod)$/.test(program)) {
    const after = (name: RegExp) => args.filter((_, at) => name.test(args[at - 1] ?? ""));
    const urls = args.filter((arg, at) => /^https?:/.test(arg) || /^-uri$/i.test(args[at - 1] ?? ""));
    return requests(after(/^-me\w*$/i), urls.slice(0, 1), after(/^-body$/i));
  }
  return [];
}

function requests(methods: string[], urls: string[], body: string[]): Request[] {
  const method = methods.at(-1)?.toUpperCase() ?? (body.length ? "POST" : "GET");
  return urls.map((url) => ({ method, url, body }));
}

function read(args: string[], table: string) {
  const options = parseOptions(args.map(toArg), table);
  return {
    operands: options.operands.map(({ text }) => text),
    values: (...names: string[]) => options.values(...names).map(({ text }) => text),
    has: (name: string) => options.has(name),
  };
}
