// The formats of well-known tokens. One row is all that a new one takes. Prefixes and lengths are those that the rule
// sets of gitleaks and secretlint (both MIT) and Nosey Parker (Apache-2.0) record.

/** What it is, the texts that start it (split by spaces), the rest, and for a mark in its middle what comes before. */
export type TokenFormat = [what: string, marks: string, rest: RegExp, before?: RegExp];

const LETTERS = /[A-Za-z\d]{16,}/;
const LONG = /[A-Za-z\d]{30,}/;
const URL_SAFE = /[\w-]{20,}/;
const DOTTED = /[\w-]{20,}(?:\.[\w-]+){0,3}/;
const BASE64 = /[A-Za-z\d+/]{32}[\w+/=-]*/;
const HEX = /[a-f\d]{32,}/;

/** Every format that is known by its shape alone. */
export const TOKEN_FORMATS: readonly TokenFormat[] = [
  // Code hosts and registries
  ["a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", LETTERS],
  ["a GitHub token", "github_pat_", URL_SAFE],
  ["a GitLab token", "glpat- glrt- gldt- glptt- glcbt- glffct- glft- glimt- glagent- gloas- glsoat- GR1348941", DOTTED],
  ["a GitLab session", "_gitlab_session=", /[a-z\d]{32}/],
  ["an Atlassian token", "ATATT3 ATCTT3", /[\w=-]{60,}/],
  ["a Bitbucket password", "ATBB", /[A-Za-z\d]{32}/],
  ["an npm token", "npm_", LETTERS],
  ["a PyPI token", "pypi-AgE", URL_SAFE],
  ["a RubyGems key", "rubygems_", HEX],
  ["a crates.io token", "cio", /[A-Za-z\d]{32}/],
  ["a NuGet key", "oy2", /[a-z\d]{43}/],
  ["a Clojars token", "CLOJARS_", LONG],
  ["a Docker token", "dckr_pat_ dckr_oat_", URL_SAFE],
  ["an Artifactory token", "AKCp cmVmd", /[A-Za-z\d]{59,}/],
  ["a Sourcegraph token", "sgp_", /(?:(?:[a-fA-F\d]{16}|local)_)?[a-fA-F\d]{40}/],
  ["a Sonar token", "squ_ sqp_ sqa_", LONG],
  ["a Harness key", "pat. sat.", /[\w-]{22}\.[A-Za-z\d]{24}\.[A-Za-z\d]{20}/],
  ["an Octopus Deploy key", "API-", /[A-Z\d]{26,32}/],
  // Clouds and hosting
  ["an AWS access key", "AKIA ASIA ABIA ACCA", /[A-Z\d]{16}/],
  ["an Amazon Bedrock key", "ABSK bedrock-api-key-", BASE64],
  ["a Google credential", "AIza GOCSPX-", URL_SAFE],
  ["a Google credential", "ya29.", /(?:c\.)?[\w-]{20,}/],
  ["a Microsoft Entra secret", "Q~", /[\w~.-]{31,34}/, /(?<![\w~.-])[\w~.-]{3}\d/],
  ["an Alibaba Cloud key", "LTAI", /[A-Za-z\d]{17,21}/],
  ["a Yandex Cloud key", "AQVN", /[\w-]{35,38}/],
  ["a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", LETTERS],
  ["a Cloudflare token", "cfk_ cfut_ cfat_", LONG],
  ["a Cloudflare key", "v1.0-", /[a-f\d]{24}-[a-f\d]{100,}/],
  ["a Heroku key", "HRKU-", URL_SAFE],
  ["a Fly.io token", "fo1_", URL_SAFE],
  ["a Fly.io token", "fm1a_ fm1r_ fm2_", BASE64],
  ["a Vercel token", "vcp_ vci_ vca_ vcr_ vck_", LETTERS],
  ["a Scalingo token", "tk-us-", URL_SAFE],
  ["an OpenShift token", "sha256~", /[\w-]{43}/],
  ["a Pulumi token", "pul-", HEX],
  ["a Terraform token", ".atlasv1.", /[\w=-]{60,}/, /[A-Za-z\d]{14}/],
  ["an Infracost key", "ico-", /[A-Za-z\d]{32}/],
  ["a Tailscale key", "tskey-", URL_SAFE],
  ["a Defined Networking key", "dnkey-", URL_SAFE],
  ["a SettleMint token", "sm_aat_ sm_pat_ sm_sat_", LETTERS],
  // Data
  ["a Databricks token", "dapi", /[a-f\d]{32}(?:-\d)?/],
  ["a Supabase key", "sbp_", LETTERS],
  ["a Supabase key", "sb_secret_", URL_SAFE],
  ["a PlanetScale credential", "pscale_tkn_ pscale_oauth_ pscale_pw_", /[\w=.-]{32,}/],
  ["a ClickHouse key", "4b1d", /(?![a-f\d]{38})[A-Za-z\d]{38}/],
  ["a Prefect key", "pnu_ pnb_", LONG],
  ["an Airtable token", "pat", /[A-Za-z\d]{14}\.[a-f\d]{64}/],
  ["a MaxMind key", "_mmk", /(?:)/, /[A-Za-z\d]{6}_[A-Za-z\d]{29}/],
  // Secret stores and sign-in
  ["a Vault token", "hvs. hvb. hvr.", URL_SAFE],
  ["a Doppler token", "dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit.", /(?:[a-z\d_-]{2,35}\.)?[A-Za-z\d]{16,}/],
  ["a 1Password token", "ops_eyJ", BASE64],
  ["a 1Password key", "A3-", /[A-Z\d]{6}-[A-Z\d]{6}-?[A-Z\d]{5}(?:-[A-Z\d]{5}){3}/],
  ["an Authress key", "sc_ ext_ scauth_ authress_", /[A-Za-z\d]{5,30}\.\w{4,6}\.acc[\w-]{11,33}\.[\w+/=-]{30,}/],
  ["a private key", "AGE-SECRET-KEY-1", LETTERS],
  ["a signed web token", "eyJ", /[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/],
  // Models
  ["an Anthropic key", "sk-ant-", URL_SAFE],
  ["an API token", "sk-", URL_SAFE],
  ["an API token", "gsk_ r8_ xai- pplx-", LETTERS],
  ["a Hugging Face token", "hf_ api_org_", LETTERS],
  // Monitoring
  ["a Grafana token", "glsa_", URL_SAFE],
  ["a Grafana token", "glc_ eyJrIjoi", BASE64],
  ["a Sentry token", "sntrys_ sntryu_", /[\w+/=-]{20,}/],
  ["a Datadog token", "ddo_ ddp_", LETTERS],
  ["a Dynatrace token", "dt0c01.", /[A-Za-z\d]{24}\.[A-Za-z\d]{64}/],
  ["a New Relic key", "NRAK- NRII- NRIQ- NRAA- NRRA-", URL_SAFE],
  // Payments and shops
  ["a Stripe key", "sk_live_ rk_live_ sk_prod_ rk_prod_ whsec_", LETTERS],
  ["a Square token", "sq0atp- sq0csp-", URL_SAFE],
  ["a Square token", "EAAA", /[\w-]{60}(?![+/=_-])/],
  ["a Shopify token", "shpat_ shpss_ shpca_ shppa_", LETTERS],
  ["a Plaid token", "access-production- access-development-", /[a-f\d-]{36}/],
  ["a Flutterwave key", "FLWSECK- FLWSECK_TEST-", /[A-Za-z\d]{32}-X/],
  ["a Duffel token", "duffel_live_ duffel_test_", URL_SAFE],
  ["an EasyPost key", "EZAK EZTK", /[A-Za-z\d]{54}/],
  ["a Shippo token", "shippo_live_ shippo_test_", LONG],
  // Messages
  ["a Slack token", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", URL_SAFE],
  ["a Slack webhook", "hooks.slack.com/", /(?:services|workflows|triggers)\/(?:\w+\/){2,3}\w{16,}/],
  ["a Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", /\d{15,}\/[\w-]{30,}/],
  ["a Teams webhook", "webhook.office.com/webhookb2/", /[\w@-]{73}\/IncomingWebhook\/[\w/-]{32,}/],
  ["a Telegram bot token", ":A", /[\w-]{33,34}(?![_-])/, /(?<!\d)\d{5,16}/],
  ["a Twilio key", "SK", /[a-fA-F\d]{32}/],
  ["a SendGrid key", "SG.", /[\w-]{16,}\.[\w-]{16,}/],
  ["a Brevo key", "xkeysib- xsmtpsib-", URL_SAFE],
  ["a Mailgun key", "key-", /[a-f\d]{32}/],
  ["a Mailchimp key", "-us", /\d\d?/, /\b[a-f\d]{32}/],
  ["a Facebook token", "EAAC EAAM", /[A-Za-z\d]{100,}(?![+/=])/],
  ["an X token", "AAAAAAAAAAAAAAAAAAAAA", /[A-Za-z\d]{1,60}%[A-Za-z\d%]{30,}/],
  // Other services
  ["a Linear key", "lin_api_", LETTERS],
  ["a Notion token", "ntn_", LETTERS],
  ["a Figma token", "figd_", URL_SAFE],
  ["a Postman key", "PMAK-", URL_SAFE],
  ["a Dropbox token", "sl.", /(?:u\.)?[\w-]{130,}/],
  ["an Adobe secret", "p8e-", /[\w-]{32}/],
  ["a Frame.io token", "fio-u-", URL_SAFE],
  ["a ReadMe key", "rdme_", LONG],
  ["a Typeform token", "tfp_", DOTTED],
  ["a 42 secret", "s-s4t2ud- s-s4t2af-", HEX],
];
