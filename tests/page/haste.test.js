// The page under haste, beside other people, and over a bad connection.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  approved,
  browse,
  button,
  changes,
  concept,
  dialog,
  drop,
  inspect,
  newPath,
  pair,
  press,
  reach,
  run,
  sees,
  serve,
  settled,
  visit,
  write,
} from "./support.js";

const REVIEW = "#review?from=en&to=fr&order=surest";
const CHANGES = /v1\/(decisions|undo|concepts)\?.*reviewer=/;

/** Keeps the page's changes from the server, until the function that it gives is called. */
async function holdChanges(page) {
  let resolve;
  const promise = new Promise((release) => (resolve = release));
  await page.route(CHANGES, (route) => promise.then(() => route.continue()).catch(() => {}));
  return resolve;
}

/** The server makes each change, and the first answer to each never arrives. */
async function dropReplies(page) {
  const seen = new Set();
  await page.route(CHANGES, async (route) => {
    const key = route.request().headers()["idempotency-key"];
    if (seen.has(key)) return route.continue();
    seen.add(key);
    await route.fetch();
    await route.abort();
  });
}

async function edit(page, definition) {
  await button(page, "Open concept W001").click();
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "definition" }).fill(definition);
}

const TURBINE = "#lookup?from=en&to=fr&q=wind+turbine";

for (const name of ["", "Reviewer A"]) {
  test(`two tabs named "${name}" are dealt different pairs`, async (t) => {
    const { page, server, index } = await visit(t, "");
    const tabs = [page, await browse(t, server, "")];
    const before = changes(index).length;
    for (const tab of tabs) {
      await tab.getByLabel("Your name").fill(name);
      await tab.goto(`${server.url}/${REVIEW}`);
      await pair(tab);
      await tab.locator("#row").focus();
    }
    const sources = new Set();
    for (let turn = 0; turn < 10; turn++) sources.add((await press(tabs[turn % 2], "a"))[0]);
    assert.deepEqual([sources.size, changes(index).length], [10, before + 10]);
  });
}

test("a decision on a pair that was decided meanwhile says so, and asks", async (t) => {
  const { page, server, index } = await visit(t, REVIEW);
  const [source, target] = await pair(page);
  const other = await browse(t, server, `#lookup?from=en&to=fr&q=${source}`);
  await button(other, `Reject ${target}`).click();
  await settled(other);
  await press(page, "a");
  await sees(page.locator(".refused"), "was rejected meanwhile");
  await inspect(page, "review-conflict");
  assert.deepEqual(approved(index, source), []);
  await reach(button(page, "Decide anyway"));
  await settled(page);
  assert.deepEqual(approved(index, source), [target]);
});

test("a tab that is left gives its pairs back", async (t) => {
  const { page, server } = await visit(t, REVIEW);
  const shown = await pair(page);
  await page.goto(`${server.url}/health`);
  const first = async () =>
    (await (await fetch(`${server.url}/v1/review?from=en&to=fr&k=1&session=a`)).json()).rows[0]
      .source;
  for (let tries = 0; (await first()) !== shown[0]; tries++) assert.ok(tries < 500);
});

test("the second of two editors is shown the conflict, and keeps their text", async (t) => {
  const { page, server, index } = await visit(t, TURBINE);
  const other = await browse(t, server, TURBINE);
  await edit(page, "Mine.");
  await edit(other, "Theirs.");
  await button(other, "Save").click();
  await settled(other);
  await button(page, "Save").click();
  await sees(dialog(page).locator(".definition"), "Theirs.");
  await inspect(page, "concept-conflict");
  assert.equal(await page.getByRole("textbox", { name: "definition" }).inputValue(), "Mine.");
  assert.match(run("show", index, "--id", "W001"), /Theirs/);
  await button(page, "Save").click();
  await sees(page.locator(".definition"), "Mine.");
});

