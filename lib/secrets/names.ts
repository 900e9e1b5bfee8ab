import { basename } from "../base/path.ts";

/** Where programs keep credentials, beneath the home folder. */
export const HOME_CREDENTIALS: readonly string[] = [
  ".aws/credentials",
  ".azure/accessTokens.json",
  ".azure/msal_token_cache.json",
  ".bundle/config",
  ".cache/huggingface/token",
  ".cargo/credentials.toml",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".composer/auth.json",
  ".config/gcloud/application_default_credentials.json",
  ".config/gh/hosts.yml",
  ".config/glab-cli/config.yml",
  ".config/hub",
  ".config/rclone/rclone.conf",
  ".config/sops/age/keys.txt",
  ".docker/config.json",
  ".gem/credentials",
  ".gemini/oauth_creds.json",
  ".gradle/gradle.properties",
  ".kube/config",
  ".m2/settings.xml",
  ".terraform.d/credentials.tfrc.json",
];

const TEMPLATE = /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.|$)|^(?:example|sample)[._-]/i;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|c|h|cpp|md|html|pub|enc|gpg|age|lock|map)$/i;
const DATA = /\.(?:json|ya?ml|toml|ini|txt|conf|cfg|properties|xml|csv)$/i;
const ENV_FILE = /^\.env(?:[._-].+)?$|.\.env$|^\.dev\.vars$/i;
const KEY_STORE = /\.(?:p12|pfx|jks|keystore|kdbx)$/i;
/** The names of files that hold credentials. */
export const CREDENTIAL_FILE: RegExp = new RegExp(
  [
    /^\.(?:envrc|npmrc|yarnrc\.yml|pypirc|netrc|pgpass|my\.cnf|git-credentials|htpasswd|s3cfg|boto|vault-token)$/,
    /^(?:_netrc|kubeconfig|auth\.json|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*)$/,
    /^\.?(?:[\w-]+[._-])?(?:secrets?|credentials?|passwords?)(?:[._-](?:dev|prod|stag|local|\d)[\w.-]*)?$/,
    /^\.?(?:(?:access|auth|api|bot|gh|github|gitlab|npm|hf|slack)[._-])?token$|api[_-]?key$|^service[_-]?account[\w.-]*\.json$/,
    /\.(?:pem|key|p8|ppk|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/,
  ].map(({ source }) => source).join("|"),
  "i",
);
const SAMPLE =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testdata|fixtures?|__fixtures__|__mocks__|mocks?|examples?|samples?|docs?|locales?|i18n|node_modules|site-packages|vendor)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$|\.(?:mdx?|rst|snap)$|(?:^|\/)(?:README|PKG-INFO|METADATA)$/i;
const HANDLES_SECRETS =
  /redact|scrub|saniti[sz]|\bmask|entropy|leaks|secrets?.?(?:scan|detect|lint)|(?:scan|detect).?(?:secret|private)/i;

/** Whether this is an env file for real use, as opposed to a template such as `.env.example`. */
export function isEnvFile(path: string): boolean {
  const name = basename(path);
  return ENV_FILE.test(name) && !TEMPLATE.test(name) && !CODE.test(name);
}

/** Whether this is a binary store of keys, whose content cannot be judged. */
export function isKeyStore(path: string): boolean {
  return KEY_STORE.test(path) && !/debug|trust|cacerts/i.test(basename(path));
}

/** Whether a file of this name is there to hold secrets. In it, a value need not look random to count. */
export function isSecretFile(path: string): boolean {
  const name = basename(path), lower = path.toLowerCase();
  if (TEMPLATE.test(name) || CODE.test(name)) return false;
  return ENV_FILE.test(name) || CREDENTIAL_FILE.test(name) || CREDENTIAL_FILE.test(name.replace(DATA, "")) ||
    isKeyStore(path) ||
    /\/\.?secrets\/[^/.]+$|\/\.ssh\/(?!config|known_hosts|authorized_keys)[^/]+$/.test(lower) ||
    HOME_CREDENTIALS.some((file) => lower.endsWith(`/${file.toLowerCase()}`));
}

/** Whether a path, from the project's root, is a test, a document or another's code, where made-up keys abound. */
export function isSample(relativePath: string): boolean {
  return SAMPLE.test(relativePath);
}

/** Whether a file, by its path from the project's root, is code that finds or hides secrets, or a test of such code. */
export function isAboutSecrets(relativePath: string, text: string): boolean {
  if (isSecretFile(relativePath) || /\.(?:mdx?|rst|txt|html)$/i.test(relativePath)) return false;
  return HANDLES_SECRETS.test(basename(relativePath)) || (isSample(relativePath) && HANDLES_SECRETS.test(text));
}
