// The order of requests, and what a reply may do to the page. It uses `on` of trellis.js.
//
// A *press* is a request made by a button, a link or a choice. An *edit* is one made by typing in a
// form, or a lone field, with hx-trigger="edited". They go one at a time, in order, so each sees the page as the last
// left it. A *poll* is one that the page makes by itself.
//
// A page may put data-repeats around buttons that are meant for rapid pressing, and data-reveal on
// a part of a reply that should be scrolled to. A <details data-stays-open> stays open when a reply
// replaces it.
"use strict";

const waiting = [];
const polls = new Map();
let running = null;
let issuing = null;

const addressOf = (element) => element.getAttribute("hx-post") ?? element.getAttribute("hx-get");
const verbOf = (element) => (element.hasAttribute("hx-post") ? "post" : "get");
const targetOf = (element) => {
  const selector = element.closest("[hx-target]")?.getAttribute("hx-target") ?? "this";
  return selector === "this" ? element : document.querySelector(selector);
};

// What stands for an element that a reply has replaced.
function successorOf(element) {
  if (element.isConnected) return element;
  if (element.id) return document.getElementById(element.id);
  const isSame = (other) =>
    ["hx-post", "hx-get", "name", "value"].every((key) => other.getAttribute(key) === element.getAttribute(key));
  return addressOf(element) ? [...document.getElementsByTagName(element.tagName)].find(isSame) : null;
}

// Typing. A form hears of every change but half-typed pinyin.

let composing = false;
const unsent = new Set();
const LIVE = "form, [hx-trigger*=edited]";
on("compositionstart", LIVE, () => (composing = true));
on("compositionend", LIVE, (form) => {
  composing = false;
  htmx.trigger(form, "edited");
});
on("input", LIVE, (form, event) => {
  if (!event.isComposing && event.target.type !== "file") htmx.trigger(form, "edited");
});
on("edited", "[hx-trigger*=edited]", (form) => {
  // A form that a reply has replaced sends nothing more, and this one has what was typed in it.
  for (const old of unsent) if (!old.isConnected) unsent.delete(old);
  unsent.add(form);
});

// The queue.

const editOf = (form) => ({ source: form, isEdit: true, event: new Event("edited"), target: targetOf(form) });

document.addEventListener("htmx:confirm", (event) => {
  const { elt: source, triggeringEvent, target, path, verb, etc } = event.detail;
  if (issuing) return;
  if (!triggeringEvent) {
    if (!running?.target.contains(source)) return;
    event.preventDefault();
    return pollLater(source);
  }
  event.preventDefault();
  if (triggeringEvent.type === "edited") {
    if (!composing && unsent.delete(source)) enqueue(editOf(source));
    return;
  }
  // What was typed an instant before goes first.
  for (const form of unsent) enqueue(editOf(form), false);
  unsent.clear();
  enqueue({ source, event: triggeringEvent, target, path, verb, etc });
});

function enqueue(request, starts = true) {
  const last = waiting.at(-1) ?? running;
  const pressed = (some) => successorOf(some.event.submitter ?? some.source);
  const isRepeat = last && !last.isEdit && ["click", "submit"].includes(request.event.type) &&
    !request.etc.values && pressed(last) === pressed(request) && !pressed(request).closest(REPEATING);
  if (isRepeat) return;
  // An edit is needless once something later will redraw all that it would.
  const isOutdone = (some) =>
    some?.isEdit && (request.isEdit ? some.source === request.source : request.target.contains(some.target) &&
      !some.source.matches("[hx-select-oob]"));
  while (isOutdone(waiting.at(-1))) waiting.pop();
  const isReplacing = !waiting.length && isOutdone(running);
  waiting.push(request);
  if (isReplacing) running.xhr.abort();
  else if (starts) sendNext();
}

function sendNext() {
  while (!running && waiting.length) {
    const request = waiting.shift();
    const source = successorOf(request.source);
    if (!source) continue;
    const { targetOverride, swapOverride: swap, values, select } = request.etc ?? {};
    const verb = request.verb ?? verbOf(source);
    const target = targetOverride && successorOf(targetOverride);
    issuing = Object.assign(request, { source });
    htmx.ajax(verb, addressOf(source) ?? request.path, { source, event: request.event, target, swap, values, select })
      .catch(() => {}); // The handlers below deal with a failure.
    issuing = null;
  }
}

// htmx lets whichever button has the focus act for a form, even when typing sent it.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { elt: form, formData, triggeringEvent } = detail;
  if (!form.matches("form") || !addressOf(form)) return;
  const fields = new FormData(form);
  const { submitter } = triggeringEvent ?? {};
  for (const { name } of form.elements) if (name && !fields.has(name)) formData.delete(name);
  if (submitter?.name) formData.append(submitter.name, submitter.value);
  detail.path = submitter?.getAttribute("formaction") ?? addressOf(form);
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, target, requestConfig: { elt } } }) => {
  if (!issuing) {
    polls.set(xhr, elt);
    return xhr.addEventListener("loadend", () => polls.delete(xhr));
  }
  running = Object.assign(issuing, { xhr, target });
  // A poll of what is about to be replaced would bring back how things stood before.
  for (const [poll, source] of polls) {
    if (!target.contains(source)) continue;
    poll.abort();
    pollLater(source);
  }
  xhr.addEventListener("loadend", () => {
    // Later presses were meant for the page as this one would have left it.
    if (running.failed && !running.isEdit) waiting.splice(0, Infinity, ...waiting.filter((some) => some.isEdit));
    running = null;
    sendNext();
  });
});

const RETRY_MS = 1000;
const EDIT_RETRY_MS = 3000;

