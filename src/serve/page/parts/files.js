// Files that the user chooses or drops, as the server takes them.

import { Refusal } from "../core/api.js";
import { h, labelled } from "../core/dom.js";

/** The server takes 32 MiB, and Base64 is a third longer than its bytes. */
const MOST_MIB = 23;

/**
 * @param {File} file
 * @param {string} encoding
 */
export async function given(file, encoding) {
  if (file.size > MOST_MIB << 20) {
    const advice = "compress it with gzip, or give it to the termbridge command";
    throw new Refusal("limit_exceeded", `${file.name} is over ${MOST_MIB} MiB; ${advice}`);
  }
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") {
    throw new Refusal("other", `${file.name} has been changed or moved; choose it again`);
  }
  const content = reader.result.split(",")[1] ?? "";
  return { name: file.name, content, encoding: encoding.trim() || undefined };
}

export function encodingField() {
  const input = h("input", { placeholder: "UTF-8", autocomplete: "off" });
  return { input, element: labelled("Encoding", input, "Such as windows-1252 or shift_jis.") };
}

/**
 * Takes the files that are dropped anywhere on the page. A browser would leave the page for them.
 * @param {(files: File[]) => unknown} take
 */
export function onDrop(take) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  const showTarget = (/** @type {boolean} */ is) => document.body.classList.toggle("dropping", is);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? showTarget(false));
  addEventListener("drop", (event) => {
    showTarget(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (!document.querySelector("dialog")) take([...(event.dataTransfer?.files ?? [])]);
  });
}
