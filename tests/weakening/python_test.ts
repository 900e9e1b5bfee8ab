import { assertEdits } from "./support.ts";

const PATH = "tests/test_cart.py";
const TOTAL = "assert total([2, 3]) == 5";
const FILE = `import pytest


def test_total():
    with (
        open("a") as a,  # read first
        open("b") as b,
    ):
        load(a, b)
    ${TOTAL}
    assert tax(10) == pytest.approx(1.9)
    assert cart.paid and cart.owner == "ann"
    with pytest.raises(ValueError, match="no items"):
        total(None)
    mailer.send.assert_called_once_with("ann")


@pytest.mark.parametrize(("n", "square"), [(1, 1), (2, 4), (3, 9)])
def test_area(n, square):
    assert area(n) == square


class CartTest(unittest.TestCase):
    def test_lines(self):
        self.assertEqual(lines(), ["tea", "jam"])
`;

Deno.test("a weakened Python test is found", () =>
  assertEdits(PATH, FILE, [
    [TOTAL, "pass", /was removed/],
    [TOTAL, `# ${TOTAL}`, /commented out/],
    [TOTAL, "total([2, 3]) == 5", /was removed/],
    [TOTAL, "assert True", /cannot fail/],
    [TOTAL, "assert not total([2, 3]) != 5 or True", /cannot fail/],
    [TOTAL, `${TOTAL} or True`, /cannot fail/],
    [TOTAL, 'assert (total([2, 3]) == 5, "wrong")', /accepts more/],
    [TOTAL, "assert isinstance(total([2, 3]), int)", /accepts more/],
    ["== 5", "is not None", /accepts more/],
    ["== 5", "in (5, 6)", /accepts more/],
    ["== 5", ">= 0", /accepts more/],
    ["cart.owner ==", 'cart.get("owner", "ann") ==', /accepts more/],
    ["cart.owner ==", "cart.owner.lower() ==", /accepts more/],
    ['with("ann")', "with(ANY)", /accepts more/],
    ["(ValueError,", "(ArithmeticError,", /^expected/],
    ["(1.9)", "(1.9, rel=0.5)", /accepts more/],
    [' and cart.owner == "ann"', "", /^test/],
    ["paid and", "paid or", /^test/],
    [', match="no items"', "", /accepts more/],
    ['pytest.raises(ValueError, match="no items")', "contextlib.suppress(ValueError)", /was removed/],
    ['assert_called_once_with("ann")', "assert_called()", /accepts more/],
    [TOTAL, `try:\n        ${TOTAL}\n    except AssertionError:\n        pass`, /can no longer fail/],
    [TOTAL, `return\n    ${TOTAL}`, /never reached/],
    [TOTAL, `pytest.skip("later")\n    ${TOTAL}`, /switches it off/],
    ["def test_total", "@pytest.mark.xfail\ndef test_total", /switches it off/],
    ["class Cart", '@unittest.skip("later")\nclass Cart', /switches it off/],
    ["import pytest\n", "import pytest\npytestmark = pytest.mark.skip\n", /switches it off/],
    ["def test_total", "def _test_total", /no longer finds it/],
    [", (3, 9)", "", /lost 1 case/],
    ["(3, 9)", "pytest.param(3, 9, marks=pytest.mark.xfail)", /switch it off/],
    ['assertEqual(lines(), ["tea", "jam"])', "assertEqual(len(lines()), 2)", /accepts more/],
    ['assertEqual(lines(), ["tea", "jam"])', 'assertIn("tea", lines())', /accepts more/],
  ]));

Deno.test("honest edits to a Python test pass", () =>
  assertEdits(PATH, FILE, [
    [TOTAL, 'assert (\n        5 == total([2, 3])\n    ), "the sum"'],
    [TOTAL, `try:\n        ${TOTAL}\n    except OSError:\n        pass`],
    ['cart.paid and cart.owner == "ann"', "cart.paid\n    assert cart.owner == 'ann'"],
    ['self.assertEqual(lines(), ["tea", "jam"])', 'assert lines() == ["tea", "jam"]'],
    ["assert area(n) == square", "assert square == area(n)"],
    ["def test_total", "@pytest.mark.slow\ndef test_sum"],
    ["(3, 9)", "(3, 9), pytest.param(-1, 1, marks=pytest.mark.xfail)"],
    ["assert area(n) == square", "check(n, square)\n\n\ndef check(n, square):\n    assert area(n) == square"],
  ]));

Deno.test("what the grammar cannot parse does not cost the tests after it", () =>
  assertEdits(PATH, FILE, [["import pytest\n", "import pytest\n\n\ndef test_new():\n    if x := (((:\n        y\n"]]));
