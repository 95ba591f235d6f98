// Each whole job that the page is for.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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
  MARKUP,
  newPath,
  opener,
  pair,
  press,
  reach,
  run,
  sample,
  sees,
  serve,
  settled,
  visit,
  write,
} from "./support.js";

const names = (page) => page.locator("tbody th .unseen + .line bdi").allTextContents();
const counts = (page, text) => sees(page.locator("#concept-table"), text);

test("a term is completed, looked up, and shown with its concept", async (t) => {
  const { page } = await visit(t, "");
  await sees(page, "What is it in French?");
  await inspect(page, "lookup-empty");
  await page.keyboard.type("wind tu");
  await page.getByRole("option", { name: "wind turbine" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const concept = page.getByRole("article", { name: "Concept W001" });
  await sees(concept, "A machine that turns wind into electricity.");
  assert.match(await concept.innerText(), /windmill\s+forbidden/);
  assert.match(await page.locator(".hits > li").first().innerText(), /éolienne[^]*approved\s+100%/);
  await inspect(page, "lookup");

  await page.getByRole("combobox", { name: "Term" }).fill("windmill");
  await page.keyboard.press("Enter");
  await sees(page, "The termbase forbids “windmill”. Use “wind turbine”.");
  await page.goBack();
  await page.locator(".notice.warning").waitFor({ state: "detached" });
  assert.equal(await page.getByRole("combobox", { name: "Term" }).inputValue(), "wind turbine");
});

test("a suggestion gives its reasons, and can be accepted", async (t) => {
  const { page, index } = await visit(t, "#lookup?from=en&to=fr&q=vibration+sensor");
  await page.getByRole("list", { name: "Evidence" }).getByText("for").first().waitFor();
  await sees(page, "In no concept yet");
  await inspect(page, "lookup-suggestion");
  await reach(button(page, "Accept capteur de vibrations"));
  await sees(page, "A person approved this translation.");
  assert.deepEqual(approved(index, "vibration sensor"), ["capteur de vibrations"]);
});

test("a right-to-left term keeps its direction", async (t) => {
  const { page } = await visit(t, "#lookup?from=en&to=ar&q=wind+energy");
  const term = page.locator(".hits bdi[lang=ar]").first();
  assert.equal(await term.evaluate((shown) => getComputedStyle(shown).direction), "rtl");
  await sees(page, "Power that is taken from the wind.");
  await button(page, "Swap the languages").click();
  await page.getByRole("combobox", { name: "Term" }).fill("طاقة الرياح (2)");
  await page.keyboard.press("Enter");
  await sees(page.locator(".hits"), "wind energy");
  await sees(page, "Power that is taken from the wind.");
  await inspect(page, "lookup-rtl");
  await page.getByRole("link", { name: "Termbase" }).click();
  await counts(page, "طاقة الرياح (2)");
  await inspect(page, "termbase-rtl");
});

test("markup stays text in every view", async (t) => {
  const { page } = await visit(t, "");
  await page.getByRole("combobox", { name: "Term" }).fill("<img");
  await page.getByRole("option", { name: MARKUP, exact: true }).click();
  await sees(page.locator(".hits"), "<b>gras</b>");
  await button(page, "Open concept X1").click();
  await sees(dialog(page), "<script>window.ran=1</script>");
  await button(page, "Remove").click();
  await sees(page.locator(".saved"), MARKUP);
  await button(page, "Undo").click();
  await settled(page);

  await page.getByRole("link", { name: "Try a query" }).click();
  await page.getByRole("textbox", { name: "Query" }).fill(MARKUP);
  await page.keyboard.press("Enter");
  await page.getByLabel("Why would a document be found?").fill(MARKUP);
  await sees(page.locator(".marked"), MARKUP);

  await page.getByRole("link", { name: "Check" }).click();
  await drop(page, { "a.csv": `en,fr\n${MARKUP} hub,<b>axe</b>\n` });
  await sees(page.locator(".finding"), "axe");

  await page.getByRole("link", { name: "Review" }).click();
  while (!(await pair(page))[0].includes("img")) await press(page, "s");
  assert.deepEqual(await pair(page), [`${MARKUP} tag`, `balise ${MARKUP}`]);
});

test("one command and the keyboard start a termbase, fill it from a file, and undo that", async (t) => {
  const server = await serve(t, newPath(), ["--writable", "--model", "none"]);
  const page = await browse(t, server, "");
  await sees(page, "The termbase has no concepts yet");
  await inspect(page, "termbase-empty");
  await page.getByRole("link", { name: "Review" }).click();
  await sees(page, "There are no terms yet");
  await inspect(page, "no-terms");
  await page.goBack();

  await page.getByLabel("Your name").fill("Reviewer A");
  await reach(button(page, "Add a concept"));
  await page.keyboard.type("hub");
  await reach(page.getByLabel("Language of new term 2"), null);
  await page.keyboard.type("de");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Nabe");
  await inspect(page, "concept-new");
  await page.keyboard.press("Enter");
  await sees(page, "no terms in “en” (English) or “de” (German)");
  await reach(button(page, "Add it"));
  await counts(page, "1 concept");

  const choosing = page.waitForEvent("filechooser");
  await reach(button(page, "Import a file"));
  const glossary = "Wind terms\n\nID;English;German;French\n1;blade;Blatt;pale\n2;tower;Turm;\n";
  await (await choosing).setFiles(write("wind.csv", glossary));
  await sees(dialog(page), "2 new concepts");
  await sees(dialog(page), "New to the termbase: French (fr).");
  await inspect(page, "import");
  assert.equal(changes(server.index).length, 1);
  await reach(button(page, "Import wind.csv"));
  await counts(page, "3 concepts");
  const [{ who, files }] = changes(server.index);
  assert.deepEqual({ who, files }, { who: "Reviewer A", files: ["wind.csv"] });

  await reach(button(page, "History"));
  await reach(button(page, "Undo change 2"));
  await sees(dialog(page), "Undid change 2");
  await inspect(page, "history");
  await page.keyboard.press("Escape");
  await counts(page, "1 concept");
});

test("a dropped file is previewed, and its faults and conflicts are settled in the dialog", async (t) => {
  const { page, index } = await visit(t, "#termbase");
  await counts(page, "page 1 of");
  await drop(page, { "parts.csv": "id,en,fr\n1,yaw ring,couronne\n2,slip ring,bague\n" });
  await button(page, "Import parts.csv").click();
  await settled(page);
  run("edit", index, "--id", "1", "--rename", "fr=couronne", "couronne dentée");

  await drop(page, { "parts.csv": "id,en,fr\n1,yaw ring,couronne d'orientation\n" });
  await sees(dialog(page).getByRole("alert"), "couronne dentée");
  await inspect(page, "import-conflict");
  await page.getByLabel("If both have changed one thing").selectOption("file");
  await page.getByLabel("Remove the source's concepts").check();
  await sees(dialog(page), "1 removed concept");
  await page.getByText("How to read the file").click();
  await inspect(page, "import-changes");

  // What is confirmed must be what was shown.
  run("edit", index, "--id", "2", "--definition", "It carries current.");
  await button(page, "Import parts.csv").click();
  await sees(page.locator(".refused"), "would no longer do what was shown");
  assert.equal(concept(index, "2").id, "2");
  await button(page, "Look again").click();
  await button(page, "Import parts.csv").click();
  await settled(page);
  assert.deepEqual(approved(index, "yaw ring"), ["couronne d'orientation"]);
  assert.throws(() => concept(index, "2"));

  await drop(page, { "more.txt": "rotor lock\nhand crank\n" });
  await sees(dialog(page), "no header names the languages");
  await page.getByLabel("A plain list in this language").fill("en");
  await sees(dialog(page), "2 unpaired terms");
});

test("the termbase is searched, filtered and sorted", async (t) => {
  const { page, server } = await visit(t, "#termbase?from=en&to=fr");
  await counts(page, "page 1 of");
  await inspect(page, "termbase");
  const first = await names(page);
  assert.deepEqual(
    first.slice(1),
    first.slice(1).toSorted((a, b) => a.localeCompare(b)),
  );
  await reach(button(page, "Next"));
  await counts(page, "page 2 of");

  await page.getByLabel("Search").fill("EOLIENNE");
  await page.keyboard.press("Enter");
  await page.getByRole("row", { name: /wind energy/ }).waitFor();
  await page.locator("[name=status]").selectOption("forbidden");
  await counts(page, /^1 concept$/);
  assert.deepEqual(await names(page), ["wind turbine"]);
  await page.locator("#source").selectOption("awkward.csv");
  await sees(page, "No concept fits");
  await inspect(page, "termbase-no-match");

  await page.goto(`${server.url}/#termbase?source=awkward.csv&lacks=ar&days=7`);
  await counts(page, /^1 concept$/);
  assert.deepEqual(await names(page), [MARKUP]);
  await fetch(`${server.url}/v1/concepts?id=W001`, {
    method: "PATCH",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ edits: [{ op: "definition", text: "It makes power." }] }),
  });
  await page.goto(`${server.url}/#termbase?order=changed`);
  await page.locator("tbody tr:first-child").filter({ hasText: "wind turbine" }).waitFor();
});

