// Many changes from two browsers, and many concepts.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  browse,
  button,
  changes,
  dialog,
  newPath,
  pair,
  run,
  sees,
  serve,
  settled,
  write,
} from "./support.js";

const STEPS = Number(process.env.STEPS ?? 200);
const NAMES = ["Reviewer A", "Reviewer B"];

/** Numbers below a bound, by the Park–Miller generator. */
function random(seed) {
  return (bound) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
}

/** Made-up words that differ enough to be told apart by their spelling. */
function words(count) {
  const next = random(7);
  const syllable = () => "bdfgklmnprstvz"[next(14)] + "aeiou"[next(5)];
  const all = new Set();
  while (all.size < count) all.add(Array.from({ length: 5 }, syllable).join(""));
  return [...all];
}

function build(concepts, open) {
  const [index, all] = [newPath(), words(concepts + open)];
  const rows = all.slice(open).map((word, at) => `C${at},${word},${word}e`);
  const list = (lang, ending) =>
    `${lang}=${write(
      `${lang}.txt`,
      all
        .slice(0, open)
        .map((word) => word + ending)
        .join("\n"),
    )}`;
  const glossary = write("made-up.csv", ["id,en,fr", ...rows].join("\n"));
  run(
    "build",
    index,
    glossary,
    "--terms",
    list("en", ""),
    "--terms",
    list("fr", "e"),
    "--model",
    "none",
  );
  return index;
}

/** Keeps each save that the page calls saved, with the label that it shows. */
const watchSaves = (page) =>
  page.evaluate(async () => {
    const queue = await import("./page/core/saves.js");
    window.saved = new Set();
    queue.saves.addEventListener(
      "progress",
      () => queue.lastSaved && window.saved.add(queue.lastSaved),
    );
  });

function shownAsSaved() {
  const text = (part) => part.textContent || (typeof part === "string" ? part : "");
  const made = [...window.saved].filter(({ change }) => change);
  return made.map(({ change, label }) => ({ change, label: label.map(text).join("") }));
}

test("after random work in two browsers and a restart, just what was shown as saved is stored", async (t) => {
  const server = await serve(t, build(3, 400));
  const pages = [await browse(t, server, "#review"), await browse(t, server, "#review")];
  const next = random(Number(process.env.SEED ?? 1));
  for (const [at, page] of pages.entries()) {
    await page.getByLabel("Your name").fill(NAMES[at]);
    await watchSaves(page);
    // One change in ten is made, and its answer lost.
    await page.route(/reviewer=/, async (route) => {
      if (next(10) > 0) return route.continue();
      await route.fetch().catch(() => {});
      await route.abort();
    });
  }

  async function review(page, keys) {
    await page.evaluate(() =>
      location.hash.startsWith("#review") ? 0 : (location.hash = "#review"),
    );
    await pair(page);
    await page.locator("#row").focus();
    await page.keyboard.type(keys);
  }
  async function edit(page, step) {
    await page.evaluate((id) => (location.hash = `#termbase?q=${id}`), `C${next(3)}`);
    await button(page, /^Open/).first().click();
    await button(page, "Edit").click();
    await page.getByRole("textbox", { name: "definition" }).fill(`Edit ${step}.`);
    await button(page, "Save").click();
    while ((await page.locator("dialog").count()) > 0) {
      await page.keyboard.press("Escape");
      if (await button(page, "Discard").isVisible()) await button(page, "Discard").click();
    }
  }
  const work = (page, step) =>
    next(8) === 0
      ? edit(page, step)
      : review(page, ["a", "a", "r", `cmot${step}\n`, "1", "u"][next(6)]);

  for (let step = 0; step < STEPS; step += 2) {
    if (step === 2 * Math.floor(STEPS / 4)) {
      await Promise.all(pages.map((page) => review(page, "aa")));
      await server.stop();
      await Promise.all(pages.map((page) => page.keyboard.type("ru")));
      await server.start();
    }
    await Promise.all(pages.map((page, at) => work(page, step + at)));
  }
  await Promise.all(pages.map(settled));

  const shown = new Map();
  for (const [at, page] of pages.entries()) {
    for (const { change, label } of await page.evaluate(shownAsSaved)) {
      assert.ok(!shown.has(change));
      shown.set(change, { who: NAMES[at], label });
    }
  }
  await server.stop();
  const stored = changes(server.index).filter(({ who }) => who);
  assert.ok(stored.length > 0.75 * STEPS, `${stored.length} changes`);
  assert.equal(stored.length, shown.size);
  for (const { change, who, action, after } of stored) {
    const { who: author, label } = shown.get(change);
    assert.ok(who === author && label.toLowerCase().startsWith(action), `${action}: ${label}`);
    const verdict = after.decisions.find((own) => own.verdict === `${action}ed`);
    if (verdict)
      assert.ok(label.endsWith(verdict.terms.map(({ text }) => text).join(" → ")), label);
  }
  run("check", server.index);
});

test("with many concepts, each view makes a few small requests", async (t) => {
  const count = Number(process.env.CONCEPTS ?? 100_000);
  const page = await browse(t, await serve(t, build(count, 20)), "#check");
  await sees(page, "Does it keep to the termbase?");
  let sizes = [];
  page.on("response", (reply) => sizes.push(Number(reply.headers()["content-length"])));
  const [word] = words(21).slice(20);
  const open = (hash) => page.evaluate((hash) => (location.hash = hash), hash);
  const views = {
    lookup: () => open(`#lookup?q=${word}`).then(() => sees(page, "made-up.csv")),
    termbase: () =>
      open("#termbase?order=changed").then(() =>
        sees(page, `${count.toLocaleString("en")} concepts`),
      ),
    concept: () =>
      button(page, /^Open/)
        .first()
        .click()
        .then(() => sees(dialog(page), "Imported")),
    history: async () => {
      await page.keyboard.press("Escape");
      await button(page, "History").click();
      await sees(dialog(page), "records in all");
      await page.keyboard.press("Escape");
    },
    review: () =>
      open("#review").then(() => page.locator("#row :is(.headword, .empty)").first().waitFor()),
    query: () => open(`#query?q=${word}`).then(() => sees(page.locator("#spans"), "approved")),
    check: async () => {
      await open("#check");
      await page.getByLabel("Source in English").fill(word);
      await page.getByLabel("Translation in French").fill("rien");
      await button(page, "Check").click();
      await sees(page, "1 finding");
    },
  };
  for (const [name, show] of Object.entries(views)) {
    sizes = [];
    await show();
    await page.waitForTimeout(300);
    t.diagnostic(`${name}: ${sizes.length} requests, ${Math.max(...sizes)} bytes at most`);
    assert.ok(sizes.length <= 12 && sizes.every((size) => size < 100_000), `${name}: ${sizes}`);
  }
});
