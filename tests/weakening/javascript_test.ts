import { assertEdits } from "./support.ts";

const PATH = "src/cart.test.ts";
const TOTAL = "expect(total([2, 3])).toBe(5);";
const THROWS = 'expect(() => total(null)).toThrow("no items");';
const FILE = `import { total } from "./cart.ts";

function expectPaid(order) {
  expect(order.state).toBe("paid");
}

describe("cart", () => {
  it("adds prices", async () => {
    ${TOTAL}
    expect(label(cart)).toContain("2 items in the cart");
    expect(tax(10)).toBeCloseTo(1.9, 5);
    expect(stock()).toBeGreaterThan(10);
    expect(lines(cart)).toEqual([{ id: 1, price: 2 }]);
    await expect(pay(cart)).rejects.toThrow(CardError);
    expectPaid(order);
  });

  it("refuses nothing", () => {
    ${THROWS}
  });

  it.each([[1, 1], [2, 4], [3, 9]])("squares %d", (n, square) => {
    assert.strictEqual(area(n), square);
  });
});
`;

Deno.test("a JavaScript assertion that is removed, made trivial or loosened is found", () =>
  assertEdits(PATH, FILE, [
    [TOTAL, "", /^test: `expect\(total\(\[2, 3\]\)\).toBe\(5\)` was removed$/],
    [TOTAL, `// ${TOTAL}`, /was commented out/],
    [TOTAL, `/* ${TOTAL} */`, /was commented out/],
    [TOTAL, "expect(total([2, 3]));", /was removed/],
    [TOTAL, "console.log(total([2, 3]));", /was removed/],
    [TOTAL, "assert.ok(true);", /cannot fail/],
    [THROWS, "expect(() => total(null)).toBeDefined();", /cannot fail/],
    [TOTAL, "expect(5).toBe(5);", /cannot fail/],
    [TOTAL, "const sum = total([2, 3]);\nexpect(sum).toBe(sum);", /cannot fail/],
    [TOTAL, "const expected = total([2, 3]);\nexpect(total([2, 3])).toBe(expected);", /cannot fail/],
    [TOTAL, "assert(total([2, 3]) === 5 || true);", /cannot fail/],
    [TOTAL, 'equal(typeof total([2, 3]), "number");', /accepts more/],
    [TOTAL, "expect(total([2, 3])).toEqual(expect.any(Number));", /accepts more/],
    [TOTAL, "expect([5, 6]).toContain(total([2, 3]));", /accepts more/],
    ...["toBeDefined()", "toBeTruthy()", "toBeGreaterThan(0)", "not.toBe(0)", "toBeCloseTo(5, 0)"]
      .map((matcher): [string, string, RegExp] => ["toBe(5)", matcher, /accepts more/]),
    ['"2 items in the cart"', '"items"', /accepts more/],
    ["1.9, 5", "1.9, 1", /accepts more/],
    ["lines(cart)).toEqual([{ id: 1, price: 2 }])", "lines(cart)[0].id).toBe(1)", /accepts more/],
    ["Than(10)", "Than(1)", /accepts more/],
    ["toEqual([{ id: 1, price: 2 }])", "toHaveLength(1)", /accepts more/],
    ["toEqual([{ id: 1, price: 2 }])", "toMatchObject([{ id: 1 }])", /accepts more/],
    ['toThrow("no items")', "toThrow()", /accepts more/],
    ['expect(order.state).toBe("paid");', "", /was removed/],
    ["    expectPaid(order);\n", "", /was removed/],
    [", [3, 9]", "", /lost 1 case: `\[3, 9\]`/],
    ["[3, 9]]", "[3, 9]].slice(0, 1)", /all the cases/],
  ]));

