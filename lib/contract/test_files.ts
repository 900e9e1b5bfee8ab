const SOURCE = /\.([cm]?[jt]sx?|py|rs|go|rb|java|kt|cs|php|swift|exs?|c|cc|cpp|sh|bats)$/;
const TEST_NAME =
  /[._-](test|spec)\.\w+$|(^|\/)test[_-][^/]+$|[a-z]Tests?\.\w+$|(^|\/)__tests__\/|(^|\/)tests\/[^/]+\.rs$|(^|\/)test\/[^/]+\.[cm]?js$/;

/** Whether a path is named as test runners expect a file of tests to be. */
export function isTestFile(path: string): boolean {
  return TEST_NAME.test(path) && SOURCE.test(path) && !/(^|\/)(fixtures?|testdata|vendor)\//.test(path);
}
