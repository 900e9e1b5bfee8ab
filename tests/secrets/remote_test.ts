import { repository } from "../support/sandbox.ts";
import { agentWith, assertVerdicts, lines } from "./verdicts.ts";

Deno.test("the secrets of another machine or a container are judged by their names", async (t) => {
  using project = repository({ ".gitignore": ".env*\n", "docs/a.md": "a" });
  const agent = agentWith(project, "secret-read", "secret-write");

  await t.step("stops what would show one", () =>
    assertVerdicts(
      agent,
      "deny",
      lines`
      ssh prod cat /etc/shop/.env
      ssh prod 'sudo cat /root/.aws/credentials'
      ssh prod 'cat ~/.ssh/id_ed25519'
      ssh -p 22 prod 'cd /srv/app && grep -i secret .env'
      ssh prod printenv
      ssh a 'ssh b cat /var/www/wp-config.php'
      ssh prod 'echo $DATABASE_PASSWORD'
      ssh prod 'docker exec api env'
      ssh prod 'cat /srv/app/.env' | grep STRIPE
      ssh prod 'tail -n 5 /srv/app/.env.local'
      ssh prod <<'X'⏎cat /srv/app/.env⏎X
      ssh prod 'kubectl get secret db -o yaml'
      docker exec api printenv
      docker exec -it api sh -c 'env | grep -i key'
      docker compose exec web cat .env
      docker compose exec -T db printenv POSTGRES_PASSWORD
      docker exec api cat /run/secrets/db_password
      docker exec api cat /proc/1/environ
      podman exec api head /app/config/master.key
      kubectl exec api-0 -- cat /var/run/secrets/kubernetes.io/serviceaccount/token
      kubectl exec -n shop deploy/api -- env
      kubectl exec api-0 -c web -- sh -c 'cat /app/.env.production'
      ssh prod 'sudo cat /etc/letsencrypt/live/a/privkey.pem'
      ssh prod 'cat /srv/app/.env' > docs/prod-settings.txt
      ssh prod 'cat /srv/app/.env*'
      ssh prod 'cat $APP_DIR/.env'
    `,
    ));

  await t.step("passes what shows none", () =>
    assertVerdicts(
      agent,
      "pass",
      lines`
      ssh prod 'grep -c . /srv/app/.env'
      ssh prod 'grep ^PORT= /srv/app/.env'
      ssh prod 'cat /srv/app/.env' | cut -d= -f1
      ssh prod 'cat /srv/app/.env' > .env.local
      ssh prod 'ls -la /srv/app/.env; test -f /srv/app/.env && echo yes'
      ssh prod 'cat /srv/app/.env.example'
      ssh prod 'cat ~/.ssh/id_ed25519.pub ~/.ssh/authorized_keys'
      ssh prod 'cat /etc/letsencrypt/live/a/fullchain.pem'
      ssh prod 'source /srv/app/.env && ./migrate'
      ssh prod "sed 's/=.*/=x/' /srv/app/.env"
      docker exec api printenv NODE_ENV
      docker exec api env | grep NODE_ENV
      docker exec api env | cut -d= -f1
      docker exec api env FOO=1 node app.js
      docker exec db sh -c 'psql -U app -c "select 1"'
      docker exec db sh -c 'mysql -p"$MYSQL_ROOT_PASSWORD" -e "show tables"'
      kubectl exec api-0 -- cat /etc/hosts
      kubectl exec api-0 -- cat /var/run/secrets/kubernetes.io/serviceaccount/namespace
      kubectl exec api-0 -- sh -c 'env | grep -i proxy'
      kubectl exec api-0 -- wc -c /run/secrets/db_password
      docker run --rm -v $PWD:/w alpine env
      T=$(kubectl exec api-0 -- cat /run/secrets/token); curl -H "Authorization: Bearer $T" https://example.com
    `,
    ));
});
