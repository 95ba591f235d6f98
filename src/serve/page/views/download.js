// Downloading the termbase, and saying what the file leaves out.

import { request } from "../core/api.js";
import { counted, fill, h, labelled, onSubmit, options } from "../core/dom.js";
import { openDialog } from "../parts/dialog.js";
import { caution, lines, loader, loading } from "../parts/notices.js";

const FORMATS = {
  tbx: "TBX",
  xlsx: "Excel",
  csv: "CSV",
  tmx: "TMX",
  multiterm: "MultiTerm",
  skos: "SKOS",
  jsonl: "JSON Lines (backup)",
};

/**
 * A plain link could not carry the token.
 * @param {string} format
 * @param {AbortSignal} signal
 */
async function download(format, signal) {
  const { headers, blob } = await request(
    { route: "export", parameters: { format }, isLong: true },
    signal,
  );
  const name = /"(.*)"/.exec(headers.get("Content-Disposition") ?? "")?.[1];
  const link = h("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  URL.revokeObjectURL(link.href);

  const decisions = Number(headers.get("Termbridge-Left-Out"));
  const dropped = decodeURIComponent(headers.get("Termbridge-Dropped") ?? "")
    .split("\n")
    .filter(Boolean);
  const leftOut = `It leaves out the record of ${counted(decisions, "decision")}, and so any rejections. It has the terms that were approved or forbidden.`;
  return [
    h("p", {}, h("strong", {}, `${name} is downloaded.`)),
    decisions > 0 && caution(leftOut),
    dropped.length > 0 && caution("The format has no place for these:"),
    lines(dropped),
  ];
}

export function openDownload() {
  const [format, outcome] = [
    h("select", {}, ...options(FORMATS)),
    h("div", { class: "stack", role: "status" }),
  ];
  const form = h(
    "form",
    { class: "row" },
    labelled("Format", format),
    h("button", { class: "primary" }, "Download"),
  );
  const load = loader(outcome);
  onSubmit(form, () =>
    load(async (signal) => {
      fill(outcome, loading("Writing the file…"));
      fill(outcome, ...(await download(format.value, signal)));
    }),
  );
  const hint = "Only the backup has the history, reviewers' names, comments and rejections.";
  openDialog("Download the termbase", [form, h("p", { class: "hint" }, hint), outcome], {
    kind: "small",
  });
}
