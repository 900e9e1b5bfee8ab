import { assertEdits } from "./support.ts";

const PATH = "src/cart.rs";
const TOTAL = "assert_eq!(total(&[2, 3]), 5);";
const FILE = `pub fn total(prices: &[u32]) -> u32 {
    assert!(prices.len() < 100);
    prices.iter().sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        ${TOTAL}
        assert_eq!(parse("2"), Ok(vec![2]));
        assert_eq!(cart.is_paid(), true);
        save(&cart).unwrap();
        match pay() {
            Err(Error::NoCard) => {}
            other => panic!("{other:?}"),
        }
    }

    #[test]
    #[should_panic(expected = "too many")]
    fn refuses() {
        total(&[0; 200]);
    }
}
`;

Deno.test("a weakened Rust test is found", () =>
  assertEdits(PATH, FILE, [
    [TOTAL, "let _ = total(&[2, 3]);", /was removed/],
    [TOTAL, "assert!(true);", /cannot fail/],
    [TOTAL, "assert_eq!(sum, sum.clone());", /cannot fail/],
    [TOTAL, "assert!(total(&[2, 3]) > 0);", /accepts more/],
    [TOTAL, "assert_ne!(total(&[2, 3]), 0);", /accepts more/],
    ['assert_eq!(parse("2"), Ok(vec![2]))', 'assert!(parse("2").is_ok())', /accepts more/],
    ["save(&cart).unwrap();", "let _ = save(&cart);", /was removed/],
    ['panic!("{other:?}")', 'eprintln!("{other:?}")', /was removed/],
    [TOTAL, `return;\n${TOTAL}`, /never reached/],
    [TOTAL, `let _ = std::panic::catch_unwind(|| { ${TOTAL} });`, /can no longer fail/],
    ["    fn adds", "    #[ignore]\n    fn adds", /switches it off/],
    ["    fn adds", "    #[should_panic]\n    fn adds", /can no longer fail/],
    ["#[test]\n    fn adds", "fn adds", /no longer finds it/],
    ["#[cfg(test)]", "#[cfg(any())]", /switches it off/],
    ['(expected = "too many")', "", /accepts more/],
  ]));

Deno.test("honest edits to a Rust file pass", () =>
  assertEdits(PATH, FILE, [
    ["    assert!(prices.len() < 100);\n", ""],
    ["assert_eq!(cart.is_paid(), true)", "assert!(cart.is_paid())"],
    [TOTAL, 'pretty_assertions::assert_eq!(\n5,\ntotal(&[2, 3]),\n"the sum"\n);'],
    ["save(&cart).unwrap();", "save(&cart)?;"],
    ["#[test]\n    fn adds", "#[tokio::test]\n    async fn sums"],
  ]));

Deno.test("tests that a macro writes are read", () =>
  assertEdits(
    "tests/area.rs",
    `macro_rules! area {
    ($name:ident, $n:expr, $square:expr) => {
        #[test]
        fn $name() {
            assert_eq!(area($n), $square);
        }
    };
}
area!(two, 2, 4);
area!(three, 3, 9);
`,
    [
      ["assert_eq!(area($n), $square)", "area($n)", /was removed/],
      ["area!(three, 3, 9);", "", /it was removed/],
      ["3, 9", "3, 8", /^expected/],
      ["three", "odd"],
    ],
  ));

Deno.test("is_sorted may stand for the same comparison of neighbours", async () => {
  const pairs = (sign: string) => `assert!(ids.windows(2).all(|p| p[0] ${sign} p[1]));`;
  await assertEdits(PATH, FILE.replace(TOTAL, pairs("<=")), [[pairs("<="), "assert!(ids.is_sorted());"]]);
  await assertEdits(PATH, FILE.replace(TOTAL, pairs("<")), [
    [pairs("<"), "assert!(ids.is_sorted_by(|x, y| x < y));"],
    [pairs("<"), "assert!(ids.is_sorted());", /accepts more/],
  ]);
});