test("a concept is edited, merged and removed from the keyboard, and each is undone", async (t) => {
  const { page, index } = await visit(t, "#termbase?from=en&to=fr&q=wind");
  const original = concept(index, "W001");
  await reach(opener(page, "wind turbine"));
  await reach(button(page, "Edit"));
  await page.getByRole("textbox", { name: "definition" }).fill("It makes power.");
  await page.getByLabel("Status of aérogénérateur").selectOption("deprecated");
  await page.getByLabel("Spanish term turbina eólica").fill("");
  await page.getByLabel("Text of new term 1").fill("éolienne");
  await page.keyboard.press("Enter");
  await sees(dialog(page).getByRole("alert"), 'The concept already has "éolienne".');
  await inspect(page, "concept-editing");
  await page.getByLabel("Text of new term 1").fill("turbine éolienne");
  await page.keyboard.press("Enter");
  await sees(page.locator(".history ins"), "turbine éolienne");
  await inspect(page, "concept");
  const kept = concept(index, "W001").terms.filter(({ lang }) => ["fr", "es"].includes(lang));
  assert.deepEqual(
    kept.map(({ text, status = "" }) => `${text} ${status}`.trim()),
    ["éolienne preferred", "aérogénérateur deprecated", "turbine éolienne", "aerogenerador"],
  );
  await reach(button(page, /Undo change/).first());
  await sees(page.locator(".definition"), "A machine that turns wind");
  assert.deepEqual(concept(index, "W001"), original);

  await reach(button(page, "Remove"));
  await opener(page, "wind turbine").waitFor({ state: "detached" });
  await reach(button(page, "Undo"));
  await reach(page.getByLabel("Choose wind turbine", { exact: true }), "Space");
  await reach(page.getByLabel("Choose wind energy", { exact: true }), "Space");
  await inspect(page, "termbase-merging");
  await reach(button(page, "Merge"));
  await settled(page);
  assert.ok(concept(index, "W001").terms.some(({ text }) => text === "wind energy"));
  await reach(button(page, "Undo"));
  await settled(page);
  await opener(page, "wind energy").waitFor();
  assert.deepEqual(concept(index, "W001"), original);
});

