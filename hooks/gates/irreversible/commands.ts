/** A command that destroys data or infrastructure. */
export interface Destroyer {
  /** The programs' names, apart by `|`. */
  programs: string;
  /** Its subcommand. Each word is a regular expression, and `*` stands for any words. */
  words: string;
  /** Its arguments, joined by spaces, must also match this. */
  given?: RegExp;
  /** It is harmless when its arguments match this. Dry runs and help are harmless for every command. */
  unless?: RegExp;
  /** What it destroys. */
  destroys: string;
  /** A command that shows what is at stake. */
  preview?: string;
}

const DATABASE = "a database with its data";
const TABLES = "the data in the database's tables";
const STACK = "the infrastructure that it manages";
const BUCKET = "a bucket or all that lies under a prefix";
const CLOUD = "cloud resources with their data";
const VOLUMES = "volumes with their data";
const DISK = "what is on a disk";
const DEVICE = /(?:^| )\/dev\/(?!null|zero|std|fd\/|shm\/|tty|pts|u?random|loop)/;
const RECURSIVE = /(?:^| )(?:--recursive|-[a-z]*[rR][a-z]*)(?: |$)|\*\*/;
const TEST_DATABASE = /\b(?:RAILS|MIX|APP|NODE)_ENV=test|--env[= ]test/;
const KUBE_KINDS = "ns|namespaces?|pvc?|persistentvolume(?:claim)?s?|crds?|customresourcedefinitions?|nodes?";

const terraform = { programs: "terraform|tofu|terragrunt", destroys: STACK, preview: "terraform plan -destroy" };
const docker = { programs: "docker|podman|nerdctl", destroys: VOLUMES, preview: "docker volume ls" };
const compose = { ...docker, given: /(?:^| )(?:-v|--volumes)(?: |$)/ };
const kubectl = { programs: "kubectl|oc|k", destroys: "cluster resources with their data", preview: "kubectl get" };

