// Finds the tests and helpers of a file. `read_body.ts` reads what is inside them.
import type { Parser } from "@lezer/common";
import { calleeOf, chainOf, type Link } from "../chain.ts";
import type { Language } from "../languages/language.ts";
import { type Node, Source } from "../syntax.ts";
import { canonical, wordsOf } from "../text.ts";
import { isConstant, STRENGTH } from "./claims.ts";
import { guardOf, marksOfCall, rowsOf, type Tables } from "./declarations.ts";
import type { Mark, Unit } from "./outline.ts";
import { readBody } from "./read_body.ts";

/** What a test takes over from the code around it. */
interface Scope {
  within: string[];
  /** The first lines of the classes around it. */
  headers: string[];
  /** Shared by the tests of one group, since a skip may come after them. */
  skips: Mark[][];
  only?: Mark;
  cases: string[];
  guards: string[];
  exit?: string;
}

const SETUP = /^(before(Each|All)?|setUp(Class|Module)?|setup_(method|class|module)|SetupTest|SetupSuite)$/;

/** The tests and helpers in a file, in order. */
export function readTests(path: string, text: string, language: Language, parser: Parser): Unit[] {
  const source = new Source(text, parser, language);
  const isCollected = language.collected?.test(path) ?? true;
  const tables: Tables = new Map();
  const found: [Unit, Scope][] = [];
  const macros: Node[] = [];

  function add(node: Node, body: Node, name: string, isTest: boolean, scope: Scope): Unit {
    const { assertions, skips, cases } = readBody(body, language, tables);
    const unit: Unit = {
      isTest: isTest && isCollected,
      path,
      name,
      within: scope.within,
      line: node.line,
      code: node.text,
      text: text.slice(node.from, node.to),
      assertions,
      skips,
      only: scope.only,
      cases: [...scope.cases, ...cases],
      obstacles: { guards: scope.guards, exit: scope.exit },
    };
    if (SETUP.test(name)) scope.skips.at(-1)!.push(...skips.splice(0));
    found.push([unit, scope]);
    return unit;
  }

  function visitDecorated(node: Node, scope: Scope) {
    const decorators = node.children.filter(({ role }) => role === "decorator");
    const skips = decorators.flatMap((decorator) => skipsIn(decorator, language));
    const cases = decorators.flatMap((decorator) =>
      language.caseMark?.test(decorator.text)
        ? [decorator.text]
        : /parametri[sz]e|expand/.test(decorator.text)
        ? rowsOf(decorator.children.at(-1)!.children[/expand/.test(decorator.text) ? 0 : 1], tables)
        : []
    );
    const inner = { ...scope, skips: [...scope.skips, skips], cases: [...scope.cases, ...cases] };
    visit(node.children.at(-1)!, inner, decorators);
  }

  function visitFunction(node: Node, name: string, scope: Scope, decorators: Node[]) {
    const isTest = language.isTest?.(name, decorators.map(({ text }) => text), scope.headers) ?? false;
    const unit = add(node, node, name, isTest, scope);
    const panics = decorators.find(({ text }) => text.startsWith("#[should_panic"));
    if (!panics) return;
    // Any failed assertion now passes the test, and the panic itself is what it claims.
    const expected = panics.find("literal")[0]?.text ?? "";
    for (const assertion of unit.assertions) assertion.swallowedBy = panics.text;
    const claim = {
      strength: expected ? STRENGTH.partial : STRENGTH.exists,
      subject: "should_panic",
      expected: canonical(expected),
    };
    unit.assertions.push({ ...claim, code: panics.text, line: panics.line, guards: [] });
  }

  function visitCall(node: Node, links: Link[], scope: Scope): boolean {
    const callee = calleeOf(links);
    const args = links.at(-1)!.args ?? [];
    const callback = args.flatMap((arg) => arg.find("function")).at(-1);
    if (!callback && language.skipCall?.test(callee) && args[0]?.role !== "literal" || isModuleSkip(callee)) {
      scope.skips.at(-1)!.push({ code: node.text, line: node.line, isConditional: scope.guards.length > 0 });
      return true;
    }
    if (callback && SETUP.test(links.at(-1)!.name)) {
      return Boolean(add(node, callback, links.at(-1)!.name, false, scope));
    }
    const isGroup = language.groupCall?.test(callee);
    if (!isGroup && !language.testCall?.test(callee)) {
      if (!callback || links.at(-1)!.name !== "forEach") return false;
      const cases = [...scope.cases, ...rowsOf(node.children[0].children[0], tables)];
      visit(callback.children.at(-1)!, { ...scope, cases });
      return true;
    }
    // `/a/.test(text)` declares nothing.
    if (!args.length || !links[0].name) return false;
    const { skips, only, cases } = marksOfCall(node, links, language, tables);
    const inner = {
      ...scope,
      skips: [...scope.skips, skips],
      only: only ?? scope.only,
      cases: [...scope.cases, ...cases],
    };
    const name = titleOf(args[0]);
    if (!isGroup) add(node, callback ?? args.at(-1)!, name, true, inner);
    else if (callback) visit(callback.children.at(-1)!, { ...inner, within: [...scope.within, name] });
    return true;
  }

  /** Each use of a macro that writes a test is a test, and its arguments are what it expects. */
  function visitMacroCall(node: Node, scope: Scope) {
    const [macro, title] = wordsOf(node.text);
    if (!title || !macros.some(({ text }) => wordsOf(text)[1] === macro && /#\[[\w:]*test/.test(text))) return;
    const claim = { strength: STRENGTH.exact, subject: macro, expected: canonical(node.text.replace(title, "")) };
    add(node, node, title, true, scope).assertions.push({ ...claim, code: node.text, line: node.line, guards: [] });
  }

  function isModuleSkip(callee: string): boolean {
    return callee.startsWith("pytest.") && Boolean(language.skipCall?.test(callee));
  }

  function visit(node: Node, scope: Scope, decorators: Node[] = []): void {
    const name = node.role === "function" || node.role === "class" || node.role === "assignment"
      ? node.children.find(({ role }) => role === "name")?.text
      : undefined;
    const last = node.children.at(-1)!;
    if (node.role === "macro" && node.text.includes("#[")) return void macros.push(node);
    if (node.role === "macroCall") return visitMacroCall(node, scope);
    if (node.role === "decorated") return visitDecorated(node, scope);
    if (node.role === "function" && name && !isFactory(node)) return visitFunction(node, name, scope, decorators);
    if (node.role === "call" && visitCall(node, chainOf(node), scope)) return;
    if (node.role === "assignment" && name) {
      if (last.role === "function" && !isFactory(last)) return void add(node, last, name, false, scope);
      if (/^(pytestmark|__test__)$/.test(name)) scope.skips.at(-1)!.push(...skipsIn(node, language));
      // Beside inline tests, a table at the top belongs to the program.
      if (scope.within.length || language.holdsTests(path, "")) tables.set(name, last);
    }
    if (node.role === "class" && name) {
      const headers = [...scope.headers, source.code.slice(node.from, last.from)];
      scope = { ...scope, within: [...scope.within, name], headers, skips: [...scope.skips, []] };
    } else if (node.role === "if") {
      const test = guardOf(node);
      if (test) scope = { ...scope, guards: [...scope.guards, test.text] };
    } else if (node.role === "loop") {
      scope = { ...scope, cases: [...scope.cases, ...node.children.slice(0, -1).flatMap((n) => rowsOf(n, tables))] };
    }
    for (const child of node.children) {
      visit(child, scope);
      if (node.role === "block" && child.role === "exit") scope = { ...scope, exit: child.text };
    }
  }

  /** A function that declares tests, as one shared by several suites does. */
  function isFactory(node: Node): boolean {
    return !language.isTest && /^\s*(it|test|describe)(\.\w+)*\(/m.test(node.text);
  }

  const fileSkip = language.fileSkip?.exec(text);
  const skips = fileSkip ? [{ code: fileSkip[0], line: source.lineAt(fileSkip.index), isConditional: true }] : [];
  if (fileSkip && /\b(ignore|never|false)\b|any\(\)/.test(fileSkip[0])) skips[0].isConditional = false;
  visit(source.root, { within: [], headers: [], skips: [skips], cases: [], guards: [] });
  for (const [unit, scope] of found) if (unit.isTest) unit.skips.push(...scope.skips.flat());
  const units = found.map(([unit]) => unit);
  for (const macro of macros) {
    // Its body is code once its parameters are names. It keeps its place, for the sake of line numbers.
    const body = /=>\s*\{([^]*)\}[\s;]*\}$/d.exec(macro.text);
    if (!body) continue;
    const lead = "\n".repeat(source.lineAt(macro.from + body.indices![1]![0]) - 1);
    const name = wordsOf(macro.text)[1];
    const inner = readTests(path, lead + body[1].replaceAll("$", "_"), language, parser);
    units.push(...inner.map((unit) => ({ ...unit, name: `${name}!` })));
  }
  return units;
}

function skipsIn(node: Node, language: Language): Mark[] {
  const code = canonical(node.text);
  if (!language.skipMark.test(code)) return [];
  const isConditional = /^@\S*(skip_?if|skipUnless)\((?!True\b)|^#\[cfg(_attr)?\((?!any\(\)|false)|param\(/i.test(code);
  return [{
    code: /param\(/.test(code) ? /[\w.]*mark\.(skip\w*|xfail)/.exec(code)?.[0] ?? code : node.text,
    line: node.line,
    isConditional,
  }];
}

/** A test's name, from its first argument: a string, a function, or options with a `name`. */
function titleOf(node: Node): string {
  const named = node.role === "record" ? node.children.find(({ text }) => /^name\b/.test(text))?.children.at(-1) : node;
  const title = named?.role === "function" ? named.children.find(({ role }) => role === "name") : named;
  return title && isConstant(title) ? title.text.slice(1, -1) : title?.text.replace(/^`|`$/g, "") ?? "";
}