test("a review is done from the keyboard, and downloaded", async (t) => {
  const { page, index } = await visit(t, "#review?from=en&to=fr&order=surest");
  await pair(page);
  const before = parseInt(await page.locator("#progress").innerText());
  await page.getByLabel("Your name").fill("Reviewer A");
  await reach(button(page, "Accept"), null);

  const accepted = await press(page, "a");
  assert.deepEqual(approved(index, accepted[0]), [accepted[1]]);
  await sees(page, `${before + 1} terms approved`);

  const rejected = await press(page, "r");
  const lookup = ["lookup", index, "--from", "en", "--to", "fr", "-k1", "--format", "tsv"];
  const first = () => run(...lookup, rejected[0]).split("\t")[1];
  assert.notEqual(first(), rejected[1]);
  await press(page, "u");
  assert.deepEqual([await pair(page), first()], [rejected, rejected[1]]);
  await press(page, "s");

  await page.keyboard.press("c");
  await page.keyboard.type("un terme à part");
  await inspect(page, "review");
  const corrected = await press(page, "Enter");
  assert.deepEqual(approved(index, corrected[0]), ["un terme à part"]);

  const runnerUp = await page.locator(".runners-up bdi").first().innerText();
  const [source] = await press(page, "1");
  assert.deepEqual(approved(index, source), [runnerUp]);
  await press(page, "u");
  assert.deepEqual(approved(index, source), []);

  await reach(page.getByRole("link", { name: "Termbase" }));
  await reach(button(page, "Download"));
  await page.getByLabel("Format").selectOption("jsonl");
  const downloading = page.waitForEvent("download");
  await reach(button(dialog(page), "Download"));
  const file = await downloading;
  assert.equal(file.suggestedFilename(), "termbase.jsonl");
  assert.match(readFileSync(await file.path(), "utf8"), /un terme à part.*Reviewer A/);
});

