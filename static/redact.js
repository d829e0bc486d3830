// Keys for the review of names, and a selection as something to hide. It uses `on` of trellis.js.
"use strict";

const rowsToReview = () => [...document.querySelectorAll(".name")];

on("keydown", "#result", (result, event) => {
  if (event.target.matches("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  const [rows, row] = [rowsToReview(), event.target.closest(".name")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  // Under a Chinese input method the key has no letter, so its place on the keyboard counts.
  const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  const button = (letter === "u" ? result : row)?.querySelector(`[data-key="${CSS.escape(letter)}"]`);
  if (step && rows[rows.indexOf(row) + step]) rows[rows.indexOf(row) + step].focus();
  else if (button && !event.repeat) button.click();
  else return;
  event.preventDefault();
});

// The keys work from the start, and go on working when the row or button that had the focus is gone.
let rowInFocus = 0;
on("focusin", ".name", (row) => (rowInFocus = rowsToReview().indexOf(row)));
function focusARow() {
  if (document.activeElement !== document.body) return;
  const rows = rowsToReview();
  (rows[Math.min(rowInFocus, rows.length - 1)] ?? document.querySelector("#result [aria-current]"))?.focus({ preventScroll: true });
}
document.addEventListener("DOMContentLoaded", focusARow);
document.addEventListener("htmx:afterSettle", () => setTimeout(focusARow));

document.addEventListener("selectionchange", () => {
  const [selection, original] = [getSelection(), document.getElementById("original")];
  if (selection.isCollapsed || ![selection.anchorNode, selection.focusNode].every((node) => original?.contains(node))) return;
  const chosen = selection.getRangeAt(0).cloneContents();
  chosen.querySelectorAll("small").forEach((label) => label.remove());
  document.getElementById("stretch").value = chosen.textContent.replace(/\s+/g, " ").trim();
});

on("keydown", "#stretch", (field, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  document.getElementById("hide-person").click();
});

// Closing also drops the drafts that this tab kept of the typed text and of answers.
if (document.querySelector("[data-closed]")) {
  for (const [key, draft] of Object.entries(sessionStorage)) if (draft.includes('"redact-')) sessionStorage.removeItem(key);
}
