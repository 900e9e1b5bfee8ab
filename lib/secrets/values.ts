// What a value says of itself: that it only stands in for a secret, or that no person would have made it up.

const STAND_IN =
  /example|placeholder|change[_-]?(?:me|this|it)|replace[_-]?(?:me|this|with)|redacted|dummy|sample|your[_A-Z-]|not[_-]?(?:a[_-]?)?real|x{5}|0{10}|\*{3}|\.{3}|…|•/i;
const STAND_IN_WORD = /(?:^|[_.-])(?:fake|mock|todo|tbd|here|insert|unset|invalid|foo|bar|x{3,})(?:[_.-]|$)/i;
const REFERENCE =
  /^(?:\$[{(A-Za-z_]|[<[{%@]|op:\/\/|vault:|arn:|(?:var|local|data|module)\.\w|ENC\[|encrypted:|env[:(]|!\w)|\$\{|\{\{|^\$\d$/;
const DEFAULT_WORDS =
  /^(?:(?:my|the|a|some|super|top|very|dev|development|local|test|testing|default|demo|db|api|app|jwt|access|secret|token|key|pass|passwd|password|pwd|pw|user|username|admin|root|guest|postgres|mysql|redis|minio|true|false|null|none|yes|no|required|optional|string|value|hidden|masked|set|present|removed)[_-]?){1,5}(?:123|1234|!)?$/i;

/** Whether a value is a blank to fill in, a reference to a secret kept elsewhere, or a default that everyone knows. */
export function isPlaceholder(value: string): boolean {
  return STAND_IN.test(value) || STAND_IN_WORD.test(value) || REFERENCE.test(value) || DEFAULT_WORDS.test(value) ||
    /^(.)\1*$/.test(value);
}

/** Whether a value was typed along the alphabet or says that it is for tests. */
export function isMadeUp(value: string): boolean {
  return /abcdef|123456|abc123|qwerty|deadbeef|test|mock|a1b2c3|(.)\1{7}/i.test(value);
}

/** Whether a value looks generated, as opposed to words, a name, a path or a number. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~!@#$%^&*-]+$/.test(value) || /^[./~]|^[\d.-]+$/.test(value)) return false;
  const sample = value.slice(0, 200);
  if (new Set(sample).size < 9 || isMadeUp(sample)) return false;
  if (/^[\da-f-]+$/i.test(sample)) return /\d/.test(sample) && /[a-f]/i.test(sample);
  // Words come in long runs of one kind of character. Generated text changes kind every two or three.
  const runs = sample.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const wordy = runs.filter((run) => run.length > 3 && /[aeiouy]/i.test(run) && !/[^aeiouy]{5}/i.test(run)).join("");
  const digitRuns = runs.filter((run) => /\d/.test(run)).length;
  return runs.length * 4 >= sample.length && wordy.length * 2 < sample.length && (digitRuns > 1 || runs.length > 9);
}
