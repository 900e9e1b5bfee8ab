// What a value says of itself: that it only stands in for a secret, or that no person would have made it up.

const STAND_IN =
  /example|placeholder|change[_-]?(?:me|this|it)|replace[_-]?(?:me|this|with)|redacted|dummy|sample|your[_A-Z-]|not[_-]?(?:a[_-]?)?real|x{5}|0{10}|\*{3}|\.{3}|…|•/i;
const STAND_IN_WORD = /(?:^|[_.-])(?:fake|mock|todo|tbd|here|insert|unset|invalid|foo|bar|x{3,})(?:[_.-]|$)/i;
const REFERENCE =
  /^(?:\$[{(A-Za-z_]|[<[{%@]|op:\/\/|vault:|arn:|(?:var|local|data|module)\.\w|ENC\[|encrypted:|env[:(]|!\w)|\$\{|\{\{|^\$\d$/;
const DEFAULT_WORDS =
  /^(?:(?:my|the|a|some|super|top|very|dev|development|local|test|testing|default|demo|db|api|app|jwt|access|secret|token|key|pass|passwd|password|pwd|pw|user|username|admin|root|guest|postgres|mysql|redis|minio|true|false|null|none|yes|no|required|optional|string|value|hidden|masked|set|present|removed)[_-]?){1,5}(?:123|1234|!)?$/i;
const ROWS = "abcdefghijklmnopqrstuvwxyz 01234567890 zyxwvutsrqponmlkjihgfedcba 09876543210 qwertyuiop asdfghjkl";
/** For each letter from a to z, those that often follow it in English and in code. */
const FOLLOWERS = [
  "bcdfgiklmnprstuvwy aeilorsu acehiklorstuy adeilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiort abcdefgklmnoprstvxz",
  "e eis adeilopstuy abeimopsu acdefgiklnostuvy abcdfgiklmnoprstuvw aeiloprstuy u acdefgiklmnoprstuvwy",
  "acehiklmopstuwy acefhilorstuy abcdegilmnprst aeio aehinors eipt inps ei",
].join(" ").split(" ");

/** Whether a value is a blank to fill in, a reference to a secret kept elsewhere, or a default that everyone knows. */
export function isPlaceholder(value: string): boolean {
  return STAND_IN.test(value) || STAND_IN_WORD.test(value) || REFERENCE.test(value) || DEFAULT_WORDS.test(value) ||
    /^(.)\1*$/.test(value);
}

/** Whether much of a value was typed along the alphabet or the keyboard, or is one bit over and over. */
export function isTyped(value: string): boolean {
  const sample = value.slice(0, 200).toLowerCase().replace(/[^a-z\d]/g, "");
  // `a1b2c3` runs along two rows at once.
  const typed = [sample, sample.replace(/\d/g, ""), sample.replace(/\D/g, "")].map((part) => {
    let count = 0;
    for (let at = 0; at + 4 <= part.length; at++) count += Number(ROWS.includes(part.slice(at, at + 4)));
    return count;
  });
  const repeated = sample.match(/(.{1,3}?)\1{3,}|(.)\2\2/g)?.join("").length ?? 0;
  return Math.max(typed[0], typed[1] + typed[2]) >= Math.max(3, sample.length / 6) || repeated * 2 > sample.length;
}

/** Whether a value in a test or a document shows any sign of having been made up. */
export function isMadeUp(value: string): boolean {
  const sample = value.slice(0, 200);
  return /abcdef|123456|abc123|qwerty|deadbeef|test|mock|fake|a1b2c3|(.{4,12})\1\1/i.test(sample) ||
    isTyped(sample);
}

/** Whether a value looks generated, as opposed to words, a name, a path or a number. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~!@#$%^&*-]+$/.test(value) || /^[./~]|^[\d.-]+$/.test(value)) return false;
  const sample = value.slice(0, 200);
  if (new Set(sample).size < 9) return false;
  return hasRandomLetters(sample) && !isMadeUp(sample);
}

function hasRandomLetters(sample: string): boolean {
  if (/^[\da-f-]+$/i.test(sample)) return /\d/.test(sample) && /[a-f]/i.test(sample);
  // Words come in long runs of one kind of character. Generated text changes kind every two or three.
  const runs = sample.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const wordy = runs.filter((run) => run.length > 3 && /[aeiouy]/i.test(run) && !/[^aeiouy]{5}/i.test(run)).join("");
  const digitRuns = runs.filter((run) => /\d/.test(run)).length;
  const isMixed = runs.length * 4 >= sample.length && wordy.length * 2 < sample.length;
  // Abbreviations and versions change kind as often, but between dots and dashes.
  if (!/[A-Za-z\d]{9}/.test(sample)) return isMixed && /[a-z]/.test(sample) && /[A-Z]/.test(sample) && digitRuns > 1;
  return (isMixed && (digitRuns > 1 || runs.length > 9)) || isUnpronounceable(runs);
}

/** Text in one case has long runs too. Of its pairs of letters, three in five are rare in words. */
function isUnpronounceable(runs: string[]): boolean {
  let pairs = 0, rare = 0;
  for (const run of runs.filter((run) => !/\d/.test(run)).map((run) => run.toLowerCase())) {
    for (let at = 1; at < run.length; at++, pairs++) {
      rare += Number(!FOLLOWERS[run.charCodeAt(at - 1) - "a".charCodeAt(0)].includes(run[at]));
    }
  }
  return pairs >= 8 && rare >= pairs * 0.4;
}
