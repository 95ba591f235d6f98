import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { approved, inspect, MARKUP, run, visit, write } from "./support.js";

const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();
const pair = (page) => page.locator(".headword").allTextContents();

/** Presses a key, and waits for the next pair to review. */
async function press(page, key) {
  const [source] = await pair(page);
  await page.keyboard.press(key);
  await page.waitForFunction((last) => {
    const shown = document.querySelector(".headword");
    return shown && shown.textContent !== last;
  }, source);
}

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
  await page.getByRole("button", { name: "Accept" }).first().click();
  await sees(page, "A person approved this translation.");
  assert.deepEqual(approved(index, "vibration sensor"), ["capteur de vibrations"]);
});

test("a concept is edited, and a faulty edit loses nothing that was typed", async (t) => {
  const { page, index } = await visit(t, "#lookup?from=en&to=fr&q=wind+turbine");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: "definition" }).fill("It makes power.");
  await page.getByLabel("Status of aérogénérateur").selectOption("deprecated");
  await page.getByLabel("Spanish term turbina eólica").fill("");
  await page.getByLabel("New term", { exact: true }).fill("éolienne");
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page.getByRole("alert"), 'The concept already has "éolienne".');
  await inspect(page, "lookup-editing");
  await page.getByLabel("New term", { exact: true }).fill("turbine éolienne");
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page.locator(".definition"), "It makes power.");

  const { terms } = JSON.parse(run("show", index, "--id", "W001", "--format", "jsonl"));
  const kept = terms.filter(({ lang }) => ["fr", "es"].includes(lang));
  assert.deepEqual(
    kept.map(({ text, status = "" }) => `${text} ${status}`.trim()),
    ["éolienne preferred", "aérogénérateur deprecated", "turbine éolienne", "aerogenerador"],
  );
});

test("the second of two editors is shown the first one's work, and keeps their own", async (t) => {
  const { page, index } = await visit(t, "#lookup?from=en&to=fr&q=wind+turbine");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: "definition" }).fill("Mine.");
  run("edit", index, "--id", "W001", "--definition", "Theirs.");
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page.locator(".definition"), "Theirs.");
  await inspect(page, "lookup-conflict");
  assert.match(run("show", index, "--id", "W001"), /Theirs/);
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page.locator(".definition"), "Mine.");
});

test("markup stays text in every view", async (t) => {
  const { page } = await visit(t, "");
  await page.getByRole("combobox", { name: "Term" }).fill("<img");
  await page.getByRole("option", { name: MARKUP, exact: true }).click();
  await sees(page.locator(".hits"), "<b>gras</b>");
  await sees(page, "<script>window.ran=1</script>");

  await page.getByRole("link", { name: "Try a query" }).click();
  await page.getByRole("textbox", { name: "Query" }).fill(MARKUP);
  await page.keyboard.press("Enter");
  await page.getByLabel("Why would a document be found?").fill(MARKUP);
  await sees(page.locator(".marked"), MARKUP);

  await page.getByRole("link", { name: "Review" }).click();
  await page.locator(".headword").first().waitFor();
  while (!(await pair(page))[0].includes("img")) await press(page, "s");
  assert.deepEqual(await pair(page), [`${MARKUP} tag`, `balise ${MARKUP}`]);
});

test("a right-to-left term keeps its direction", async (t) => {
  const { page } = await visit(t, "#lookup?from=en&to=ar&q=wind+energy");
  const term = page.locator(".hits bdi[lang=ar]").first();
  assert.equal(await term.evaluate((shown) => getComputedStyle(shown).direction), "rtl");
  await sees(page, "Power that is taken from the wind.");
  await page.getByRole("button", { name: "Swap the languages" }).click();
  await page.getByRole("combobox", { name: "Term" }).fill("طاقة الرياح (2)");
  await page.keyboard.press("Enter");
  await sees(page.locator(".hits"), "wind energy");
  await sees(page, "Power that is taken from the wind.");
  await inspect(page, "lookup-rtl");
});

