// What was typed outlives Back, reload and the language switch. It uses `on` of trellis.js.
//
// Each entry of a tab's history has a draft in session storage, which ends with the tab. Fields are
// filled in again by name. A form whose fields come and go has data-restore="<selector>" instead: all
// of it is posted to its action, and that part of the reply replaces the same part of the page.
// What is open but in no field, such as a panel, has data-reopen with the arguments that open it.
// Nothing is kept of what is inside data-forget. A page with data-failed stands in for one that is
// gone, such as a deleted link, and sends its draft on to the form's own address.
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

// A form whose reply loads this page again has been saved, so the page knows better than the draft.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  const [form, next] = [elt.closest("form"), xhr.getResponseHeader("HX-Redirect")];
  if (!form || !next || new URL(next, location).pathname !== location.pathname) return;
  for (const group of touched) if (group.startsWith(`${keyOf(form)} `)) touched.delete(group);
});

function draftOfPage() {
  const whole = document.querySelector("form[data-restore]");
  const fields = namedFields().filter(({ field, group }) => touched.has(group) && field.form !== whole);
  return {
    action: whole?.getAttribute("action"),
    whole: whole && [...new FormData(whole)].filter(([, value]) => typeof value === "string"),
    reopen: document.querySelector("[data-reopen]")?.dataset.reopen,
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

// Resolves to whether the form is back. Until it is, the draft is all there is, and is not saved over.
async function restoreForm(form, whole, reopen) {
  const selector = form.dataset.restore;
  const part = document.querySelector(selector);
  const values = new FormData();
  whole.forEach((entry) => values.append(...entry));
  restoring = true;
  part.dataset.restoring = "";
  const request = { target: part, select: selector, swap: "outerHTML", values };
  await htmx.ajax("POST", form.getAttribute("action") + (reopen ? `?${reopen}` : ""), request).catch(() => {});
  const restored = document.querySelector(selector);
  restoring = !restored || restored === part;
  if (restoring) offerDraft(form, whole, part);
  return !restoring;
}

// The texts are shown too, so that they can be copied even if the server never takes them.
function offerDraft(form, whole, part) {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const { notRestored, tryAgain, startAfresh } = document.body.dataset;
  const texts = whole
    .filter(([name, value]) => value && form.elements[name]?.type === "textarea")
    .map(([name, value]) => element("textarea", { value, readOnly: true, ariaLabel: name, rows: 4 }));
  const cause = part.querySelector("[data-transient]")?.textContent ?? "";
  const buttons = element("p", { className: "row" });
  buttons.append(
    element("button", { className: "primary", textContent: tryAgain, onclick: () => location.reload() }),
    element("button", { textContent: startAfresh, onclick: () => (sessionStorage.removeItem(draftKey), location.reload()) }),
  );
  const notice = element("div", { className: "notice warning not-restored" });
  notice.append(element("p", { role: "alert", textContent: `${notRestored} ${cause}` }), ...texts, buttons);
  part.remove();
  document.querySelector("main").append(notice);
}

async function restore(draft) {
  const { action, whole, reopen, fields, open, scrollY: top } = draft;
  const form = document.querySelector("form[data-restore]");
  if (document.querySelector("[data-failed]")) {
    restoring = true;
    if (!action || action === location.pathname + location.search) return;
    store(HANDOVER, JSON.stringify(draft));
    return location.replace(action);
  }
  if (form && whole && !(await restoreForm(form, whole, reopen))) return;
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

const ownEntry = () => history.replaceState({ ...history.state, draft: draftKey }, "");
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
