import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Stream } from "../program.ts";
import { originsOf, streamOf, toArg } from "../stream.ts";
import { inFolder, kindOf, lastName } from "./transfer.ts";

/** The options of curl, as `parseOptions` takes them. */
export const CURL_OPTIONS: string =
  "o|output= O|remote-name remote-name-all output-dir= J|remote-header-name d|data= data-binary= data-ascii= data-raw= " +
  "data-urlencode= json= F|form= T|upload-file= H|header= X|request= u|user= A|user-agent= e|referer= b|cookie= " +
  "c|cookie-jar= D|dump-header= w|write-out= m|max-time= connect-timeout= retry= retry-delay= x|proxy= K|config= " +
  "C|continue-at= r|range= E|cert= key= cacert= url= trace= trace-ascii= stderr= resolve= proto= z= oauth2-bearer= v|verbose I|head";
/** The same for wget. */
export const WGET_OPTIONS: string =
  "O|output-document= o|output-file= a|append-output= P|directory-prefix= post-file= body-file= post-data= " +
  "header= U|user-agent= t|tries= T|timeout= i|input-file= e= l= w= A= R= n= c|continue N|timestamping r|recursive " +
  "m|mirror spider content-disposition no-clobber d|debug method= body-data=";

export const programs: Programs = {
  curl,
  wget,
  scp(call) {
    const { operands } = parseOptions(call.args, "i= o= P= F= c= l= S= J="), target = operands.at(-1);
    for (const source of operands.slice(0, -1)) {
      if (isRemote(target!)) {
        if (!isRemote(source)) call.read(source, { uploaded: true });
        continue;
      }
      const name = lastName(source.text.slice(source.text.indexOf(":") + 1));
      const isFolder = kindOf(call, target!) === "folder";
      const file = isFolder ? inFolder(target!, name, !/[*?$]/.test(name)) : target!;
      isRemote(source) ? call.write(file) : call.copy(source, file);
    }
  },
  ssh: (call) => send(call.stdin),
  nc: (call) => send(call.stdin),
  ncat: (call) => send(call.stdin),
};

/** Whether an operand of `scp` or `rsync` is on another machine. */
export function isRemote({ text }: Arg): boolean {
  return /^[^/]{2,}?:/.test(text.replace(/\$\{[^}]*\}/g, "host"));
}

function send({ origins }: Pick<Stream, "origins">): void {
  for (const { read } of origins) if (read) read.uploaded = true;
}

function upload(call: Invocation, file: Arg): void {
  if (file.text === "-") send(call.stdin);
  else call.read(file, { uploaded: true });
}

function curl(call: Invocation): void {
  const options = parseOptions(call.args, CURL_OPTIONS), urls = [...options.operands, ...options.values("url")];
  const bodies = options.values("data", "data-binary", "data-ascii", "data-urlencode", "json", "form");
  for (const body of bodies) {
    const name = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)([^;]+)/.exec(body.text)?.[1];
    const isFile = body.text[0] === "@" || options.values("form", "data-urlencode").includes(body);
    if (name && isFile) upload(call, { ...body, text: name });
  }
  for (const file of options.values("upload-file")) upload(call, file);
  // A key from a file in a header is its ordinary use; a body made of the file is an upload.
  send({ origins: originsOf([...bodies, ...options.values("data-raw")].filter(({ text }) => /\n|^\w+=/.test(text))) });
  const sent = streamOf(
    undefined,
    originsOf([...options.values("header", "user", "oauth2-bearer", "cookie"), ...urls]),
  );
  if (options.has("verbose")) call.print(sent, 2);
  if (options.values("trace", "trace-ascii").some(({ text }) => text === "-")) call.print(sent);
  for (const file of options.values("cookie-jar", "dump-header", "trace", "trace-ascii", "stderr")) {
    if (file.text !== "-") call.write(file);
  }

  const folder = options.value("output-dir"),
    outputs = options.given.filter(({ name }) => /^(output|remote-name)$/.test(name));
  for (const [at, url] of urls.entries()) {
    const isSaved = at < outputs.length || options.has("remote-name-all");
    const remote = isSaved ? nameIn(url, options.has("remote-header-name")) : undefined;
    const file = outputs[at]?.value ?? remote, content = download(call, url);
    if (!file || file.text === "-") call.print(content);
    else call.write(folder ? inFolder(folder, file.text, file.known) : file, { content });
  }
}

function wget(call: Invocation): void {
  const options = parseOptions(call.args, WGET_OPTIONS), document = options.value("output-document");
  for (const file of options.values("post-file", "body-file")) upload(call, file);
  for (const file of options.values("output-file")) if (file.text !== "-") call.write(file);
  for (const file of options.values("append-output")) call.write(file, { kind: "append" });
  if (options.has("debug")) call.print(streamOf(undefined, originsOf(options.values("header"))), 2);
  if (options.has("spider") || document?.text === "-") return;
  if (document) return call.write(document, { content: streamOf(undefined) });
  if (options.has("recursive", "mirror", "input-file", "content-disposition")) return void (call.action.opaque = true);
  for (const url of options.operands) {
    const name = nameIn(url, false),
      first = inFolder(options.value("directory-prefix") ?? toArg("."), name.text || "index.html", name.known);
    const taken = (file: Arg) => !options.has("continue", "timestamping") && kindOf(call, file);
    let file = first;
    // Unless told otherwise wget never overwrites: it numbers the new file.
    for (let copy = 1; taken(file); copy++) file = { ...first, text: `${first.text}.${copy}` };
    if (file.known) call.write(file, { content: streamOf(undefined) });
    else call.action.opaque = true;
  }
}

function download(call: Invocation, url: Arg): Stream {
  return url.text.startsWith("file://")
    ? call.read({ ...url, text: url.text.slice("file://".length) })
    : streamOf(undefined);
}

function nameIn(url: Arg, serverChooses: boolean): Arg {
  const text = url.text.split(/[?#]/)[0].replace(/^\w+:\/\//, "").split("/").slice(1).at(-1) ?? "";
  return { text: text || (url.known ? "" : url.text), known: !serverChooses && (url.known || /^[^$`]+$/.test(text)) };
}
