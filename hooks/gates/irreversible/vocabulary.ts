// The words by which a command, a request or a tool says what it destroys. Nouns are singular, and a phrase counts at
// the end of a name: `delete-log-group` destroys a "log group", and `delete-bucket-policy` only a "policy".
import { VERBS, WEAK_VERBS } from "./programs.ts";

/** What holds data that nothing brings back, whichever program names it. */
const STORES = "database|db|keyspace|dataset|bucket|volume|filesystem|file system|backup|snapshot|recovery point|" +
  "index|queue|topic|vault|keyvault|secret store|registry|cluster|hosted zone|dns zone|user pool|warehouse|tenant";

/** What holds data or a service, where the name belongs to a provider. */
const SERVICES = "table|collection|schema|namespace|stream|exchange|vhost|secret|repository|repo|release|package|" +
  "project|organization|org|workspace|environment|service|app|application|site|instance|server|droplet|vm|disk|zone|" +
  "domain|stack|function|worker|script|distribution|log group|resource group|resourcegroup|storage account|" +
  "storageaccount|addon|datastore|store|storage|share|pvc|persistentvolumeclaim|subject|core|class|ledger|archive|" +
  "issue|discussion|account|dashboard|customer";

/** What is small, local, or made again from configuration. */
const PARTS = "tag|label|annotation|comment|reaction|message|item|object|blob|file|entity|document|doc|row|key|token|" +
  "cache|alias|context|profile|config|configuration|setting|appsetting|env|variable|var|plugin|extension|component|" +
  "policy|permission|binding|assignment|acl|rule|route|cors|lifecycle|website|notification|webhook|hook|trigger|" +
  "alarm|alert|filter|change set|changeset|preview|draft|session|login|credential|lock|lease|job|run|execution|" +
  "task|build|artifact|pod|revision|upload|multipart|security group|key pair|keypair|metadata|member|collaborator|" +
  "invitation|synonym|scroll|pit|template|link|remote|local|emulator|sandbox|completion|concurrency|tagging|asset|" +
  "review|reviewer|assignee|sub issue|dependency|starred|following|thread|async search|reminder|pin|bookmark";

/** After one of these, the words of a command are names and text. */
const HARMLESS = new RegExp(
  "^(?:list|ls|get|describe|show|view|info|status|inspect|read|cat|help|docs?|search|find|query|scan|create|add|new|" +
    "init|put|set|update|edit|rename|restore|undelete|recover|cancel|cp|copy|mv|import|export|download|upload|install|" +
    "run|exec|ssh|deploy|build|test|logs?|tail|wait|start|stop|invoke|send|pub|publish|sub|generate|explain|plan|" +
    "validate|lint|format|check|diff|preview|comment|open|checkout|switch|use|clone|pull|push|can|why|trigger|consume|produce|watch|count|activate|select)$",
);

/** Words that a policy or a provider adds. Each is plain text. */
export interface AddedWords {
  verbs?: string[];
  containers?: string[];
  parts?: string[];
}

/** The lower-case words of a name such as `delete-db-cluster`, `purge_queue` or `volumeDelete`. */
export function wordsOf(name: string): string[] {
  return name.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3 $2$4").toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** Whether a word is a verb that only reads or makes something. */
export function isHarmless(word: string): boolean {
  return HARMLESS.test(word);
}

/** The built-in words, with those that are added. */
export class Vocabulary {
  constructor(readonly added: AddedWords = {}) {}

  with({ verbs = [], containers = [], parts = [] }: AddedWords): Vocabulary {
    const { added } = this;
    return new Vocabulary({
      verbs: verbs.concat(added.verbs ?? []),
      containers: containers.concat(added.containers ?? []),
      parts: parts.concat(added.parts ?? []),
    });
  }

  isVerb(word: string): boolean {
    return VERBS.split("|").includes(word) || (this.added.verbs?.includes(word) ?? false);
  }

  isAnyVerb(word: string): boolean {
    return this.isVerb(word) || WEAK_VERBS.split("|").includes(word);
  }

  isStore(words: string[]): boolean {
    return endsWithAny(words, [...STORES.split("|"), ...this.added.containers ?? []]);
  }

  isContainer(words: string[]): boolean {
    return this.isStore(words) || endsWithAny(words, SERVICES.split("|"));
  }

  isPart(words: string[]): boolean {
    return endsWithAny(words, [...PARTS.split("|"), ...this.added.parts ?? []]) &&
      !endsWithAny(words, this.added.containers ?? []);
  }

  /** The container that an operation such as `deleteBucket` or `volume_delete` destroys. */
  destroyedBy(operation: string): string | undefined {
    const words = wordsOf(operation).filter((word) => !/^(?:all|v\d+|by|id|name|force|permanently|tool)$/.test(word));
    const at = words.findIndex((word) => this.isAnyVerb(word));
    if (at < 0 || isHarmless(words[0])) return undefined;
    const object = at + 1 < words.length ? words.slice(at + 1) : words.slice(0, at);
    // `remove_user_from_project` leaves the project as it is.
    if (object.some((word) => /^(?:from|in|of|on|for)$/.test(word))) return undefined;
    return (this.isVerb(words[at]) ? this.isContainer(object) : this.isStore(object)) ? object.join(" ") : undefined;
  }
}

function endsWithAny(words: string[], nouns: string[]): boolean {
  const name = ` ${words.join(" ")}`;
  const forms = [name, name.replace(/s$/, ""), name.replace(/es$/, ""), name.replace(/ies$/, "y")];
  forms.push(name.replace(/ indices$/, " index"));
  return nouns.some((noun) => forms.some((form) => form.endsWith(` ${noun}`)));
}
