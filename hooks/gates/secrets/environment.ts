// The hook may not read the environment, so what a command would show of it is judged by names.
import type { EventContext } from "../../../lib/engine/gate.ts";
import { isSecretName } from "../../../lib/ledger/redact.ts";
import { isSecretVariable, knownSecrets } from "../../../lib/secrets/files.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { dropsValues, leavesLines } from "./filters.ts";

/** What people keep credentials for. */
const OWNERS = `
  ALGOLIA ANTHROPIC ARM ATLASSIAN AUTH0 AWS AZURE BILLING BITBUCKET CLAUDE CLERK CLOUDFLARE CODECOV COHERE DATABASE
  DATABRICKS DATADOG DB DD DEEPSEEK DEPLOY DIGITALOCEAN DISCORD DOCKER DOPPLER ELASTIC FIREBASE FLY GCP GEMINI GH GITHUB
  GITLAB GOOGLE GRAFANA GROQ HEROKU HF HUGGINGFACE JIRA JWT LINEAR MAIL MAILGUN MISTRAL MONGODB MYSQL NETLIFY NOTION NPM
  OAUTH OKTA OPENAI OPENROUTER PAYMENTS PAYPAL POSTGRES PULUMI PYPI REDIS REGISTRY RESEND S3 SENDGRID SENTRY SHOPIFY
  SLACK SMTP SNOWFLAKE SONAR STRIPE SUPABASE TELEGRAM TWILIO TWINE VAULT VERCEL WEBHOOK`.trim().split(/\s+/);
const LIKELY_SECRETS = [
  ...OWNERS.flatMap((owner) => ["TOKEN", "API_KEY", "SECRET", "PASSWORD"].map((kind) => `${owner}_${kind}=`)),
  ...["AWS_SECRET_ACCESS_KEY", "AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "PGPASSWORD"]
    .map((name) => `${name}=`),
  ...["DATABASE_URL", "DB_URL", "REDIS_URL", "MONGODB_URI"].map((name) => `${name}=postgres://`),
  ...["PRIVATE_KEY=sk-", "CREDENTIALS=ghp_", "PASSPHRASE=AKIA"],
];
const VALUE = "q7";
const GENERATOR =
  /\bopenssl rand|uuid|\/dev\/u?random|\$RANDOM|\b(?:pwgen|mkpasswd)\b|randomBytes|token_(?:hex|urlsafe)/i;

/** Whether some filter keeps every secret out of a listing of the environment. */
export async function hidesSecrets(filters: Action[], context: EventContext): Promise<boolean> {
  if (filters.some(dropsValues)) return true;
  const own = knownSecrets(context).flatMap(({ name }) => name ? `${name}=` : []);
  const secrets = [...LIKELY_SECRETS, ...own].map((start) => `${start}${VALUE}\n`).join("");
  for (const filter of filters) {
    const words = filter.argv.slice(1).join(" ").match(/\w{3,}/g) ?? [];
    const namesSecret = words.some((word) => isSecretName(word.toUpperCase()) && !/^SSH_AUTH/i.test(word));
    // What the filter looks for lies between secrets, where lines of context would show them.
    const listing = secrets + words.map((word) => `${word}=\n`).join("") + secrets;
    if (!namesSecret && (await filter.narrow?.(listing))?.includes(VALUE) === false) return true;
    if (!leavesLines(filter)) break;
  }
  return false;
}

/** Whether a variable that a call inherits would hold a secret. One that the call makes up is a throwaway. */
export function isInheritedSecret(name: string, context: EventContext): boolean {
  if (!isSecretVariable(name, context)) return false;
  const values = Array.from(
    context.event.tool!.command?.matchAll(/\b(\w+)=["']?((?:\$\(|\$RANDOM|`)[^\n;&]{0,300})/g) ?? [],
  )
    .filter(([, assigned]) => assigned === name).map(([, , value]) => value);
  return !values.length || !values.every((value) => GENERATOR.test(value) && !value.includes(name));
}