test("an edit that is refused after its dialog was closed can be taken up again", async (t) => {
  const { page, index } = await visit(t, TURBINE);
  await edit(page, "Mine.");
  const release = await holdChanges(page);
  await button(page, "Save").click();
  await sees(dialog(page), "Saving…");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  run("edit", index, "--id", "W001", "--definition", "Theirs.");
  release();
  await button(page, "Edit again").click();
  assert.equal(await page.getByRole("textbox", { name: "definition" }).inputValue(), "Mine.");
});

test("undo gives back just its step, with the earlier author, though every reply is lost once", async (t) => {
  const { page, server, index } = await visit(t, "#query?from=en&to=fr&q=vibration+sensor");
  const accepted = { from: "en", to: "fr", source: "vibration sensor", target: "capteur" };
  await fetch(`${server.url}/v1/decisions?reviewer=Reviewer+B`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...accepted, decision: "accept" }),
  });
  await page.reload();
  await page.getByLabel("Your name").fill("Reviewer A");
  const stored = async () => [
    await (await fetch(`${server.url}/v1/decisions`)).json(),
    concept(index, "W001"),
  ];
  const original = await stored();
  assert.match(JSON.stringify(original), /Reviewer B/);
  await dropReplies(page);

  const steps = [
    () => button(page, "Reject capteur for vibration sensor").click(),
    async () => {
      await page.goto(`${server.url}/${TURBINE}`);
      await edit(page, "Mine.");
      await button(page, "Save").click();
      await sees(page.locator(".definition"), "Mine.");
      await page.keyboard.press("Escape");
    },
    async () => {
      await button(page, "Open concept W001").click();
      await button(page, "Remove").click();
    },
    async () => {
      await page.goto(`${server.url}/${REVIEW}`);
      await page.locator("#row").focus();
      await press(page, "a");
    },
  ];
  for (const step of steps) {
    const before = changes(index).length;
    await step();
    await settled(page);
    assert.notDeepEqual(await stored().catch(() => "removed"), original);
    await button(page.locator("#tray"), "Undo").click();
    await settled(page);
    assert.deepEqual([await stored(), changes(index).length], [original, before + 2]);
  }
});

test("a step is undone and taken otherwise before the first has been answered", async (t) => {
  const { page, index } = await visit(t, REVIEW);
  const [source] = await pair(page);
  const release = await holdChanges(page);
  for (const key of "aurua") await page.keyboard.press(key);
  release();
  await settled(page);
  const actions = changes(index)
    .slice(0, 5)
    .map(({ action }) => action);
  assert.deepEqual(actions.reverse(), ["accept", "undo", "reject", "undo", "accept"]);
  assert.equal(approved(index, source).length, 1);
});

test("undo after a refused step takes back no earlier one", async (t) => {
  const { page, index } = await visit(t, REVIEW);
  const [first] = await press(page, "a");
  await page.keyboard.press("c");
  await page.getByLabel("The right translation").fill("x".repeat(5000));
  const refused = await press(page, "Enter");
  await sees(page, "Not saved.");
  await press(page, "u");
  await page.locator(".save.refused").waitFor({ state: "detached" });
  assert.deepEqual([await pair(page), approved(index, first).length], [refused, 1]);
});

test("the pair on show follows an undo and a redo in the tray", async (t) => {
  const { page } = await visit(t, REVIEW);
  const decided = await press(page, "a");
  await button(page.locator("#tray"), "Undo").click();
  assert.deepEqual(await pair(page), decided);
  await button(page, "Redo").click();
  await settled(page);
  assert.notDeepEqual(await pair(page), decided);
});

test("a typed correction outlasts another view, and is what Accept saves", async (t) => {
  const { page, index } = await visit(t, REVIEW);
  const [source] = await pair(page);
  await page.getByLabel("To language").focus();
  await page.keyboard.type("cun autre terme");
  await page.getByRole("link", { name: "Check" }).click();
  await page.goBack();
  await button(page, "Accept").click();
  await settled(page);
  assert.deepEqual(approved(index, source), ["un autre terme"]);
});