test("a review is done from the keyboard, and downloaded", async (t) => {
  const { page, index } = await visit(t, "#review?from=en&to=fr");
  await page.locator(".headword").first().waitFor();
  const count = async () => parseInt(await page.locator("#progress").innerText());
  const before = await count();
  await page.getByLabel("Your name").fill("Reviewer A");
  await page.locator("#row").focus();
  await page.locator(".headword").first().waitFor();

  const accepted = await pair(page);
  await press(page, "a");
  assert.deepEqual(approved(index, accepted[0]), [accepted[1]]);
  await sees(page, `${before + 1} terms approved`);

  const rejected = await pair(page);
  const first = () =>
    run("lookup", index, "--from", "en", "--to", "fr", "-k1", "--format", "tsv", rejected[0]).split(
      "\t",
    )[1];
  await press(page, "r");
  assert.notEqual(first(), rejected[1]);
  await press(page, "u");
  assert.deepEqual([await pair(page), first()], [rejected, rejected[1]]);
  await press(page, "s");

  const corrected = await pair(page);
  await page.keyboard.press("c");
  await page.keyboard.type("un terme à part");
  await press(page, "Enter");
  assert.deepEqual(approved(index, corrected[0]), ["un terme à part"]);
  await inspect(page, "review");

  const [source] = await pair(page);
  const runnerUp = await page.locator(".runners-up bdi").first().innerText();
  await press(page, "1");
  assert.deepEqual(approved(index, source), [runnerUp]);
  await press(page, "u");
  assert.deepEqual(approved(index, source), []);

  await page.getByLabel("Format").selectOption("jsonl");
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the termbase" }).click();
  const file = await downloading;
  assert.equal(file.suggestedFilename(), "termbase.jsonl");
  assert.match(readFileSync(await file.path(), "utf8"), /un terme à part.*Reviewer A/);
});

test("the queue has two orders, and an end", async (t) => {
  const { page } = await visit(t, "#review?from=en&to=fr");
  const sureness = async () => parseInt(await page.locator(".sides .figure").innerText());
  const surest = await sureness();
  await page.getByLabel("Order").selectOption("instructive");
  assert.ok(Math.abs((await sureness()) - 50) < surest - 50);

  await page.getByLabel("From language").selectOption("de");
  await page.getByLabel("To language").selectOption("es");
  await sees(page.locator("#row"), "Nothing left to review");
  await inspect(page, "review-empty");
});

test("a decision that the server never got stays on show", async (t) => {
  const { page, stop } = await visit(t, "#review?from=en&to=fr");
  await page.locator(".headword").first().waitFor();
  const shown = await pair(page);
  await stop();
  await page.keyboard.press("a");
  await sees(page.getByRole("alert"), "The server does not answer");
  assert.deepEqual(await pair(page), shown);
  await inspect(page, "review-error");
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

test("a server with a token asks for it, and a read-only one offers no changes", async (t) => {
  const flags = ["--token-file", write("token.txt", "open-sesame\n")];
  const { page } = await visit(t, "#lookup?from=en&to=fr&q=hub", flags);
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await sees(page, "That is not this server's token.");
  await inspect(page, "token");
  await page.getByLabel("Token").fill("open-sesame");
  await page.keyboard.press("Enter");
  await sees(page.getByRole("article"), "moyeu");
  assert.equal(await page.getByRole("button", { name: "Edit" }).count(), 0);
  await page.getByRole("link", { name: "Review" }).click();
  await sees(page, "This server is read-only.");
  assert.ok(await page.getByRole("button", { name: "Accept" }).isDisabled());
});

test("a page of another origin can neither read nor write", async (t) => {
  const { page, url, index } = await visit(t, "");
  const other = await visit(t, "");
  // The test's own document, since the server's pages may not fetch from elsewhere at all.
  await other.page.route("**/elsewhere", (route) =>
    route.fulfill({ contentType: "text/html", body: "" }),
  );
  other.page.removeAllListeners("request");
  await other.page.goto(`${other.url}/elsewhere`);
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