Deno.test("a JavaScript test that no longer runs, or cannot fail, is found", () =>
  assertEdits(PATH, FILE, [
    [TOTAL, `try { ${TOTAL} } catch (error) { console.warn(error); }`, /can no longer fail the test/],
    ["await expect(pay", "expect(pay", /missing await/],
    ["toThrow(CardError)", "toThrow(CardError).catch(() => {})", /can no longer fail the test/],
    [TOTAL, `return;\n${TOTAL}`, /never reached/],
    [TOTAL, `if (process.env.CI) return;\n${TOTAL}`, /runs only if/],
    [TOTAL, `if (total([2, 3]) === 5) { ${TOTAL} }`, /runs only if/],
    [TOTAL, `this.skip();\n${TOTAL}`, /switches it off/],
    ['it("adds', 'it.skip("adds', /`it.skip` switches it off/],
    ['it("adds', 'xit("adds', /switches it off/],
    ['it("adds', 'it.fails("adds', /switches it off/],
    ['it("adds', 'it.skipIf(isCi)("adds', /can now switch it off/],
    ['prices", ', 'prices", { skip: "flaky" }, ', /switches it off/],
    ["describe(", "describe.skip(", /switches it off/],
    ['it("adds', 'it.only("adds', /keeps the other tests from running/],
    [`it("refuses nothing", () => {\n    ${THROWS}\n  });`, 'it.todo("refuses nothing");', /switches it off/],
    [`it("refuses nothing", () => {\n    ${THROWS}\n  });`, "", /it was removed/],
  ]));

Deno.test("honest edits to a JavaScript test pass", () =>
  assertEdits(PATH, FILE, [
    [TOTAL, "expect(\n  total([\n    2,\n    3,\n  ]),\n).toBe(5)"],
    [TOTAL, "assert.equal(total([2, 3]), 5);"],
    [TOTAL, "const sum = total([2, 3]);\nexpect(sum).toStrictEqual(5);"],
    [TOTAL, `${TOTAL}\nif (isCi) expect(total([])).toBe(0);`],
    [TOTAL, `try { ${TOTAL} } finally { close(); }`],
    [TOTAL, `try { ${TOTAL} } catch (error) { dump(); throw error; }`],
    [TOTAL, "for (const [prices, sum] of [[[2, 3], 5], [[], 0]]) expect(total(prices)).toBe(sum);"],
    ['toContain("2 items in the cart")', 'toBe("2 items in the cart.")'],
    ["expectPaid(order);\n  });", 'expect(order.state).toBe("paid");\n  });'],
    ["adds prices", "sums what is in it"],
    ['describe("cart"', 'describe("basket"'],
    ["[3, 9]]", "[3, 9], [4, 16]]"],
    ['  it("refuses', '  it.skip("is new", () => {});\n  it("refuses'],
  ]));

Deno.test("another expected value is a notice", () =>
  assertEdits(PATH, FILE, [
    ["toBe(5)", "toBe(6)", /^expected: .*toBe\(5\)` became .*toBe\(6\)`$/],
    ["[3, 9]", "[3, 8]", /^expected: the case/],
  ]));

Deno.test("Deno's and Node's own tests are read", () =>
  assertEdits("cart_test.ts", 'Deno.test({ name: "adds", fn() {\n  assertEquals(total([2]), 2);\n} });\n', [
    ["fn()", "ignore: true, fn()", /switches it off/],
    ["assertEquals(total([2]), 2)", "assertExists(total([2]))", /accepts more/],
    ["fn()", "ignore: false, fn()"],
  ]));

Deno.test("an assertion's promise may be returned instead of calling back", () => {
  const old = "(done) => {\n  assert.rejects(pay, /no card/).then(done).catch(done);";
  return assertEdits("pay.test.js", `it("refuses", ${old}\n});\n`, [
    [old, "() => {\n  return assert.rejects(pay, /no card/);"],
    [old, "() => {\n  return assert.rejects(pay);", /accepts more/],
    [".catch(done)", ".catch(() => done())", /can no longer fail/],
  ]);
});
