import { type Row, SHORT_DRY_RUN } from "./rows.ts";

/** A command that destroys data or infrastructure, and is no plain verb of a provider in `providers.ts`. */
export interface Destroyer extends Row {
  /** It is meant for a service elsewhere, so it passes when it is pointed at this machine. */
  remote?: boolean;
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
const BACKUPS = "backups";
const KEY = "a key, without which nobody can read what it encrypts";
const MANY_OBJECTS = /(?:^| )(?:--recursive(?:=true)?|-[a-z]*[rR][a-z]*)(?: |$)|\*/;
const OBJECT_STORES = "gsutil|s3cmd|s4cmd|s5cmd|mc|mcli|azcopy|b2|ossutil|coscli|obsutil|uplink";
const TEST_DATABASE = /\b(?:RAILS|MIX|APP|NODE)_ENV=test|--env[= ]test/;
const KUBE_KINDS = "ns|namespaces?|pvc?|persistentvolume(?:claim)?s?|crds?|customresourcedefinitions?|nodes?";

const terraform = { programs: "terraform|tofu|terragrunt", destroys: STACK, preview: "terraform plan -destroy" };
const docker = { programs: "docker|podman|nerdctl", destroys: VOLUMES, preview: "docker volume ls" };
const compose = { ...docker, given: /(?:^| )(?:-v|--volumes)(?: |$)/ };
const store = { destroys: BUCKET, remote: true };
const rclone = { ...store, programs: "rclone", unless: SHORT_DRY_RUN, preview: "rclone --dry-run" };
const kafka = { words: "", destroys: "messages, or the record of which were read", remote: true };
const kubectl = { programs: "kubectl|oc|k", destroys: "cluster resources with their data", preview: "kubectl get" };

/** The irreversible commands whose flags or own words decide. */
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
  { programs: "drizzle-kit", words: "push(?::\\w+)?", given: /--force/, destroys: TABLES },
  { programs: "knex", words: "migrate:rollback", given: /--all/, unless: TEST_DATABASE, destroys: TABLES },
  { programs: "goose|dbmate|migrate", words: "* reset|drop", destroys: TABLES },
  { programs: "wp", words: "db reset|drop", destroys: DATABASE },
  { programs: "flyway", words: "clean", destroys: TABLES },
  { programs: "liquibase", words: "drop-?all", destroys: TABLES },
  { programs: "sequelize|sequelize-cli|typeorm", words: "db:drop|schema:drop|db:migrate:undo:all", destroys: TABLES },
  { programs: "dotnet", words: "ef database drop", destroys: DATABASE },
  { programs: "sqlx|diesel|supabase|turso", words: "database|db drop|reset|destroy", destroys: DATABASE },

  { ...terraform, words: "destroy" },
  { ...terraform, words: "run-all|run destroy" },
  { ...terraform, words: "apply", given: /(?:^| )--?destroy(?:=true)?(?: |$)/ },
  { ...terraform, words: "state rm", destroys: "the record of what it manages" },
  { ...terraform, words: "workspace delete", given: /-force/, destroys: "the record of what it manages" },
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
  { programs: "railway", words: "down", destroys: "the running deployment" },
  { programs: "firebase", words: "hosting:disable", destroys: "the running site" },
  { programs: "aws", words: "organizations|account close-account", destroys: CLOUD },
  {
    programs: "aws",
    words: "route53 change-resource-record-sets",
    given: /Action\W+_?\W*DELETE/,
    destroys: "the records by which a domain is found",
  },
  { programs: "helmfile", words: "destroy|delete", destroys: "releases and their resources" },
  { programs: "nomad", words: "* stop", given: /-purge/, destroys: CLOUD },
  { programs: "nomad", words: "volume|namespace delete", destroys: VOLUMES },
  { ...docker, words: "volume rm|remove|prune" },
  { ...docker, words: "system prune", given: /--volumes/ },
  { ...docker, words: "system reset" },
  { ...compose, words: "compose down" },
  { ...compose, programs: "docker-compose|podman-compose", words: "down" },

  { ...store, programs: "aws", words: "s3 rb", preview: "aws s3 ls" },
  { ...store, programs: "aws", words: "s3 rm", given: /--recursive/, preview: "aws s3 ls" },
  { ...store, programs: "aws", words: "s3 sync \\S+ s3://\\S*", given: /--delete/ },
  { ...store, programs: "aws", words: "s3 mv s3://\\S*", given: /--recursive/ },
  { ...store, programs: "aws", words: "s3api delete-objects" },
  { ...store, programs: "mc|mcli|b2", words: "rm", given: /--versions/ },
  { ...store, programs: OBJECT_STORES, words: "rb" },
  { ...store, programs: OBJECT_STORES, words: "rm|del|remove", given: MANY_OBJECTS },
  {
    ...store,
    programs: "gsutil",
    words: "rsync \\S+ (?:gs|s3)://\\S*",
    given: /(?:^| )-[a-z]*d/,
    unless: SHORT_DRY_RUN,
  },
  { ...store, programs: "gcloud", words: "* storage rm", given: MANY_OBJECTS },
  { ...store, programs: "gcloud", words: "* storage rsync \\S+ gs://\\S*", given: /--delete-unmatched/ },
  { ...store, programs: "s3cmd|s5cmd|b2", words: "sync \\S+ (?:s3|b2)://\\S*", given: /--delete/ },
  { ...store, programs: "az", words: "storage blob sync", unless: /--delete-destination[ =]false/ },
  { ...store, programs: "linode-cli|linode", words: "obj rb" },
  { ...store, programs: "mc|mcli", words: "find", given: /--exec mc_rm_/ },
  {
    programs: "lftp",
    words: "",
    given: /mirror_(?=\S*(?:-R|--reverse))\S*--delete|rm_-r/,
    destroys: "files on a server",
  },
  { ...store, programs: "b2", words: "delete[-_]bucket" },
  { ...store, programs: "b2|mc|mcli", words: "* bucket delete|remove" },
  { ...store, programs: "azcopy", words: "sync \\S+ https://\\S*", given: /--delete-destination(?![ =]false)/ },
  { ...store, programs: "mc|mcli", words: "mirror \\S+ \\w\\S*", given: /--remove/, unless: /--fake/ },
  { ...rclone, words: "purge|delete|cleanup|dedupe|move \\S*\\w\\w:\\S*" },
  { ...rclone, words: "sync \\S+ \\S*\\w\\w:\\S*", unless: new RegExp(`--backup-dir|${SHORT_DRY_RUN.source}`) },
  { programs: "hdfs|hadoop", words: "dfs|fs", given: /-rm .*-skipTrash/, destroys: BUCKET },
  { programs: "bq", words: "rm", destroys: "a dataset or a table" },
  { programs: "firebase", words: "firestore:delete|database:remove", remote: true, destroys: TABLES },
  { programs: "heroku", words: "pg:reset", destroys: DATABASE },

