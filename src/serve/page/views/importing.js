// Importing a file: how to read it, and what it would change.

/** @import { Place } from "../types.js" */

import { h, labelled, options } from "../core/dom.js";
import { openDialog } from "../parts/dialog.js";
import { encodingField, given } from "../parts/files.js";
import { readOnly } from "../parts/notices.js";
import { openPreview } from "../parts/preview.js";

const SIDES = {
  "": "Stop, and list the conflicts",
  stored: "The termbase wins",
  file: "The file wins",
};
const HEADERS = { "": "Tell from the file", true: "It is a header", false: "It holds terms" };

/**
 * Reads lines such as `Benennung=lang:de`.
 * @param {string} text
 */
function assignments(text) {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const parts = lines.map((line) => /^(.*)=(.*)$/.exec(line)?.slice(1) ?? [line, ""]);
  return Object.fromEntries(parts.map((both) => both.map((part) => part.trim())));
}

/** @param {File} file */
function importFile(file) {
  const [encoding, sync] = [encodingField(), h("input", { type: "checkbox" })];
  const [terms, languages] = [
    h("input", { placeholder: "en" }),
    h("input", { placeholder: "en, fr" }),
  ];
  const source = h("input", { placeholder: file.name, dir: "auto" });
  const [prefer, header] = [
    h("select", {}, ...options(SIDES)),
    h("select", {}, ...options(HEADERS)),
  ];
  const column = h("textarea", { rows: 2, placeholder: "Benennung=lang:de" });
  const status = h("textarea", { rows: 2, placeholder: "official=preferred" });
  const reading = h(
    "details",
    {},
    h("summary", {}, "How to read the file"),
    h(
      "div",
      { class: "fields" },
      labelled("Languages", languages, "In order, if the file does not name them."),
      labelled("A plain list in this language", terms, "Its terms get suggestions to review."),
      encoding.element,
      labelled("The first row", header),
      labelled(
        "What columns hold",
        column,
        "One a line: lang:TAG, id, status, definition, field or skip.",
      ),
      labelled(
        "What statuses mean",
        status,
        "One a line: preferred, admitted, deprecated or forbidden.",
      ),
      labelled("Source", source, "Give an earlier file's name to update its concepts."),
      labelled("If both have changed one thing", prefer),
    ),
    h("label", { class: "choice" }, sync, " Remove the source's concepts that the file lacks"),
  );
  return openPreview({
    route: "import",
    title: `Import ${file.name}`,
    settings: h("form", {}, reading),
    body: async () => ({
      file: await given(file, encoding.input.value),
      terms: terms.value.trim() || undefined,
      languages: languages.value.split(/[\s,;]+/).filter(Boolean),
      header: header.value ? header.value === "true" : undefined,
      column: assignments(column.value),
      status: assignments(status.value),
      source: source.value.trim() || undefined,
      prefer: prefer.value || undefined,
      sync: sync.checked,
    }),
    deed: () => `Import ${file.name}`,
    nothing: "The termbase has all that the file says.",
  });
}

/**
 * @param {File[]} files
 * @param {Place} place
 */
export async function importFiles(files, { index }) {
  if (!index.writable) return openDialog("Import a file", [readOnly()], { kind: "small" });
  for (const file of files) await importFile(file);
}
