// Set SCREENSHOTS to a folder to keep a picture of each view.
import { createRequire } from "node:module";
import { busyWeek } from "../report/week.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { npmPackage } from "./support/tools.ts";

const { chromium } = createRequire(`${await npmPackage("playwright-core", "1.64.1")}/`)("playwright-core");

Deno.test("the report works in Chromium", async (t) => {
  using sandbox = await busyWeek();
  await gatekit(sandbox, ["report", "--out", "report.html"]);
  await gatekit(sandbox, ["report", "--out", "empty.html"], { cwd: sandbox.home });
  const executablePath = (await sandbox.run(["sh", "-c", "command -v chromium || command -v google-chrome"])).stdout
    .trim();
  assert(executablePath, "Chromium is not on PATH");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  await using _closing = { [Symbol.asyncDispose]: () => browser.close() };

  async function open(options, file = sandbox.path("report.html")) {
    const page = await browser.newPage({ offline: true, ...options });
    const troubles = [];
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => request.url() === `file://${file}` || troubles.push(request.url()));
    await page.goto(`file://${file}`);
    return { page, troubles };
  }
  const isDark = (page) =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 99);
  const keep = (page, name) =>
    Deno.env.has("SCREENSHOTS") &&
    page.screenshot({ path: `${Deno.env.get("SCREENSHOTS")}/${name}.png`, fullPage: true });

  for (const [width, colorScheme] of [[1280, "light"], [1280, "dark"], [360, "light"], [360, "dark"]]) {
    await t.step(
      `${width} pixels wide, ${colorScheme}: it fits, loads nothing and keeps hostile text as text`,
      async () => {
        const { page, troubles } = await open({ viewport: { width, height: 800 }, colorScheme });
        assertEquals(await isDark(page), colorScheme === "dark");
        await keep(page, `${width}-${colorScheme}`);
        await page.evaluate(() => document.querySelectorAll("details").forEach((one) => one.open = true));
        await keep(page, `${width}-${colorScheme}-open`);
        assertEquals(await page.evaluate(() => document.documentElement.scrollWidth), width);
        assertEquals([await page.title(), await page.locator("script, img").count()], ["shop: gatekit report", 0]);
        assertMatch(
          await page.locator(".call").first().innerText(),
          /^<\/code><\/pre><\/script><img src=x[^]*\\u\{202e\}$/,
        );
        assertEquals(troubles, []);
      },
    );
  }

  await t.step("the keyboard picks the colours, follows a link and opens a timeline", async () => {
    const { page } = await open({ colorScheme: "light" });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab", "ArrowRight", "ArrowRight");
    assert(await isDark(page));
    await press("Tab", "Tab", "Enter", "Tab", "Enter");
    assertEquals(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
    assertMatch(await page.locator("#sessions details[open] .moments").innerText(), /git status[^]*A new fact/);
  });

  await t.step("its policy stops a script that got in", async () => {
    sandbox.write({ "spoiled.html": `${sandbox.read("report.html")}<script>document.title = "run"</script>` });
    const { page, troubles } = await open({}, sandbox.path("spoiled.html"));
    assertEquals(await page.title(), "shop: gatekit report");
    assertMatch(troubles.join(), /Content Security Policy/);
  });

  await t.step("an empty ledger's page says what to do", async () => {
    const { page } = await open({}, `${sandbox.home}/empty.html`);
    assertMatch(await page.locator("main").innerText(), /Nothing is recorded yet[^]*gatekit init/);
    await keep(page, "empty");
  });
});
