// The command lines of services. A destructive verb asks, unless its object is a mere part: see `vocabulary.ts`.
import { SHORT_DRY_RUN } from "./rows.ts";
import type { AddedWords } from "./vocabulary.ts";

/** Programs whose subcommands are verbs and nouns, in either order. */
export interface Provider extends AddedWords {
  /** The programs' names, apart by `|`. */
  programs: string;
  /** The first word names a service, and may look like a verb: `gcloud run`, `aws logs`. */
  hasServices?: boolean;
  /** A command is harmless when its arguments match this. */
  unless?: RegExp;
}

/** A new provider takes only its name, in the row of its kind. */
export const PROVIDERS: readonly Provider[] = [
  // Clouds. Their object stores are in `commands.ts`, since there the flags decide.
  {
    programs: "aws",
    hasServices: true,
    containers: ["image", "access key", "serverless cache", "web acl", "job"],
    parts: ["s3", "log stream"],
    unless: /--generate-cli-skeleton/,
  },
  { programs: "gcloud", hasServices: true, containers: ["job"], parts: ["storage"] },
  { programs: "az", hasServices: true, containers: ["job"], unless: /^account clear/ },
  {
    programs: "oci|ibmcloud|aliyun|tccli|yc|openstack|swift|scw|exo|ovhcloud|upctl|stackit|ionosctl",
    hasServices: true,
  },
  { programs: "doctl|hcloud|linode-cli|linode|vultr-cli|civo|eksctl|kops|rosa|azd|eb|amplify|ampx|cf" },

  // Platforms.
  { programs: "heroku|fly|flyctl|railway|render|vercel|vc|netlify|ntl|koyeb|dokku|scalingo|clever|platform|upsun" },
  {
    programs: "firebase|appwrite|convex|deployctl|modal|kamal|wrangler|fastly|akamai|flarectl|cli53|cloudflared|sanity",
  },
  { programs: "argocd|flux|rancher|databricks|contentful|auth0|sentry-cli|apigeecli|ldcli|wandb|hf|huggingface-cli" },

  // Monitoring, builds, flags and payments.
  { programs: "datadog-ci|dog|newrelic|pd|grafanactl|circleci|buildkite|flipt|unleash|deck|twilio|shopify" },
  { programs: "stripe", unless: /^(?!.*--live)/ },

  // Databases as a service.
  { programs: "supabase|neon|neonctl|pscale|turso|atlas|mongocli|ccloud|avn|upstash|xata|fauna|astra|influx|cbt|snow" },

  // Backups.
  { programs: "velero|duplicati-cli|barman|wal-g|wal-e|pbm|k10tools|medusa|snapper|pg_probackup|xtrabackup" },
  {
    programs: "kopia",
    verbs: ["expire"],
    containers: ["blob"],
    // Without `--delete`, these only say what would go.
    unless: /\bsnap(?:shot)? (?:delete|expire)(?!.*--(?:delete|unsafe))/,
  },
  { programs: "proxmox-backup-client", verbs: ["forget", "prune"] },
  { programs: "restic|rustic|resticprofile|autorestic", verbs: ["forget", "prune"], unless: SHORT_DRY_RUN },
  { programs: "borg|borgmatic|duplicacy|bupstash", verbs: ["prune"], unless: SHORT_DRY_RUN },
  { programs: "pgbackrest", verbs: ["expire"] },

  // Queues and streams.
  {
    programs: "rabbitmqctl|rabbitmqadmin|rpk|confluent|kafkactl|kaf|kcl|pulsar-admin|pulsarctl|celery|rq|temporal",
    verbs: ["forget", "trim"],
  },
  { programs: "nats", containers: ["object"] },

  // Search.
  {
    programs: "algolia|meilisearch|typesense|opensearch-cli|ecctl|curator_cli|solr|pinecone|pc|weaviate-cli|splunk",
    containers: ["object", "document", "rule", "synonym"],
  },

  // Secret stores. Vault's `kv delete` and 1Password's archive can be undone.
  { programs: "vault|bao", containers: ["metadata", "policy"], parts: ["kv"] },
  { programs: "op|bw|bws|lpass", containers: ["item", "document"], unless: /--archive/ },
  { programs: "doppler|infisical|chamber|akeyless|hcp|berglas|gopass|pass", containers: ["config"] },

  // Registries and forges.
  { programs: "crane|gcrane|skopeo|oras|regctl|harbor|jf|jfrog|cloudsmith", containers: ["artifact"] },
  {
    programs: "gh|glab|tea|hub",
    containers: ["deploy key", "ssh key", "gpg key", "variable"],
    parts: ["branch", "codespace", "cs", "ci", "schedule", "autolink", "field"],
  },
];

/** Programs that act on what lives on this machine and is made again at will, whatever they call it. */
export const LOCAL_TOOLS: RegExp =
  /^(?:kind|k3d|minikube|colima|limactl|orb|orbctl|vagrant|multipass|ddev|lando|localstack|\w+local|ctlptl|xcrun|tmux|apt|apt-get|dnf|yum|brew|pip3?|go|cargo|npm|pnpm|yarn|bun|deno|npx|python[\d.]*|php|docker|podman|nerdctl|kubectl|oc|k|pytest|jest|vitest)$/;