test("an edit is saved though one of its terms was removed meanwhile, or takes another's place", async (t) => {
  const { page, index } = await visit(t, TURBINE);
  await edit(page, "Mine.");
  await page.getByLabel("English term windmill").fill("wind mill");
  await page.getByLabel("French term éolienne").fill("aérogénérateur");
  await page.getByLabel("French term aérogénérateur").fill("");
  run("edit", index, "--id", "W001", "--remove", "en=windmill");
  await button(page, "Save").click();
  await sees(page, "has been changed meanwhile");
  await button(page, "Save").click();
  await sees(page.locator(".definition"), "Mine.");
  const texts = concept(index, "W001").terms.map(({ text }) => text);
  assert.deepEqual(texts.slice(0, 4), [
    "wind turbine",
    "wind mill",
    "aérogénérateur",
    "Windenergieanlage",
  ]);
});

test("a double click or a held key is one decision", async (t) => {
  const { page, server, index } = await visit(t, REVIEW);
  const hold = async (key) => {
    for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down(key);
    await page.keyboard.up(key);
  };
  const ways = [
    () => button(page, "Reject").dblclick({ delay: 120 }),
    () => hold("Enter"),
    () => hold("a"),
    async () => {
      await hold("c");
      assert.equal(
        await page.getByLabel("The right translation").inputValue(),
        (await pair(page))[1],
      );
      await hold("Enter");
    },
    async () => {
      await page.goto(`${server.url}/#lookup?from=en&to=fr&q=vibration+sensor`);
      await button(page, /^Reject/)
        .first()
        .dblclick({ delay: 200 });
    },
  ];
  for (const decide of ways) {
    const before = changes(index).length;
    await pair(page);
    await decide();
    await settled(page);
    assert.equal(changes(index).length, before + 1, String(decide));
  }
});

test("a correction that is typed during a save is text, and loses no key", async (t) => {
  const { page, index } = await visit(t, REVIEW);
  const before = changes(index).length;
  const [first] = await pair(page);
  const release = await holdChanges(page);
  await page.keyboard.press("a");
  const [second] = await pair(page);
  await page.keyboard.type("carrus ar");
  release();
  await settled(page);
  await page.keyboard.type("ras 1");
  await press(page, "Enter");
  assert.equal(approved(index, first).length, 1);
  assert.deepEqual(
    [approved(index, second), changes(index).length],
    [["arrus arras 1"], before + 2],
  );
});

test("a slow save shows as pending, times out in sight of any view, and is made once", async (t) => {
  const { page, index } = await visit(t, REVIEW);
  await page.clock.install();
  const [source, target] = await pair(page);
  const before = changes(index).length;
  const release = await holdChanges(page);
  await page.keyboard.press("a");
  await sees(page.locator(".pending"), source);
  await inspect(page, "saving");
  await page.getByRole("link", { name: "Termbase" }).click();
  await sees(page, "page 1 of");
  await page.clock.fastForward(21_000);
  await sees(page.locator(".stalled"), "has not answered in time");
  await inspect(page, "saving-stalled");
  await page.setViewportSize({ width: 360, height: 640 });
  const { y, height } = await page.locator(".stalled").boundingBox();
  assert.ok(y >= 0 && y + height <= 640);
  await button(page, "History").click();
  await sees(dialog(page), "Not saved yet.");
  release();
  await settled(page);
  assert.deepEqual([approved(index, source), changes(index).length], [[target], before + 1]);
});

test("changes wait for a server that is down, and leaving the page asks", async (t) => {
  const { page, server, index } = await visit(t, REVIEW);
  const [source, target] = await pair(page);
  await server.stop();
  await page.keyboard.press("a");
  await sees(page.locator(".stalled"), "The server does not answer");
  await inspect(page, "review-offline");
  const asking = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asking).dismiss();
  await server.start();
  await settled(page);
  assert.deepEqual(approved(index, source), [target]);
});