/** The commands that gatekit knows to be irreversible. One row is all that a new one takes. */
export const DESTROYERS: readonly Destroyer[] = [
  { programs: "dropdb|pg_dropcluster", words: "", destroys: DATABASE },
  { programs: "mysqladmin|mariadb-admin", words: "drop", destroys: DATABASE },
  {
    programs: "pg_restore",
    words: "",
    given: /^(?=.*(?:^| )(?:--clean|-c)\b).*(?:^| )(?:-d|--dbname)/,
    destroys: TABLES,
  },
  { programs: "mongorestore", words: "", given: /--drop\b/, destroys: TABLES },
  { programs: "redis-cli|valkey-cli|keydb-cli", words: "flushall|flushdb", destroys: "every key" },
  { programs: "prisma", words: "migrate reset", destroys: TABLES, preview: "prisma migrate status" },
  { programs: "prisma", words: "db push", given: /--force-reset|--accept-data-loss/, destroys: TABLES },
  {
    programs: "rails|rake",
    words: "* db:(?:drop|reset|purge|truncate_all|migrate:reset|schema:load|seed:replant)(?::all)?",
    unless: TEST_DATABASE,
    destroys: TABLES,
  },
  { programs: "manage.py|django-admin", words: "flush|reset_db|reset_schema", destroys: TABLES },
  { programs: "manage.py|django-admin", words: "migrate \\w+ zero", unless: /--plan|--fake/, destroys: TABLES },
  { programs: "artisan", words: "migrate:(?:fresh|reset|refresh)|db:wipe", unless: TEST_DATABASE, destroys: TABLES },
  { programs: "mix", words: "ecto\\.(?:drop|reset)", unless: TEST_DATABASE, destroys: DATABASE },
  { programs: "alembic", words: "downgrade base", destroys: TABLES },
  { programs: "flyway", words: "clean", destroys: TABLES },
  { programs: "liquibase", words: "drop-?all", destroys: TABLES },
  { programs: "sequelize|sequelize-cli|typeorm", words: "db:drop|schema:drop|db:migrate:undo:all", destroys: TABLES },
  { programs: "dotnet", words: "ef database drop", destroys: DATABASE },
  { programs: "sqlx|diesel|supabase|turso", words: "database|db drop|reset|destroy", destroys: DATABASE },

  { ...terraform, words: "destroy" },
  { ...terraform, words: "run-all|run destroy" },
  { ...terraform, words: "apply", given: /(?:^| )--?destroy(?:=true)?(?: |$)/ },
  { programs: "pulumi", words: "destroy|down", destroys: STACK, preview: "pulumi destroy --preview-only" },
  { programs: "pulumi", words: "stack rm", destroys: "a stack's state and history" },
  { programs: "cdk|aws-cdk|cdktf", words: "destroy", destroys: STACK },
  { programs: "serverless|sls|sst|sam", words: "remove|delete", destroys: STACK },

  { ...kubectl, words: `delete (?:[\\w.]+,)*(?:${KUBE_KINDS})(?:[,/].*)?` },
  { ...kubectl, words: "delete", given: /(?:^| )(?:--all|-A|--all-namespaces)(?:=true)?(?: |$)/ },
  {
    programs: "helm",
    words: "uninstall|delete|del|un",
    destroys: "a release and its resources",
    preview: "helm status",
  },
  { programs: "eksctl", words: "delete cluster", destroys: CLOUD },
  { ...docker, words: "volume rm|remove|prune" },
  { ...docker, words: "system prune", given: /--volumes/ },
  { ...docker, words: "system reset" },
  { ...compose, words: "compose down" },
  { ...compose, programs: "docker-compose|podman-compose", words: "down" },

  { programs: "aws", words: "s3 rb", destroys: BUCKET, preview: "aws s3 ls" },
  { programs: "aws", words: "s3 rm", given: /--recursive/, destroys: BUCKET, preview: "aws s3 ls" },
  { programs: "aws", words: "s3 sync", given: /^(?=.*--delete).* [^-]\S* s3:\/\/(?<! sync s3:\/\/)/, destroys: BUCKET },
  {
    programs: "aws",
    words: "[\\w-]+ terminate-instances|schedule-key-deletion|delete-(?:bucket|table|stack|volume|snapshot|cluster|" +
      "file-system|repository|user-pool|hosted-zone|backup-vault|db-(?:instance|cluster|snapshot|cluster-snapshot))",
    unless: /--generate-cli-skeleton/,
    destroys: CLOUD,
  },
  { programs: "gsutil", words: "rb", destroys: BUCKET },
  { programs: "gsutil", words: "rm", given: RECURSIVE, destroys: BUCKET, preview: "gsutil ls" },
  { programs: "gcloud", words: "* storage rm", given: RECURSIVE, destroys: BUCKET },
  {
    programs: "gcloud",
    words: "* projects|instances|databases|buckets|clusters|disks|snapshots delete",
    destroys: CLOUD,
  },
  { programs: "bq", words: "rm", destroys: "a dataset or a table" },
  { programs: "az", words: "group|vm|aks|disk|cosmosdb|keyvault delete|purge", destroys: CLOUD },
  { programs: "az", words: "storage account|container|share delete", destroys: BUCKET },
  { programs: "az", words: "storage blob delete-batch", destroys: BUCKET },
  {
    programs: "az",
    words: "sql|postgres|mysql|cosmosdb * db|database|server|flexible-server delete",
    destroys: DATABASE,
  },
  { programs: "rclone", words: "purge", destroys: BUCKET },
  {
    programs: "crontab",
    words: "",
    given: /(?:^| )-i?ri?(?: |$)/,
    destroys: "every scheduled job",
    preview: "crontab -l",
  },
  {
    programs: "gh|glab",
    words: "api",
    given: /^(?=.*(?:-X|--method)[ =]?DELETE\b).*\brepos\/[^/ ]+\/[^/ ]+(?: |$|\/git\/refs\/)/i,
    destroys: "a repository or one of its branches",
  },
  { programs: "gh|glab", words: "repo delete", destroys: "a repository with its issues and history" },
  { programs: "heroku", words: "pg:reset|(?:apps:|addons:)?destroy", destroys: CLOUD },
  { programs: "fly|flyctl", words: "apps|volumes?|vol destroy|delete", destroys: CLOUD },
  { programs: "wrangler", words: "d1|r2|kv * delete", unless: /\b(?:object|key)\b/, destroys: CLOUD },
  { programs: "firebase", words: "firestore:delete|database:remove", destroys: TABLES },

  { programs: "mkfs|mke2fs|mkswap|blkdiscard|shred", words: "", given: DEVICE, destroys: DISK, preview: "lsblk -f" },
  { programs: "wipefs", words: "", given: /(?:^| )(?:-f?af?|--all)(?: |$)/, unless: / -n|--no-act/, destroys: DISK },
  { programs: "sgdisk|parted", words: "", given: /(?:^| )(?:--zap|-Z|mklabel|rm )/, destroys: DISK },
  { programs: "diskutil", words: "erase\\w+|zeroDisk|partitionDisk", destroys: DISK, preview: "diskutil list" },
  { programs: "zfs|zpool", words: "destroy", unless: / -[a-z]*n/, destroys: VOLUMES },
  { programs: "lvremove|vgremove", words: "", unless: /(?:^| )(?:-t|--test)\b/, destroys: VOLUMES },
  { programs: "cryptsetup", words: "luksFormat|erase|luksErase", destroys: DISK },
  { programs: "format-volume|clear-disk", words: "", destroys: DISK },
];

/** The clients whose queries are read, by the language that they speak. */
export const CLIENTS: Record<"sql" | "mongo" | "redis", string[]> = {
  sql: ("psql pgcli mysql mariadb mycli sqlite sqlite3 duckdb sqlcmd invoke-sqlcmd sqlplus clickhouse " +
    "clickhouse-client cockroach cqlsh snowsql usql bq turso wrangler prisma").split(" "),
  mongo: ["mongo", "mongosh"],
  redis: ["redis-cli", "valkey-cli", "keydb-cli"],
};
