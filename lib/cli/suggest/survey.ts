// Lays the rule files beside a policy: what each rule in them comes to, and which of the policy's rules cite it.
import type { Project } from "../../ledger/project.ts";
import type { Rule } from "../../rules/rule.ts";
import { directivesAmong } from "./directives.ts";
import { NOT_PLAIN, readSentence } from "./read_sentence.ts";
import { readRuleFiles } from "./rule_files.ts";
import { keyOf, type Reading, type Statement } from "./statement.ts";

/** A rule as a file words it. */
export interface StatedRule {
  statement: Statement;
  reading: Reading;
  /** The ids of the policy's rules that cite it. */
  citedBy: string[];
}

/** A citation that its file no longer bears out. */
export interface StaleCitation {
  rule: string;
  file: string;
  text: string;
  /** What most resembles it there, if it was reworded. */
  now?: Statement;
}

/** The rule files beside a policy. */
export interface Survey {
  read: string[];
  skipped: { file: string; why: string }[];
  stated: StatedRule[];
  stale: StaleCitation[];
}

/** Reads the project's rule files, and any other file that one of `rules` cites. */
export async function survey(project: Project, rules: Rule[]): Promise<Survey> {
  const citations = rules.flatMap(({ id, source = [] }) => source.map((cited) => ({ rule: id, ...cited })));
  const { read, skipped, sentences, structured, files, aliases } = await readRuleFiles(
    project,
    citations.map(({ file }) => file),
  );
  const all: Statement[] = [...sentences, ...structured.map(({ statement }) => statement)];
  const byFile = Map.groupBy(
    all.map((statement) => ({ statement, key: keyOf(statement.text) })),
    ({ statement }) => statement.file,
  );
  const citedBy = new Map<Statement, string[]>(), stale: StaleCitation[] = [];
  for (const citation of citations) {
    const file = aliases.get(citation.file) ?? citation.file, own = byFile.get(file) ?? [];
    const cited = spelling(keyOf(citation.text), own);
    for (const statement of cited) {
      citedBy.set(statement, [...new Set([...citedBy.get(statement) ?? [], citation.rule])]);
    }
    // A teammate does not have another's personal file.
    const isUnknown = skipped.some((one) => one.file === file) || (!read.includes(file) && /\.local\.\w+$/.test(file));
    if (!cited.length && !isUnknown) {
      stale.push({
        ...citation,
        now: closest(citation.text, own.map(({ statement }) => statement)),
      });
    }
  }

  const directives = directivesAmong(sentences), leads = new Set(sentences.map(({ lead }) => lead));
  const prose = sentences.map((statement) => ({ statement, reading: readSentence(statement, files, project.root) }))
    .filter(({ statement, reading }) => {
      const isTitle = statement.kind === "heading" || leads.has(statement);
      return !("left" in reading) || (reading.left !== NOT_PLAIN && !isTitle) ||
        (directives.has(statement) && !(isTitle && citedBy.has(statement) && statement.text.endsWith(":"))) ||
        (citedBy.has(statement) && !isTitle);
    });
  const stated = [...prose, ...structured].map((one) => ({ ...one, citedBy: citedBy.get(one.statement) ?? [] }));
  return { read, skipped, stated, stale };
}

/** The statements that spell out `key`, alone or in a row. Part of one is not enough: "unless" may have been added. */
function spelling(key: string, own: { statement: Statement; key: string }[]): Statement[] {
  return own.flatMap((_, start) => {
    let rest = key, end = start;
    while (rest && own[end]?.key && rest.startsWith(own[end].key)) {
      rest = rest.slice(own[end++].key.length).replace(/^[.!:;,。]+/, "");
    }
    return rest ? [] : own.slice(start, end).map(({ statement }) => statement);
  });
}

/** The statement that shares most pairs of letters with `text`, if that is over half of them. */
function closest(text: string, statements: Statement[]): Statement | undefined {
  const pairsOf = (words: string) => new Set([...keyOf(words).matchAll(/(?=(..))/gu)].map(([, pair]) => pair));
  const wanted = pairsOf(text);
  return statements.map((statement) => {
    const pairs = pairsOf(statement.text), shared = pairs.intersection(wanted).size;
    return { statement, score: shared === wanted.size ? 1 : 2 * shared / (pairs.size + wanted.size) };
  }).filter(({ score }) => score > 0.55).sort((a, b) => b.score - a.score)[0]?.statement;
}