test("the queue begins with what matters, has other orders, and ends", async (t) => {
  const index = sample();
  const example = "Inspect the hydraulic pump each spring.";
  const fields = Object.entries({ frequency: "40", context: example }).map(([name, value]) => ({
    name,
    value,
  }));
  const found = { id: "F1", terms: [{ lang: "en", text: "hydraulic pump", fields }] };
  run("add", index, write("found.jsonl", JSON.stringify(found)));
  run("add", index, "--terms", `fr=${write("found.txt", "pompe hydraulique")}`);
  const page = await browse(t, await serve(t, index), "#review?from=en&to=fr");
  assert.equal((await pair(page))[0], "hydraulic pump");
  await sees(page, example);
  await inspect(page, "review-example");

  const sureness = async (order) => {
    await page.getByLabel("Order").selectOption(order);
    return parseInt(await page.locator(".sides .figure").innerText());
  };
  assert.ok(Math.abs((await sureness("instructive")) - 50) < (await sureness("surest")) - 50);
  await page.getByLabel("From language").selectOption("de");
  await page.getByLabel("To language").selectOption("es");
  await sees(page.locator("#row"), "Nothing left to review");
  await inspect(page, "review-empty");
});

test("all sure suggestions are accepted after a preview, as one change", async (t) => {
  const { page, index } = await visit(t, "#review?from=en&to=fr&order=surest");
  await press(page, "a");
  const [source, target] = await pair(page);
  const before = changes(index).length;
  await reach(button(page, /Accept all/));
  await page.getByLabel("The least confidence").fill("80");
  const flags = ["--from", "en", "--to", "fr", "--min-confidence", "0.8", "--dry-run"];
  const count = run("approve", index, ...flags)
    .split("\n")
    .filter((line) => /\d\.\d\d/.test(line)).length;
  await button(page, `Accept ${count} pairs`).waitFor();
  await inspect(page, "review-accept-all");
  assert.equal(changes(index).length, before);
  await reach(button(page, `Accept ${count} pairs`));
  await settled(page);
  assert.deepEqual([approved(index, source), changes(index).length], [[target], before + 1]);
  await page.locator(".headword", { hasText: source }).waitFor({ state: "detached" });
  // The key must not reach past the bulk change, to the single one before it.
  await page.keyboard.press("u");
  await settled(page);
  assert.equal(changes(index).length, before + 1);
  await reach(button(page.locator("#tray"), "Undo"));
  await settled(page);
  assert.deepEqual(approved(index, source), []);
});

test("a pasted pair and dropped files are checked, with the findings marked", async (t) => {
  const { page } = await visit(t, "#check?from=en&to=fr", []);
  await sees(page, "Does it keep to the termbase?");
  await inspect(page, "check-empty");
  await reach(page.getByLabel("Source in English"), null);
  await page.keyboard.type("Grease the hubs of the wind turbine.");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Graissez les axes de l’éolienne.");
  await reach(button(page, "Check"));
  await sees(page, "Translate “hub” as “moyeu”");
  assert.equal(await page.locator(".finding mark").first().innerText(), "hubs");
  await inspect(page, "check");

  await page.getByLabel("From language").selectOption("fr");
  await page.getByLabel("To language").selectOption("en");
  await drop(page, {
    "fr.json": '{"start": "Démarrer l’éolienne", "hub": "Le moyeu"}',
    "en.json": '{"start": "Start the windmills", "hub": "The hub"}',
  });
  await sees(page, "“windmill” is forbidden. Write “wind turbine”.");
  assert.deepEqual(await page.locator(".faulty mark").first().innerText(), "windmills");
  await inspect(page, "check-file");
  await drop(page, { "good.tsv": "fr\ten\nLe moyeu\tThe hub\n" });
  await sees(page, "No findings");
  await inspect(page, "check-clean");
  await drop(page, { "broken.xlf": "<xliff><file" });
  await sees(page.getByRole("alert"), "broken.xlf");
});

