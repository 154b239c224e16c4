// The ways in for a text or a file: paste or drop anywhere, or the file chooser.

import { byId, typingInField } from "./dom.js";

/** A spreadsheet offers both text and a picture of the cells, so text comes first, unless it only names the file. */
function contents(transfer) {
  const [text, file] = [transfer.getData("text/plain"), transfer.files[0]];
  return !text || (file?.name && text.trim().endsWith(file.name)) ? file : text;
}

function belongsToField({ target }, source) {
  if (source instanceof Blob) return false;
  // Firefox aims a paste at the last selection, which may lie in a dialog that has closed since.
  return target.closest?.("dialog[open]") || (typingInField() && /^\s*\d*\s*$/.test(source));
}

export function watchIntake(take) {
  document.addEventListener("paste", (event) => {
    const source = contents(event.clipboardData);
    if (!source || belongsToField(event, source)) return;
    event.preventDefault();
    take(source);
  });

  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) document.body.classList.remove("dropping");
  });
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (event.target.closest("dialog") && !event.dataTransfer.files.length) return;
    event.preventDefault();
    // A file manager offers the file's path as text.
    const source = event.dataTransfer.files[0] ?? contents(event.dataTransfer);
    if (source) take(source);
  });

  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    if (target.files.length) take(target.files[0]);
    target.value = ""; // Or choosing the same file again would be no change.
  };
}
