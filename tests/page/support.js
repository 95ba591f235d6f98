// A real server on a small index, and headless Chromium. TERMBRIDGE names the command, CHROMIUM
// the browser if it is not on the path, and SCREENSHOTS a folder to keep pictures in. With
// PAGE=src/serve/page the page is read from there, so that a change to it needs no new command.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

export const run = (...words) =>
  execFileSync(COMMAND, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });

/** A path that nothing is at yet. */
export const newPath = () => join(mkdtempSync(join(folder, "index-")), "terms.tb");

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

/** A copy of the sample index. */
export function sample() {
  const index = newPath();
  cpSync(join(folder, "built.tb"), index, { recursive: true });
  return index;
}

/** Serves an index until the test ends. It comes back at the same address after `stop` and `start`. */
export async function serve(test, index, flags = ["--writable"]) {
  const server = { index, url: "http://127.0.0.1:0" };
  server.start = async () => {
    const address = server.url.replace("http://", "");
    const child = spawn(COMMAND, ["serve", index, "--listen", address, "--quiet", ...flags]);
    const ended = once(child, "exit");
    server.stop = () => (child.kill("SIGKILL"), ended);
    const failed = ended.then(() => [`the server did not start: ${child.stderr.read()}`]);
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
    assert.match(line, /^listening on /);
    server.url = line.replace("listening on ", "");
  };
  await server.start();
  test.after(() => server.stop());
  return server;
}

/** Opens the page in a browser of its own. The test fails if the page misbehaves. */
export async function browse(test, { url }, hash) {
  const page = await browser.newPage({ viewport: { width: 1180, height: 760 } });
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (sent) => sent.url().includes(url) || faults.push(sent.url()));
  page.on("console", (said) => /Content Security/.test(said.text()) && faults.push(said.text()));
  test.after(async () => {
    const injected = await page.locator(":is(main, dialog, #tray) :is(img, b, script)").count();
    const ran = await page.evaluate(() => window.ran);
    await page.close();
    assert.deepEqual({ faults, injected, ran }, { faults: [], injected: 0, ran: undefined });
  });
  if (process.env.PAGE) await page.context().route(/:\d+\/(page\/.*)?$/, fromSource);
  await page.goto(`${url}/${hash}`);
  return page;
}

async function fromSource(route) {
  const name = new URL(route.request().url()).pathname.slice("/page/".length) || "index.html";
  const body = readFileSync(join(process.env.PAGE, name));
  await route.fulfill({ response: await route.fetch(), body });
}

/** Serves a copy of the sample index, and opens the page. */
export async function visit(test, hash, flags) {
  const server = await serve(test, sample(), flags);
  return { page: await browse(test, server, hash), server, index: server.index };
}

export const sees = (scope, text) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();
export const button = (scope, name) =>
  scope.getByRole("button", { name, exact: typeof name === "string" });
export const opener = (page, term) =>
  page.locator(".opener").filter({ has: page.getByText(term, { exact: true }) });
export const dialog = (page) => page.getByRole("dialog").last();

/** Waits until no change is on its way to the server. */
export const settled = (page) =>
  page.locator(".save:is(.pending, .stalled)").waitFor({ state: "detached" });

/** The pair that is up for review. */
export async function pair(page) {
  await page.locator(".headword").first().waitFor();
  return page.locator(".headword").allTextContents();
}

/** Presses a key on the pair that is up for review, and gives that pair once the step is saved. */
export async function press(page, key) {
  const shown = await pair(page);
  await page.keyboard.press(key);
  await settled(page);
  return shown;
}

/** Moves to a control by Tab alone, and presses a key there. */
export async function reach(control, key = "Enter") {
  await control.waitFor();
  for (
    let presses = 0;
    !(await control.evaluate((own) => own === document.activeElement));
    presses++
  ) {
    assert.ok(presses < 150, `Tab never reaches ${control}`);
    await control.page().keyboard.press("Tab");
  }
  if (key) await control.page().keyboard.press(key);
}

/** Drops files on the page, each given as its name and its text. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** The changes on the disk, newest first. */
export const changes = (index) =>
  run("history", index, "--format", "jsonl")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const concept = (index, id) =>
  JSON.parse(run("show", index, "--id", id, "--format", "jsonl"));

/** Checks what is on show, wide and light and then narrow and dark, for labels, contrast and fit. */
export async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [360, "dark"],
    [1180, "light"],
  ]) {
    await page.setViewportSize({ width, height: 760 });
    await page.emulateMedia({ colorScheme });
    if (process.env.SCREENSHOTS) {
      const path = join(process.env.SCREENSHOTS, `${name}-${width}.png`);
      await page.screenshot({
        path,
        fullPage: (await page.locator("dialog").count()) === 0,
        animations: "disabled",
      });
    }
    const { violations } = await page.evaluate(() => window.axe.run());
    const named = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    assert.deepEqual(named, [], `${name} at ${width}`);
    const overflows = (all) => all.some((one) => one.scrollWidth > one.clientWidth);
    assert.ok(
      !(await page.locator("html, dialog, #tray").evaluateAll(overflows)),
      `${name} overflows`,
    );
  }
}

/** What the command gives as approved, which is what is on the disk. */
export function approved(index, term) {
  const line = run("lookup", index, "--from", "en", "--to", "fr", "--format", "jsonl", term);
  return JSON.parse(line)
    .hits.filter(({ origin }) => origin === "approved")
    .map(({ term }) => term);
}
