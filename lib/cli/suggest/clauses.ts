// Cuts a sentence into clauses.
import { masked, NEVER, SPAN, SPANS } from "./words.ts";

const BREAK = new RegExp(
  "; | [-—–→|•]{1,2} |—|: | ?[()],? ?|,? (?=(?:because|since|as (?:it|they|this|these|that)|so(?= \\S)|which|" +
    "for (?:better |improved )?(?:consistency|readability|clarity|type safety|performance))\\b)|, and (?=fix )|" +
    "(?<=(?:instead of|rather than|over) §+) (?=to (?:avoid|prevent|ensure|keep) )|" +
    "(?:, (?:and )?| and )(?=(?:never|do not|don't|always|use|prefer|it|they|" +
    "this)\\b(?! (?:§|\\w+$|(?:npm|pnpm|yarn|bun|pip)\\b)))|" +
    "(?:, (?:and )?| and )(?=(?:always|use|prefer|avoid) )|(?<=strict(?: mode)?), (?=no )|" +
    "(?<=(?:of|than|not) §+), (?:and )?(?=§+ (?:from §+ )?(?:instead|rather))|" +
    "(?<=§), (?=(?!or |and |nor |not |but |unless |except )[a-z][^,§]* (?:is|are|will|has|may) )|" +
    ", (?:and )?(?=(?:re-?)?generate |run §+ to |instead (?!of)|(?:not )?even )|" +
    "(?<=committing|pushing),? (?:and|then) (?=(?:run )?§)",
  "gi",
);

/** "No log statements (`a`, `b`)" forbids those. */
const INSTANCES = new RegExp(
  `^(?:no|${NEVER} (?:use|run|add|leave)) (?:(?!(?:in|for|on|to|with|as|from|if|when|unless|without|before|after|` +
    "during) |commit )[\\w/-]+,? ){1,12}" +
    `\\((?:e\\.g\\.,? ${SPAN}|${SPAN},(?: or)? ${SPAN})(?:,(?: or)? ${SPAN})*(?:,? (?:…|\\.\\.\\.|etc\\.))?\\)`,
  "i",
);
/** "Never commit build output (`a`, `b`)" names those. */
const NAMED_FILES = new RegExp(
  `(?<=${NEVER} (?:manually |hand-)?(?:commit|edit|modify|touch) )(?:(?!in |for |on |to |with |from |large|big|` +
    "unrelated|existing|old)[\\w-]+ ){0,3}" +
    "(?:files?|code|artifacts|outputs?|director(?:y|ies)|folders?|binaries|lockfiles?)( directly| manually|" +
    ` by hand)?(?: \\(|: |,? (?:such as|like) )(?:e\\.g\\.,? )?(${SPANS})(?:, etc\\.?)?\\)?`,
  "i",
);

/** The clauses of a sentence, as they are written. */
export function clausesOf(sentence: string): string[] {
  // "Use pnpm (not npm)" and "Use pnpm - never npm" are one thought.
  const text = sentence.replace(/ \((not|never|NOT|NEVER|instead of) ([^()]+)\)/, ", $1 $2")
    .replace(/(?<=`),? (?:and )?then (?:run )?(?=`)/g, " and ").replace(/(?<=`), no (?=`)/g, " or ")
    .replace(/(?: [-—–] |; )(not|never|NOT|NEVER) (?=`|(?:npm|yarn|pip|pnpm)\b)/, ", $1 ");
  const joined = text.replace(
    INSTANCES,
    (all) => `${/^avoid/i.test(all) ? "avoid" : "never use"} ${all.match(/`[^`]+`/g)!.join(", ")}`,
  )
    .replace(NAMED_FILES, "$2$1").replace(
      / \(((?:unless|without|except in) [^()]+)\)/i,
      " $1",
    );
  // The words on both sides of a bracket belong together.
  const inner = / \([^()]*\)(?= [\w§])|(?<=§) \([^()]*\)(?=, (?:and |or )?§)/.exec(masked(joined));
  if (inner) {
    const end = inner.index + inner[0].length;
    return [...clausesOf(joined.slice(0, inner.index) + joined.slice(end)), joined.slice(inner.index + 2, end - 1)];
  }
  const clauses: string[] = [];
  let start = 0;
  for (const { index, 0: separator } of masked(joined).matchAll(BREAK)) {
    clauses.push(joined.slice(start, index));
    start = index + separator.length;
  }
  return [...clauses, joined.slice(start)].map((clause) => clause.trim().replace(/[.,]$/, "")).filter(Boolean);
}
