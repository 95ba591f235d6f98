// A real server on a small index, and headless Chromium. TERMBRIDGE names the command, CHROMIUM
// the browser if it is not on the path, and SCREENSHOTS a folder to keep pictures in.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const MARKUP = "<img src=x onerror=window.ran=1>";

const COMMAND = resolve(process.env.TERMBRIDGE ?? "target/debug/termbridge");
const folder = mkdtempSync(join(tmpdir(), "termbridge-page-"));
let browser;

export const run = (...words) => execFileSync(COMMAND, words, { encoding: "utf8", stdio: "pipe" });

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

before(async () => {
  const awkward = write(
    "awkward.csv",
    `id,en,fr,ar,definition\nX1,${MARKUP},<b>gras</b>,,<script>window.ran=1</script>\n` +
      "X2,wind energy,énergie éolienne,طاقة الرياح (2),Power that is taken from the wind.\n",
  );
  run(
    ...["build", join(folder, "built.tb"), "index/sample.csv", awkward, "--model", "minilm"],
    ...["--terms", "en=index/sample-en.txt", "--terms", "fr=index/sample-fr.txt"],
    ...["--terms", `en=${write("en.txt", `${MARKUP} tag`)}`, "--pairs", "en-fr"],
    ...["--terms", `fr=${write("fr.txt", `balise ${MARKUP}`)}`],
  );
  const onPath = process.env.PATH.split(delimiter).map((place) => join(place, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Serves a copy of the index, and opens the page. The test fails if the page misbehaves. */
export async function visit(test, hash, flags = ["--writable"]) {
  const index = join(mkdtempSync(join(folder, "copy-")), "terms.tb");
  cpSync(join(folder, "built.tb"), index, { recursive: true });
  const server = spawn(COMMAND, ["serve", index, "--listen", "127.0.0.1:0", "--quiet", ...flags]);
  const ended = once(server, "exit");
  const stop = () => (server.kill(), ended);
  test.after(stop);
  const failed = ended.then(() => ["the server did not start"]);
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);
  assert.match(line, /^listening on /);
  const url = line.replace("listening on ", "");

  const page = await browser.newPage({ viewport: { width: 1180, height: 760 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (sent) => sent.url().includes(url) || faults.push(sent.url()));
  page.on("console", (said) => /Content Security/.test(said.text()) && faults.push(said.text()));
  test.after(async () => {
    const injected = await page.locator("main img, main b, main script").count();
    const ran = await page.evaluate(() => window.ran);
    await page.close();
    assert.deepEqual({ faults, injected, ran }, { faults: [], injected: 0, ran: undefined });
  });
  await page.goto(`${url}/${hash}`);
  return { page, index, url, stop };
}

/** Checks what is on show, wide and light and then narrow and dark, for labels, contrast and fit. */
export async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [375, "dark"],
    [1180, "light"],
  ]) {
    await page.setViewportSize({ width, height: 760 });
    await page.emulateMedia({ colorScheme });
    if (process.env.SCREENSHOTS) {
      const path = join(process.env.SCREENSHOTS, `${name}-${width}.png`);
      await page.screenshot({ path, fullPage: true, animations: "disabled" });
    }
    const { violations } = await page.evaluate(() => window.axe.run());
    const named = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    assert.deepEqual(named, [], `${name} at ${width}`);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, name);
  }
}

/** What the command gives as approved, which is what is on the disk. */
export function approved(index, term) {
  const line = run("lookup", index, "--from", "en", "--to", "fr", "--format", "jsonl", term);
  return JSON.parse(line)
    .hits.filter(({ origin }) => origin === "approved")
    .map(({ term }) => term);
}
