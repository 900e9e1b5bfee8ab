import type { Sandbox } from "../../support/sandbox.ts";
import type { Heard, Turn } from "./anthropic_model.ts";
import { newNode, npmPackage, offline } from "./tools.ts";

interface Recipe {
  /** The npm package, its version, and the program in `node_modules`. */
  program: [name: string, version: string, path: string];
  /** The words before the program, if not `node`. */
  runtime?(): string[];
  args: string[];
  env: Record<string, string>;
  /** Settings, by path from the home folder. They are written before `init` runs. */
  home?(sandbox: Sandbox): Record<string, string>;
  /** Settings, by path from the home folder, that name the model's address. */
  withUrl?: Record<string, string>;
  /** The program exits with the turn, so no stop can be sent back. */
  exitsAtStop?: boolean;
  /** The line that starts a live session. */
  prompt?: string;
  shell(command: string, dir?: string): Turn;
}

const QUIET = { privacy: { usageStatisticsEnabled: false } };

/** How each real host program runs against a scripted model, without a login. */
export const RECIPES: Record<string, Recipe> = {
  codex: {
    program: ["@openai/codex", "0.177.3", ".bin/codex"],
    args: [
      ...["exec", "-s", "danger-full-access", "--dangerously-bypass-hook-trust"],
      ...[
        "-c",
        'model_providers.mock={name="mock",base_url="MODEL_URL/v1",env_key="MOCK_KEY",wire_api="responses"}',
        "Go.",
      ],
    ],
    env: { MOCK_KEY: "dummy" },
    home: ({ root }) => ({
      ".codex/config.toml": `model = "gpt-5.5"\nmodel_provider = "mock"\nprojects.${
        JSON.stringify(root)
      }.trust_level = "trusted"\n`,
    }),
    shell: (cmd, workdir) => ({ tool: "exec_command", input: { cmd, workdir, login: false } }),
  },
  gemini: {
    program: ["@google/gemini-cli", "0.72.0", ".bin/gemini"],
    args: ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "Go."],
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: "MODEL_URL", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    home: () => ({
      ".gemini/settings.json": JSON.stringify({ ...QUIET, security: { auth: { selectedType: "gemini-api-key" } } }),
    }),
    shell: (command, dir_path) => ({ tool: "run_shell_command", input: { command, dir_path } }),
  },
  qwen: {
    program: ["@qwen-code/qwen-code", "0.24.4", ".bin/qwen"],
    args: ["--auth-type", "openai", "--approval-mode", "yolo", "-p", "Go."],
    env: { OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: "MODEL_URL/v1", OPENAI_MODEL: "mock" },
    home: () => ({ ".qwen/settings.json": JSON.stringify(QUIET) }),
    shell: (command, directory) => ({ tool: "run_shell_command", input: { command, directory } }),
  },
  copilot: {
    program: ["@github/copilot", "1.0.102", ".bin/copilot"],
    args: ["--allow-all-tools", "-p", "Go."],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: "MODEL_URL/v1",
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "mock",
      COPILOT_ALLOW_ALL: "true",
    },
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  },
  opencode: {
    program: [
      "opencode-ai",
      "1.19.5",
      `opencode-linux-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}/bin/opencode`,
    ],
    runtime: () => [],
    args: ["run", "Go."],
    exitsAtStop: true,
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: "MODEL_URL/v1", apiKey: "dummy" },
            models: { m: { tool_call: true } },
          },
        },
        model: "mock/m",
        share: "disabled",
      }),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    },
    shell: (command, workdir) => ({ tool: "bash", input: { command, workdir, description: "Run it" } }),
  },
  pi: {
    program: ["@earendil-works/pi-coding-agent", "1.10.0", "@earendil-works/pi-coding-agent/dist/bundle/cli.js"],
    runtime: () => [newNode()],
    args: ["--provider", "mock", "--model", "m", "--approve", "-p", "Go."],
    env: { PI_OFFLINE: "1" },
    withUrl: {
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          mock: { baseUrl: "MODEL_URL/v1", api: "openai-completions", apiKey: "dummy", models: [{ id: "m" }] },
        },
      }),
    },
    shell: (command) => ({ tool: "bash", input: { command } }),
  },
  codebuddy: {
    program: ["@tencent-ai/agent-sdk", "0.3.201", "@tencent-ai/agent-sdk/cli/bin/codebuddy"],
    // Under `-p` the process exits whatever the Stop hook says.
    args: [
      "--model",
      "mock",
      "--permission-mode",
      "bypassPermissions",
      "--input-format",
      "stream-json",
      "--output-format",
      "stream-json",
    ],
    prompt: JSON.stringify({ type: "user", message: { role: "user", content: "Go." } }),
    env: {
      CODEBUDDY_API_KEY: "dummy",
      CODEBUDDY_BASE_URL: "MODEL_URL/v1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    shell: (command) => ({ tool: "Bash", input: { command, description: "Run it" } }),
  },
};

/** Gives the sandbox's home the settings that a host needs. */
export function prepareHome(sandbox: Sandbox, id: string) {
  for (const [path, text] of Object.entries(RECIPES[id].home?.(sandbox) ?? {})) {
    sandbox.write({ [`${sandbox.home}/${path}`]: text });
  }
  return sandbox;
}

/** How to run a real host offline against a scripted model, and how to read afterwards each request that it got. */
export async function hostSession(
  sandbox: Sandbox,
  id: string,
  turns: Turn[],
  { path = sandbox.env.PATH, args = RECIPES[id].args } = {},
) {
  const { program: [name, version, bin], runtime, env, prompt, withUrl: files = {} } = RECIPES[id];
  const job = `${sandbox.home}/job-${crypto.randomUUID()}`;
  const words = [...runtime?.() ?? ["node"], `${await npmPackage(name, version)}/${bin}`, ...args];
  sandbox.write({
    [job]: JSON.stringify({
      script: { turns },
      words,
      env: { ...env, PATH: path },
      prompt,
      files,
      heardFile: `${job}.heard`,
    }),
    [`${sandbox.home}/tmp/.keep`]: "",
  });
  return {
    words: offline([Deno.execPath(), "run", "-A", "--no-config", `${import.meta.dirname}/host_session.ts`, job]),
    env: { TMPDIR: `${sandbox.home}/tmp` },
    requests: () => (JSON.parse(sandbox.read(`${job}.heard`)) as Heard[]).map(({ text }) => text),
  };
}

/** Runs one session of a real host, and gives each request that the model got, as text. */
export async function runHost(
  sandbox: Sandbox,
  id: string,
  turns: Turn[],
  { cwd = ".", ...options }: { cwd?: string; path?: string; args?: string[] } = {},
) {
  const { words, env, requests } = await hostSession(sandbox, id, turns, options);
  const run = await sandbox.run(words, { cwd, env });
  if (run.code !== 0) {
    throw new Error(`${id} exited with ${run.code}: ${run.stderr.slice(-2000)}${run.stdout.slice(-2000)}`);
  }
  return requests();
}