test("an unsaved edit is kept until the user agrees to lose it", async (t) => {
  const { page } = await visit(t, "");
  await page.getByRole("combobox", { name: "Term" }).fill("wind turbine");
  await page.keyboard.press("Enter");
  await edit(page, "Mine.");
  const typed = () => page.locator("dialog textarea").first().inputValue();
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("Escape");
  await sees(page, "Discard your changes?");
  await inspect(page, "concept-discard");
  await button(page, "Go on editing").click();
  await page.goBack();
  const asking = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asking).dismiss();
  assert.equal(await typed(), "Mine.");
  await button(page, "Cancel").click();
  await button(page, "Discard").click();
  await page.locator("dialog textarea").first().waitFor({ state: "detached" });
});

test("a query and its options outlast a change of language, another view and a shared address", async (t) => {
  const { page, server } = await visit(t, "#query?from=en&to=fr");
  await page.getByRole("textbox", { name: "Query" }).fill("wind turbine");
  await page.getByLabel("Require every word").check();
  await page.getByLabel("Use the whole query").uncheck();
  await page.getByLabel("To language").selectOption("de");
  await page.getByRole("link", { name: "Review" }).click();
  await page.getByRole("link", { name: "Try a query" }).click();
  await sees(page.locator("#spans"), "Windenergieanlage");
  const shared = await browse(t, server, new URL(page.url()).hash);
  await sees(shared.locator("#spans"), "required");
  assert.equal(await shared.getByRole("textbox", { name: "Query" }).inputValue(), "wind turbine");
  assert.equal(await shared.getByLabel("Use the whole query").isChecked(), false);
  assert.equal(await shared.getByLabel("To language").inputValue(), "de");

  await page.goto(`${server.url}/#lookup?from=en&to=it&q=hub`);
  await sees(page, "The index has no terms in Italian.");
  assert.equal(await page.getByLabel("To language").inputValue(), "it");
  await inspect(page, "unknown-language");
  await page.getByLabel("To language").selectOption("fr");
  await sees(page.locator(".hits"), "moyeu");
  await page.getByRole("combobox", { name: "Term" }).fill("wind turbine");
  await page.getByLabel("To language").selectOption("es");
  await sees(page.locator(".hits"), "aerogenerador");
});

test("the first English term of a German index leaves the direction as it was", async (t) => {
  const index = newPath();
  run("build", index, "--terms", `de=${write("de.txt", "Generator\nRotor")}`, "--model", "none");
  const server = await serve(t, index);
  const page = await browse(t, server, "#lookup?q=generator");
  await button(page, "Accept Generator").click();
  await sees(page, "A person approved this translation");
  for (const hash of [new URL(page.url()).hash, ""]) {
    const again = await browse(t, server, hash);
    await sees(again, "3 terms");
    const chosen = ["From language", "To language"].map((name) =>
      again.getByLabel(name).inputValue(),
    );
    assert.deepEqual(await Promise.all(chosen), ["en", "de"]);
  }
});

test("a mistyped tag adds no language without a question", async (t) => {
  const { page, index } = await visit(t, TURBINE);
  await edit(page, "Mine.");
  await page.getByLabel("Language of new term 1").fill("fe");
  await page.getByLabel("Text of new term 1").fill("pala eolica");
  await page.keyboard.press("Enter");
  await sees(page, "“fe” (no known language)");
  await inspect(page, "concept-new-language");
  await page.keyboard.press("Enter");
  await page.getByLabel("Language of new term 1").fill("it");
  assert.doesNotMatch(JSON.stringify(concept(index, "W001")), /pala eolica/);
  await button(page, "Save").click();
  await button(page, "Add it").click();
  await sees(dialog(page).locator("dl"), "Italian");
});

test("a token is asked for, and again when the server's has changed", async (t) => {
  const flags = ["--writable", "--token-file", write("token.txt", "open-sesame\n")];
  const { page, server, index } = await visit(t, REVIEW, flags);
  const signIn = async (token) => {
    await page.getByLabel("Token", { exact: true }).fill(token);
    await page.keyboard.press("Enter");
  };
  await signIn("wrong");
  await sees(page, "The server does not take the token");
  await inspect(page, "token");
  await signIn("open-sesame");
  const [source, target] = await pair(page);
  await server.stop();
  write("token.txt", "another");
  await server.start();
  await page.keyboard.press("a");
  await signIn("another");
  await settled(page);
  assert.deepEqual(approved(index, source), [target]);
});

