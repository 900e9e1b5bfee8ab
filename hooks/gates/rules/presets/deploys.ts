import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

const SAY_DEPLOY =
  "firebase firebase-tools netlify netlify-cli ntl wrangler fly flyctl serverless sls cdk aws-cdk sam " +
  "sst kamal eb azd vercel vc deployctl deno convex modal make just mvn";

/** A task that is named deploy counts, and so does one of these commands inside any script. */
export const gate: GateBody = definePreset({
  description: "Nothing is deployed without the user's leave.",
  why: "An agent deploys to see whether its change works.",
  turnOff: "If it can reach only a preview environment.",
  modeWhenOn: "ask",
  options: {
    commands: {
      type: "strings",
      default: [
        ...SAY_DEPLOY.split(" ").map((program) => `${program} deploy`),
        ...["npm run", "pnpm run", "yarn run", "bun run", "deno task"].map((runner) => `${runner} deploy*`),
        ...["vercel --prod", "vercel promote", "wrangler publish", "wrangler pages deploy", "wrangler versions deploy"],
        ...["railway up", "azd up", "az webapp up", "az webapp deploy", "amplify publish", "cap * deploy"],
        ...["gcloud * deploy", "supabase functions deploy", "heroku container:release", "git push heroku"],
        ...["aws cloudformation deploy", "aws lambda update-function-code", "aws ecs update-service"],
        ...["kubectl apply", "kubectl rollout restart", "helm install", "helm upgrade", "docker stack deploy"],
        ...["terraform apply", "tofu apply", "pulumi up", "mkdocs gh-deploy"],
      ],
      description: "The commands that deploy. A list replaces the default one.",
    },
    also: { type: "strings", default: [], description: "More such commands, such as the project's own script." },
  },
  rules: ({ commands, also }) => [{
    id: "deploys",
    runs: [...commands, ...also],
    except: { runs: ["* --dry-run", "* --help", "* -h", "make -n"] },
    message: "Say what would be deployed and where, and let the user decide.",
  }],
  catches: ["npx firebase deploy", "vercel --prod", "npm run deploy:staging", "gcloud run deploy shop"],
  spares: ["firebase emulators:start", "wrangler deploy --dry-run", "kubectl apply --dry-run=client -f a.yml"],
});