test("a query is drawn, and a document is tried against it", async (t) => {
  const { page } = await visit(t, "#query?from=en&to=fr");
  await page.getByRole("textbox", { name: "Query" }).fill("wind turbine +gearbox repair -offshore");
  await page.keyboard.press("Enter");
  const span = page.getByRole("article", { name: "Span wind turbine", exact: true });
  assert.match(await span.innerText(), /éolienne\s+approved\s+1\.00/);
  await sees(page.getByRole("article", { name: "Span offshore" }), "excluded");

  const document = page.getByLabel("Why would a document be found?");
  await document.fill("La tour de l’éolienne");
  await sees(page, "Left out: it lacks the required “gearbox”");
  await document.fill("Changer les multiplicateurs de l’éolienne");
  await sees(page, "Found: it matches");
  assert.deepEqual(await page.locator(".marked mark").allTextContents(), [
    "multiplicateurs",
    "éolienne",
  ]);
  await inspect(page, "query");
  await page.getByText("The request for OpenSearch").click();
  assert.ok(JSON.parse(await page.locator("pre").innerText()).query.bool.must_not.length > 0);
});

test("documents are ranked beside the untranslated query's, and follow each decision", async (t) => {
  const documents = [
    ["a", "Entretien du moyeu", "Graissez le moyeu de l’éolienne chaque printemps."],
    ["b", "Le hub USB", "Quatre ports pour le bureau."],
    ["c", "Noyau central", "Il porte les pales du rotor."],
  ].map(([sku, title, text]) => JSON.stringify({ sku, title, text }));
  const host = ["--documents", write("shop.jsonl", documents.join("\n")), "--lang", "fr"];
  const flags = ["--writable", ...host, "--field", "title^2", "--field", "text", "--id", "sku"];
  const { page } = await visit(t, "#query?from=en&to=fr&q=hub", flags);
  const [translated, untranslated] = ["With termbridge", "Untranslated"].map((name) =>
    page.getByRole("list", { name }),
  );
  await sees(translated, "Entretien du moyeu");
  assert.equal(await translated.locator("mark").first().innerText(), "moyeu");
  assert.deepEqual(await untranslated.locator("mark").allTextContents(), ["hub"]);
  await inspect(page, "query-documents");

  await reach(button(page, "Add an alternative for hub"));
  await page.keyboard.type("noyau");
  await inspect(page, "query-adding");
  await page.keyboard.press("Enter");
  await sees(translated, "Noyau central");
  await reach(button(page, "Reject moyeu for hub"));
  await translated.getByText("Entretien du moyeu").waitFor({ state: "detached" });
  await reach(button(page, "Undo"));
  await sees(translated, "Entretien du moyeu");
});

test("a read-only server offers no changes", async (t) => {
  const { page } = await visit(t, "#termbase?q=hub", []);
  await opener(page, "hub").click();
  await sees(dialog(page), "Imported");
  assert.equal(await button(page, /Edit|Remove|Undo|Add a|Import/).count(), 0);
  await page.keyboard.press("Escape");
  await drop(page, { "more.csv": "en,fr\na,b" });
  await sees(dialog(page), "This server is read-only.");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Review" }).click();
  await pair(page);
  assert.ok(await button(page, "Accept").isDisabled());
  await inspect(page, "review-read-only");
});

test("a page of another origin can neither read nor write", async (t) => {
  const {
    page,
    server: { url },
    index,
  } = await visit(t, "");
  const other = await visit(t, "");
  // The test's own document, since the server's pages may not fetch from elsewhere at all.
  await other.page.route("**/elsewhere", (route) =>
    route.fulfill({ contentType: "text/html", body: "" }),
  );
  other.page.removeAllListeners("request");
  await other.page.goto(`${other.server.url}/elsewhere`);
  const body = JSON.stringify({
    from: "en",
    to: "fr",
    source: "spare part",
    target: "x",
    decision: "accept",
  });
  const outcomes = await other.page.evaluate(
    ([url, body]) => {
      const json = { "Content-Type": "application/json" };
      const attempts = [
        fetch(`${url}/v1/index`),
        fetch(`${url}/v1/decisions`, { method: "POST", headers: json, body }),
        fetch(`${url}/v1/decisions`, { method: "POST", mode: "no-cors", body }),
      ];
      return Promise.allSettled(attempts).then((all) => all.map(({ status }) => status));
    },
    [url, body],
  );
  assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
  assert.deepEqual(approved(index, "spare part"), []);
  await sees(page, "What is it in French?");
});
