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
  { programs: "aws", hasServices: true, parts: ["s3", "log stream"], unless: /--generate-cli-skeleton/ },
  { programs: "gcloud", hasServices: true, parts: ["storage"] },
  { programs: "az", hasServices: true },
  { programs: "oci|ibmcloud|aliyun|tccli|yc|openstack|scw|exo|ovhcloud|upctl|stackit|ionosctl", hasServices: true },
  { programs: "doctl|hcloud|linode-cli|linode|vultr-cli|civo|eksctl|kops|rosa|azd|copilot|eb|amplify|ampx|cf" },

  // Platforms.
  { programs: "heroku|fly|flyctl|railway|render|vercel|vc|netlify|ntl|koyeb|dokku|scalingo|clever|platform|upsun" },
  { programs: "firebase|appwrite|convex|deployctl|modal|kamal|fastly|akamai|flarectl|cli53|cloudflared|sanity" },
  { programs: "wrangler", parts: ["bulk"] },
  { programs: "argocd|flux|rancher|databricks|contentful|auth0|sentry-cli|apigeecli|ldcli|wandb|hf|huggingface-cli" },

  // Monitoring, builds, flags and payments.
  { programs: "datadog-ci|dog|newrelic|pd|grafanactl|circleci|buildkite|flipt|unleash|deck|twilio|shopify" },
  { programs: "stripe", unless: /^(?!.*--live)/ },

  // Databases as a service.
  { programs: "supabase|neon|neonctl|pscale|turso|atlas|mongocli|ccloud|avn|upstash|xata|fauna|astra|influx|cbt|snow" },

  // Backups.
  { programs: "velero|kopia|duplicati-cli|barman|wal-g|wal-e|pbm|proxmox-backup-client|k10tools|medusa|snapper" },
  { programs: "restic|rustic|resticprofile|autorestic", verbs: ["forget", "prune"], unless: SHORT_DRY_RUN },
  { programs: "borg|borgmatic|duplicacy|bupstash", verbs: ["prune"], unless: SHORT_DRY_RUN },
  { programs: "pgbackrest", verbs: ["expire"] },

  // Queues and streams.
  {
    programs: "rabbitmqctl|rabbitmqadmin|nats|rpk|confluent|kafkactl|kaf|kcl|pulsar-admin|pulsarctl|celery|rq|temporal",
  },

  // Search.
  { programs: "algolia|meilisearch|typesense|opensearch-cli|ecctl|curator_cli|solr|pinecone|pc|weaviate-cli|splunk" },

  // Secret stores. Vault's `kv delete` and 1Password's archive can be undone.
  { programs: "vault|bao", containers: ["metadata"], parts: ["kv"] },
  { programs: "op|bw|bws|lpass", containers: ["item", "document"], unless: /--archive/ },
  { programs: "doppler|infisical|chamber|akeyless|hcp|berglas|gopass|pass", containers: ["config"] },

  // Registries and forges.
  { programs: "crane|gcrane|skopeo|oras|regctl|harbor|jf|jfrog|cloudsmith", containers: ["artifact"] },
  { programs: "gh|glab|tea|hub", parts: ["branch", "codespace", "cs", "ci", "schedule", "autolink", "field"] },
];

/** Programs that act on what lives on this machine and is made again at will, whatever they call it. */
export const LOCAL_TOOLS: RegExp =
  /^(?:kind|k3d|minikube|colima|limactl|orb|orbctl|vagrant|multipass|ddev|lando|localstack|\w+local|ctlptl|xcrun|tmux|apt|apt-get|dnf|yum|brew|pip3?|go|cargo|npm|pnpm|yarn|bun|deno|npx|python[\d.]*|php|docker|podman|nerdctl|kubectl|oc|k|pytest|jest|vitest)$/;
