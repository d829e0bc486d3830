// The trellis and the lab. It uses `on` and `announce` of trellis.js.
"use strict";

// The trellis. Arrow keys step through it, or move between its cells when one has the focus.

on("keydown", ".trellis", (trellis, event) => {
  if (event.altKey || event.metaKey) return;
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const cell = event.target.closest("td");
  let button = trellis.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (cell && move[event.key]) {
    const [across, down] = move[event.key];
    const row = cell.closest("table").rows[cell.parentElement.rowIndex + down];
    button = row?.cells[cell.cellIndex + across]?.querySelector("button");
  }
  if (!button) return;
  event.preventDefault();
  button.focus();
  button.click();
});

// A new table would start at its left edge. Keep it where it was, with the chosen cell in sight.
let trellisScroll = 0;
document.addEventListener("htmx:beforeSwap", () => {
  trellisScroll = document.getElementById("trellis-window")?.scrollLeft ?? 0;
});
for (const type of ["htmx:afterSwap", "DOMContentLoaded"]) {
  document.addEventListener(type, () => {
    const frame = document.getElementById("trellis-window");
    const cell = frame?.querySelector("[aria-current]").parentElement;
    if (!cell) return;
    const head = cell.parentElement.cells[0].offsetWidth;
    const leftmost = cell.offsetLeft + cell.offsetWidth - frame.clientWidth;
    const rightmost = cell.offsetLeft - cell.offsetWidth - head;
    frame.scrollLeft = Math.max(leftmost, Math.min(trellisScroll, rightmost));
    if (document.activeElement.closest(".stepper")) announce(document.querySelector(".narration").textContent);
  });
}

// The lab's fields are never replaced while typed in, so what depends on them is kept up here.

on("input", "#lab [name=states]", ({ id, value }) => {
  document.querySelectorAll(`[data-mirrors="${id}"]`).forEach((cell) => (cell.textContent = value));
});
on("input", "#lab .name input", ({ id }) => {
  for (const control of document.querySelectorAll(`[data-names~="${id}"]`)) {
    const names = control.dataset.names.split(" ").map((field) => document.getElementById(field).value);
    control.ariaLabel = control.dataset.label.replace(/\{(\d)\}/g, (_, slot) => names[slot]);
  }
});
on("input", "#lab [name=iterations]", ({ form, value }) => {
  Object.assign(form.elements.iteration, { max: value, value });
});

// The server rewrites the sequences when a name changes. They are taken over together with the
// names that they now use, unless one has been typed in since.
const SEQUENCES = "#observations, #labelled, #unlabelled, [name^=earlier_]";
const typedSinceSending = new Map();
document.addEventListener("htmx:beforeSend", () => typedSinceSending.clear());
on("input", "#lab [id]", (field) => typedSinceSending.set(field.id, field));

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const lab = document.getElementById("lab");
  if (!lab) return;
  const fields = [...lab.querySelectorAll(SEQUENCES)];
  const renamed = new DOMParser().parseFromString(xhr.response, "text/html").querySelectorAll(SEQUENCES);
  if (renamed.length === fields.length && !fields.some(({ id }) => typedSinceSending.has(id))) {
    fields.forEach((field, index) => field.value !== renamed[index].value && (field.value = renamed[index].value));
  }
  // A button's reply redraws fields, and must not undo what was typed while it was on its way.
  if (/^remove/.test(requestConfig.formData.get("edit"))) return; // The ids now name other fields.
  for (const [id, typed] of [...typedSinceSending]) {
    const field = document.getElementById(id);
    if (!field || field === typed) continue;
    field.value = typed.value;
    if (typed.selectionStart != null) field.setSelectionRange(typed.selectionStart, typed.selectionEnd);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
