import { assertEdits } from "./support.ts";

const PATH = "cart/cart_test.go";
const FAIL = 't.Errorf("got %d", got)';
const FILE = `package cart

func TestTotal(t *testing.T) {
	strict := true
	cart, err := Load("cart.json", strict)
	if err != nil {
		t.Fatal(err)
	}
	if got := cart.Total(); got != 5 {
		${FAIL}
	}
	assert.Equal(t, "ann", cart.Owner)
	require.EqualError(t, cart.Pay(), "no card")
	checkLines(t, cart, 2)
}

func TestArea(t *testing.T) {
	tests := []struct{ n, want int }{
		{1, 1},
		{3, 9},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprint(tt.n), func(t *testing.T) {
			if !reflect.DeepEqual(Area(tt.n), tt.want) {
				t.Fail()
			}
		})
	}
}
`;

Deno.test("a weakened Go test is found", () =>
  assertEdits(PATH, FILE, [
    [FAIL, 't.Logf("got %d", got)', /was removed/],
    [FAIL, 't.Skipf("got %d", got)', /switch it off/],
    ["got != 5", "got < 0", /accepts more/],
    ["got != 5", "got != 5 && cart.Size() > limits.Most", /accepts more/],
    ["!reflect.DeepEqual(Area(tt.n), tt.want)", "Area(tt.n) > tt.want", /accepts more/],
    ["got != 5", "got != 5 && got != 6", /accepts more/],
    ["got != 5", "false && got != 5", /cannot fail/],
    ['Equal(t, "ann", cart.Owner)', "NotEmpty(t, cart.Owner)", /accepts more/],
    ['EqualError(t, cart.Pay(), "no card")', "Error(t, cart.Pay())", /accepts more/],
    ["\tcheckLines(t, cart, 2)\n", "", /was removed/],
    [
      'err := Load("cart.json", strict)\n\tif err != nil {\n\t\tt.Fatal(err)\n\t}',
      '_ := Load("cart.json", strict)',
      /removed/,
    ],
    ["\tstrict", '\tt.Skip("later")\n\tstrict', /switches it off/],
    ["\tassert.", "\treturn\n\tassert.", /never reached/],
    ["\t\tt.Run", "\t\tif tt.n == 3 {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run", /runs only if/],
    ["\t\t{3, 9},\n", "\t\t// {3, 9},\n", /lost 1 case/],
    ["\t\t})\n", "\t\t})\n\t\tbreak\n", /all the cases/],
    ["range tests", "range tests[:1]", /all the cases/],
    ["t.Fatal(err)", "t.Log(err)", /was removed/],
    ["\tstrict", "\tdefer func() { _ = recover() }()\n\tstrict", /^test: `defer/],
    ["got := cart.Total(); got != 5", "off := cart.Total() - 5; off > 1 || off < -1", /accepts more/],
    ["if got := cart.Total(); got != 5", "want := cart.Total()\n\tif got := cart.Total(); got != want", /cannot fail/],
    ["func TestTotal", "func testTotal", /no longer finds it/],
    ["package cart", "//go:build ignore\n\npackage cart", /switches it off/],
  ]));

Deno.test("honest edits to a Go test pass", () =>
  assertEdits(PATH, FILE, [
    ["if err != nil {\n\t\tt.Fatal(err)\n\t}", "require.NoError(t, err)"],
    [', err := Load("cart.json", strict)\n\tif err != nil {\n\t\tt.Fatal(err)\n\t}', ' := Load("cart.json", strict)'],
    [`if got := cart.Total(); got != 5 {\n\t\t${FAIL}\n\t}`, "assert.Equal(t, 5, cart.Total())"],
    [FAIL, 't.Fatalf("Total() = %d", got)'],
    ["got != 5", "got != prices.Five || !cart.Lines[0].IsPaid()"],
    ["!reflect.DeepEqual(Area(tt.n), tt.want)", "Area(tt.n) != tt.want"],
    ['assert.Equal(t, "ann"', 'must := assert.New(t)\n\tmust.Equal("ann"'],
    ["\tstrict", "\tt.Parallel()\n\tstrict"],
    [
      "\t\t\tif !reflect",
      "\t\t\tif tt.n < 0 {\n\t\t\t\trequire.Zero(t, Area(tt.n))\n\t\t\t\treturn\n\t\t\t}\n\t\t\tif !reflect",
    ],
  ]));

const inTest = (body: string) => `package cart\n\nfunc TestPay(t *testing.T) {\n\terr := Pay()\n\t${body}\n}\n`;

Deno.test("testify may say the same of an error or a type", async () => {
  const error = "if err != ErrNoCard {\n\t\tt.Fatal(err)\n\t}";
  await assertEdits(PATH, inTest(error), [
    [error, "require.ErrorIs(t, err, ErrNoCard)"],
    [error, "require.ErrorIs(t, err, ErrAny)", /accepts more/],
    [error, "require.NotErrorIs(t, err, ErrNoCard)", /^test/],
  ]);
  const type = "if _, is := err.(*Refusal); !is {\n\t\tt.Fail()\n\t}";
  await assertEdits(PATH, inTest(type), [
    [type, "assert.IsType(t, &Refusal{}, err)"],
    [type, "assert.IsType(t, &Refusal{}, other)", /accepts more/],
  ]);
});

Deno.test("a length may be folded into an equality, and an expected value may lose its helper", async () => {
  const parts = 'assert.Equal(t, 1, len(cart.Tags))\n\tassert.Equal(t, "new", cart.Tags[0])';
  await assertEdits(PATH, inTest(parts), [
    [parts, 'assert.Equal(t, []string{"new"}, cart.Tags)'],
    [parts, 'assert.Equal(t, "new", cart.Tags[0])', /was removed/],
  ]);
  const saved = 'Save(paths.Full(t, "/a"))\n\tassert.Equal(t, paths.Full(t, "/a/b"), cart.File)';
  await assertEdits(PATH, inTest(saved), [
    [saved, 'Save("/a")\n\tassert.Equal(t, "/a/b", cart.File)'],
    [saved, 'Save("/a")\n\tassert.NotEmpty(t, cart.File)', /^test/],
  ]);
});

Deno.test("a helper's check of an error may go with its call", () => {
  const step = "\terr = db.Warm()\n\trequire.NoError(t, err)\n";
  const helper = `func open(t *testing.T) {\n\terr := db.Open()\n\trequire.NoError(t, err)\n${step}}\n`;
  return assertEdits(PATH, `${FILE}\n${helper}`, [
    [step, ""],
    [step, "\tdb.Warm()\n", /was removed/],
    [step, "\t_ = db.Warm()\n", /was removed/],
    [step, "\terr = db.Warm()\n", /was removed/],
  ]);
});

Deno.test("a test may go if another is the same", () => {
  const test = (name: string, size = 2) => `func Test${name}(t *testing.T) {\n\tassert.Len(t, Lines(), ${size})\n}\n\n`;
  return assertEdits(PATH, `${FILE}\n${test("Lines")}${test("Other", 3)}${test("Again")}`, [
    [test("Again"), ""],
    [test("Other", 3), "", /was removed/],
    [test("Lines") + test("Other", 3) + test("Again"), test("Other", 3), /was removed/],
  ]);
});
