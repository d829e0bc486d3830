// What was typed outlives Back, reload and the language switch. It uses `on` of trellis.js.
//
// Each entry of a tab's history has a draft in session storage, which ends with the tab. Fields are
// filled in again by name. A form whose fields come and go has data-restore="<selector>" instead: all
// of it is posted to its action, and that part of the reply replaces the same part of the page.
// Nothing is kept of what is inside data-forget.
"use strict";

const HANDOVER = "draft-handover";
const touched = new Set();

const keyOf = (form) => form.getAttribute("id") ?? new URL(form.getAttribute("action") ?? "", location).pathname;
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const isTypedIn = (field) =>
  field.form && field.name && field.matches("input, select, textarea") &&
  !["file", "password", "hidden"].includes(field.type) && !field.closest("[data-forget]");

// Each field by a name that is the same when the page is next drawn.
function namedFields() {
  const counts = {};
  return [...document.querySelectorAll("[name]")].filter(isTypedIn).map((field) => {
    const group = `${keyOf(field.form)} ${field.name}`;
    counts[group] = (counts[group] ?? 0) + 1;
    return { field, group, name: `${group} ${isTicked(field) ? field.value : counts[group]}` };
  });
}

on("input", "[name]", (field) => isTypedIn(field) && touched.add(`${keyOf(field.form)} ${field.name}`));
let pressed = false;
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  pressed ||= Boolean(detail.requestConfig.triggeringEvent);
});

function draftOfPage() {
  const whole = document.querySelector("form[data-restore]");
  const fields = namedFields().filter(({ field, group }) => touched.has(group) && field.form !== whole);
  return {
    whole: whole && [...new FormData(whole)].filter(([, value]) => typeof value === "string"),
    fields: Object.fromEntries(fields.map(({ field, name }) => [name, isTicked(field) ? field.checked : value(field)])),
    open: [...document.querySelectorAll("details[id][open]")].map(({ id }) => id),
    scrollY,
  };
}

const value = (field) => (field.multiple ? [...field.selectedOptions].map((option) => option.value) : field.value);

function store(key, draft) {
  for (const makesRoom of [false, true]) {
    try {
      if (makesRoom) sessionStorage.clear();
      return sessionStorage.setItem(key, draft);
    } catch {
      // Storage is full, or switched off.
    }
  }
}

let restoring = false;

function save() {
  if (!restoring && (pressed || touched.size)) store(draftKey, JSON.stringify(draftOfPage()));
}

async function restore({ whole, fields, open, scrollY: top }) {
  const form = document.querySelector("form[data-restore]");
  if (form && whole) {
    const part = document.querySelector(form.dataset.restore);
    const values = new FormData();
    whole.forEach((entry) => values.append(...entry));
    restoring = part.inert = true;
    const request = { target: part, select: form.dataset.restore, swap: "outerHTML", values };
    await htmx.ajax("POST", form.getAttribute("action"), request).catch(() => {});
    restoring = part.inert = false;
  }
  const changed = namedFields().filter(({ field, group, name }) => {
    if (!(name in fields)) return false;
    touched.add(group);
    const kept = fields[name];
    if (JSON.stringify(kept) === JSON.stringify(isTicked(field) ? field.checked : value(field))) return false;
    if (isTicked(field)) field.checked = kept;
    else if (!field.options) field.value = kept;
    else for (const option of field.options) option.selected = [kept].flat().includes(option.value);
    return kept || field.type !== "radio";
  });
  for (const { field } of changed) {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  scrollTo(0, top);
}

addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);

// The other language is another entry of the history, and starts from this one's draft.
on("click", "a.language", () => {
  pressed = true;
  save();
  store(HANDOVER, sessionStorage.getItem(draftKey) ?? "");
});

const ownEntry = () => history.replaceState({ draft: draftKey }, "");
const draftKey = history.state?.draft ?? `draft-${Math.random()}`;
ownEntry();
for (const type of ["hashchange", "htmx:pushedIntoHistory", "htmx:replacedInHistory"]) addEventListener(type, ownEntry);

document.addEventListener("DOMContentLoaded", () => {
  // On a slow network, typing can start before this script is there to hear it.
  for (const { field, group } of namedFields()) {
    if (!field.options && !isTicked(field) && field.value !== field.defaultValue) touched.add(group);
  }
  const handed = sessionStorage.getItem(HANDOVER);
  sessionStorage.removeItem(HANDOVER);
  if (handed) store(draftKey, handed);
  const draft = sessionStorage.getItem(draftKey);
  if (draft) restore(JSON.parse(draft));
});