function pollLater(source) {
  if (!addressOf(source) || source.matches("[hx-trigger*=every]")) return;
  const poll = () => htmx.ajax(verbOf(source), addressOf(source), { source }).catch(() => {});
  setTimeout(() => source.isConnected && poll(), RETRY_MS);
}

// A double click acts once, but on what is meant to be pressed again and again.

const REPEATING = ".stepper, .pager, [data-repeats]";
const RESUBMIT_MS = 5000;
document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[hx-get]");
  if (event.detail < 2 || !control || control.closest(REPEATING)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

let submitted = null;
on("submit", "form", (form, event) => {
  if (event.defaultPrevented || event.submitter?.hasAttribute("formaction")) return;
  const control = event.submitter ?? form;
  if (submitted?.control === control && event.timeStamp - submitted.at < RESUBMIT_MS) event.preventDefault();
  else submitted = { control, at: event.timeStamp };
});
for (const type of ["input", "pageshow"]) addEventListener(type, () => (submitted = null));

// Failures. One error shows at a time, and none outlives the next press or edit.

const clearErrors = () => document.querySelectorAll("[data-transient]").forEach((notice) => notice.remove());
const floatIfUnseen = (notice) => notice?.classList.toggle("floating", !isInView(notice));
on("click", ".floating", (notice) => getSelection().isCollapsed && notice.remove());

function unanswered({ xhr, target, requestConfig }) {
  if (xhr !== running?.xhr) return pollLater(requestConfig.elt);
  running.failed = true;
  clearErrors();
  const notice = document.createElement("p");
  notice.className = "notice error";
  notice.role = "alert";
  notice.dataset.transient = "";
  notice.textContent = document.body.dataset[xhr.status === 413 ? "tooLarge" : "unreachable"];
  target.prepend(notice);
  if (running.isEdit && xhr.status !== 413) {
    notice.dataset.stale = "";
    const { source } = running;
    setTimeout(() => notice.isConnected && htmx.trigger(source, "edited"), EDIT_RETRY_MS);
  }
  floatIfUnseen(notice);
}
document.addEventListener("htmx:sendError", ({ detail }) => unanswered(detail));

// Replies. The window stays where it is, and what was pressed stays under the pointer.

const NEWS = ".notice.error, [data-reveal]";
let before = null;
const peersOf = (button, region) =>
  [...region.querySelectorAll("button")].filter((other) => other.className === button.className);

// For each field, when it was last typed in; and for each request, when it read the fields.
const times = new WeakMap();
on("input", "textarea[id], input[id]:not([type=file])", (field) => times.set(field, performance.now()));
document.addEventListener("htmx:beforeSend", ({ detail }) => times.set(detail.xhr, performance.now()));

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, target } = detail;
  before = null;
  // Every reply of the app's own varies by HX-Request. Any other failure is a proxy's page.
  if (xhr.status >= 400 && !/HX-Request/i.test(xhr.getResponseHeader("Vary"))) {
    detail.shouldSwap = false;
    return unanswered(detail);
  }
  const isPoll = xhr !== running?.xhr;
  const isPress = !isPoll && !running.isEdit;
  if (!isPoll) {
    running.failed = xhr.status >= 400 && xhr.getResponseHeader("HX-Reswap") !== null;
    clearErrors();
  }
  const anchor = (isPress && successorOf(running.event.submitter ?? running.source)) || document.activeElement;
  const swap = anchor.closest("[hx-swap]")?.getAttribute("hx-swap");
  const scrolls = isPress && !running.failed && /show:|scroll:/.test(swap);
  before = {
    anchor, scrolls, isPress, target,
    top: anchor.getBoundingClientRect().top,
    focused: document.activeElement,
    turn: peersOf(document.activeElement, target).indexOf(document.activeElement),
    opened: [...target.querySelectorAll("details[data-stays-open][open]")],
    news: [...document.querySelectorAll(NEWS)].map((notice) => notice.textContent),
    typedIn: [...target.querySelectorAll("textarea, input")].filter((field) => times.get(field) > times.get(xhr)),
  };
  // A shorter page would pull the window up.
  document.body.style.minHeight = scrolls ? "" : `${scrollY + innerHeight}px`;
});

document.addEventListener("htmx:afterRequest", () => {
  if (!before) return;
  const { anchor, scrolls, isPress, target, top, focused, turn, news, opened, typedIn } = before;
  before = null;
  for (const details of opened) successorOf(details)?.setAttribute("open", "");
  typedIn.filter((field) => !field.isConnected).forEach(typeAgain);
  if (document.activeElement === document.body && !focused.isConnected) {
    // A button that has done away with itself leaves the focus to the one in its place.
    const peers = peersOf(focused, successorOf(target) ?? document);
    const heir = successorOf(focused) ?? peers[Math.min(turn, peers.length - 1)];
    heir?.focus({ preventScroll: true });
  }
  const successor = successorOf(anchor);
  if (successor?.getClientRects().length && !scrolls && top >= 0 && top < innerHeight) {
    scrollBy(0, successor.getBoundingClientRect().top - top);
  }
  floatIfUnseen(document.querySelector("[data-transient]"));
  const isNew = (notice) => !notice.matches("[data-transient]") && !news.includes(notice.textContent);
  if (isPress) [...document.querySelectorAll(NEWS)].find(isNew)?.scrollIntoView({ block: "nearest" });
});

// What was typed while a reply was on its way goes into the field that the reply brought.
function typeAgain(old) {
  const field = successorOf(old);
  if (!field || (field.value === old.value && field.checked === old.checked)) return;
  Object.assign(field, { value: old.value, checked: old.checked });
  if (field.selectionStart !== null) field.setSelectionRange(old.selectionStart, old.selectionEnd);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