test("a download that leaves rejections out says so", async (t) => {
  const { page } = await visit(t, REVIEW);
  await press(page, "r");
  await page.getByRole("link", { name: "Termbase" }).click();
  await button(page, "Download").click();
  for (const [format, says] of [
    ["csv", 1],
    ["jsonl", 0],
    ["tbx", 1],
  ]) {
    await page.getByLabel("Format").selectOption(format);
    await button(dialog(page), "Download").click();
    await sees(page, `termbase.${format} is downloaded.`);
    assert.equal(await page.getByText("and so any rejections").count(), says, format);
  }
  await inspect(page, "download");
});

test("a pasted document matches exactly when a search would find it", async (t) => {
  const { page, server, index } = await visit(t, "");
  const texts = [
    "Le moyeu de l’éolienne",
    "La pale et le moyeu",
    "Une pale de rotor",
    "Le rotor a une pale",
    "La tour",
  ];
  const host = write(
    "texts.jsonl",
    texts.map((text, id) => JSON.stringify({ id, text })).join("\n"),
  );
  const flags = [
    "--from",
    "en",
    "--to",
    "fr",
    "--field",
    "text",
    "--id",
    "id",
    "--format",
    "jsonl",
  ];
  const outcomes = new Set();
  for (const q of [
    '"rotor blade"',
    "+hub -blade",
    "+(tower blade) -rotor",
    "hub^3 tower^0.1",
    "tower hub -(+hub +blade)",
  ]) {
    const ids = JSON.parse(run("search", index, host, ...flags, "--", q)).hits.map(({ id }) => id);
    await page.goto(`${server.url}/#query?${new URLSearchParams({ from: "en", to: "fr", q })}`);
    await page.getByRole("img", { name: `The spans of ${q}` }).waitFor();
    for (const [id, text] of texts.entries()) {
      await page.getByLabel("Why would a document be found?").fill(text);
      await sees(page.locator(".marked"), text);
      const isFound = (await page.locator("#verdict strong").innerText()).startsWith("Found");
      assert.equal(isFound, ids.includes(String(id)), `${q} in ${text}`);
      outcomes.add(isFound);
    }
  }
  assert.equal(outcomes.size, 2);
});

test("at a width of 360, Tab stays on the screen and Escape leaves every dialog and field", async (t) => {
  const { page, server } = await visit(t, "#termbase?from=en&to=fr&q=hub");
  await page.setViewportSize({ width: 360, height: 640 });
  const focused = () =>
    page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  async function tabThrough() {
    const seen = new Set();
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      const { left, right, top, bottom } = await page.evaluate(() =>
        document.activeElement.getBoundingClientRect().toJSON(),
      );
      assert.ok(left >= 0 && right <= 360 && bottom > 0 && top < 640, await focused());
      seen.add(await focused());
    }
    assert.ok(seen.size > 2);
  }
  const visitDialog = async (name, inside = async () => {}) => {
    await reach(button(page, new RegExp(`^${name}`)).first());
    await tabThrough();
    await inside();
    await page.keyboard.press("Escape");
    assert.ok((await focused()).startsWith(name), name);
  };
  await tabThrough();
  for (const name of ["Add a concept", "History", "Download"]) await visitDialog(name);
  await visitDialog("Open hub", () => visitDialog("Edit"));
  await drop(page, { "more.csv": "en,fr\nyaw ring,couronne" });
  await button(page, "Import more.csv").waitFor();
  await tabThrough();
  await page.keyboard.press("Escape");

  await page.goto(`${server.url}/${REVIEW}`);
  await pair(page);
  await visitDialog("Accept all…");
  await page.keyboard.type("cmoy");
  await page.getByRole("option", { name: "moyeu" }).waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  assert.ok(await page.getByLabel("The right translation").isHidden());
  for (const view of ["review?", "lookup?q=hub", "check?", "query?q=hub"]) {
    await page.goto(`${server.url}/#${view}`);
    await tabThrough();
  }
});