  { ...kafka, programs: "kafka-topics|kafka-consumer-groups", given: /--delete(?: |$)/ },
  { ...kafka, programs: "kafka-consumer-groups", given: /^(?=.*--reset-offsets).*--execute|--delete-offsets/ },
  { ...kafka, programs: "kafka-delete-records|kafka-streams-application-reset" },
  { ...kafka, programs: "az", words: "storage message clear" },
  { ...kafka, programs: "kafka-acls", given: /--remove/, destroys: "the rights by which services reach their topics" },
  { programs: "splunk", words: "clean eventdata|all", destroys: "indexed events" },
  { programs: "etcdctl", words: "del", given: /--prefix|--from-key/, remote: true, destroys: "a range of keys" },
  { programs: "consul", words: "kv delete", given: /-recurse/, remote: true, destroys: "a range of keys" },

  { programs: "aws", words: "kms schedule-key-deletion", remote: true, destroys: KEY },
  { programs: "az", words: "keyvault key delete|purge", destroys: KEY },
  { programs: "gpg|gpg2", words: "", given: /--delete-secret/, destroys: KEY },
  { programs: "security", words: "delete-keychain", unless: /te?mp|build/i, destroys: "every secret in a keychain" },
  { programs: "vault|bao", words: "auth disable", remote: true, destroys: "every role and login of a method" },
  { programs: "restic|rustic", words: "key remove", destroys: KEY },
  { programs: "vault|bao", words: "secrets disable", remote: true, destroys: "every secret of an engine" },
  { programs: "vault|bao", words: "kv destroy", remote: true, destroys: "versions of a secret" },

  { programs: "restic|rustic", words: "rewrite|repair", given: /--forget/, unless: SHORT_DRY_RUN, destroys: BACKUPS },
  { programs: "borg", words: "recreate|compact", unless: SHORT_DRY_RUN, destroys: BACKUPS },
  { programs: "az", words: "backup protection disable", given: /--delete-backup-data(?![ =]false)/, destroys: BACKUPS },
  { programs: "az", words: "acr repository untag", destroys: "a published version" },
  { programs: "duplicity", words: "remove-(?:older-than|all-but-n-full)", given: /--force/, destroys: BACKUPS },
  { programs: "tarsnap", words: "", given: /(?:^| )(?:-d|--nuke)(?: |$)/, destroys: BACKUPS },
  { programs: "rdiff-backup", words: "", given: /--remove-older-than|remove increments/, destroys: BACKUPS },
  { programs: "velero", words: "uninstall", destroys: "the records of every backup" },
  { programs: "nodetool", words: "clearsnapshot", destroys: BACKUPS },
  { programs: "timeshift", words: "", given: /--delete/, destroys: BACKUPS },
  { programs: "tmutil", words: "delete|deletelocalsnapshots", destroys: BACKUPS },
  { programs: "vssadmin|wbadmin", words: "delete", destroys: BACKUPS },
  { programs: "btrfs", words: "subvolume delete", destroys: VOLUMES },
  { programs: "gh", words: "release delete-asset", destroys: "a published file" },
  { programs: "dotnet|pod", words: "nuget|trunk delete", destroys: "a published version" },
  {
    programs: "crontab",
    words: "",
    given: /(?:^| )-i?ri?(?: |$)/,
    destroys: "every scheduled job",
    preview: "crontab -l",
  },

  { programs: "mkfs|mke2fs|mkswap|blkdiscard|shred", words: "", given: DEVICE, destroys: DISK, preview: "lsblk -f" },
  { programs: "wipefs", words: "", given: /(?:^| )(?:-f?af?|--all)(?: |$)/, unless: / -n|--no-act/, destroys: DISK },
  { programs: "sgdisk|parted", words: "", given: /(?:^| )(?:--zap|-Z|mklabel|rm )/, destroys: DISK },
  { programs: "diskutil", words: "erase\\w+|zeroDisk|partitionDisk", destroys: DISK, preview: "diskutil list" },
  { programs: "zfs|zpool", words: "destroy", unless: / -[a-z]*n/, destroys: VOLUMES },
  { programs: "lvremove|vgremove|pvremove", words: "", unless: /(?:^| )(?:-t|--test)\b/, destroys: VOLUMES },
  { programs: "mdadm", words: "", given: /--zero-superblock/, destroys: DISK },
  { programs: "cryptsetup", words: "luksFormat|erase|luksErase", destroys: DISK },
  { programs: "format-volume|clear-disk", words: "", destroys: DISK },
];
