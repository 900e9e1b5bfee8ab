// Programs that only read their operands, and whose output is not worked out.
import { parseOptions } from "../options.ts";
import type { Invocation, Programs } from "../program.ts";
import { inputOf, joinStreams, measured, streamOf } from "../stream.ts";
import { deliver } from "./filters.ts";

interface Reader {
  /** The options that take a value, and any named below. `output` names a file to write to. */
  options?: string;
  /** It prints facts about its input, never the content: always, or with one of these options. */
  hides?: true | string[];
  /** It reads the files beneath a folder. */
  folders?: true;
  /** Its second operand is a file to write to. */
  writesSecond?: true;
}

const DIGEST: Reader = { options: "a|algorithm=", hides: true };
const DIFF: Reader = {
  options: "q|brief U= C= x|exclude= X|exclude-from= I= W|width= L|label= F=",
  hides: ["brief"],
  folders: true,
};
const BAT: Reader = { options: "l|language= r|line-range= H|highlight-line= style= theme= color= paging=" };

const READERS: Record<string, Reader> = {
  less: { options: "p= x=" },
  more: { options: "n=" },
  bat: BAT,
  batcat: BAT,
  nl: { options: "b= n= s= w= v= i=" },
  od: { options: "A= t= j= N= w=?" },
  xxd: { options: "l= s= c= g=", writesSecond: true },
  hexdump: { options: "n= s= e=" },
  strings: { options: "n= t= e=" },
  base32: { options: "w|wrap=" },
  fold: { options: "w|width=" },
  fmt: { options: "w|width= p=" },
  expand: { options: "t|tabs=" },
  unexpand: { options: "t|tabs=" },
  column: { options: "s= c= o= N=" },
  join: { options: "t= 1= 2= j= a= v= e= o=" },
  comm: {},
  pr: { options: "h= l= w= o=" },
  shuf: { options: "n|head-count= i|input-range= o|output=" },
  iconv: { options: "f|from-code= t|to-code= o|output=" },
  diff: DIFF,
  sdiff: DIFF,
  colordiff: DIFF,
  cmp: { options: "i= n=", hides: true },
  md5sum: DIGEST,
  sha1sum: DIGEST,
  sha256sum: DIGEST,
  sha512sum: DIGEST,
  shasum: DIGEST,
  md5: DIGEST,
  b2sum: DIGEST,
  cksum: DIGEST,
  file: { options: "m= F=", hides: true },
  tree: { options: "L= I= P= o|output=", hides: true },
  pbcopy: { hides: true },
  xclip: { hides: true },
};

export const programs: Programs = Object.fromEntries(Object.keys(READERS).map((name) => [name, read]));

function read(call: Invocation): void {
  const { options: table = "", hides, folders, writesSecond } = READERS[call.name];
  const options = parseOptions(call.args, table), files = options.operands.slice(0, writesSecond && 1);
  const input = folders
    ? joinStreams(files.map((file) => file.text === "-" ? call.stdin : call.read(file)))
    : (hides === true ? measured : inputOf)(call, files);
  const hidden = hides === true || options.has(...hides ?? []);
  // Whatever its layout, what a pager prints is the file.
  const output = /^(less|more|bat|batcat)$/.test(call.name) ? input : streamOf(undefined, hidden ? [] : input.origins);
  deliver(call, output, writesSecond ? options.operands[1] : options.value("output"), files);
}
