// What htmx and plain HTML leave undone. Every form works without this file.
"use strict";

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

const isInView = (element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
};

const announce = (message) => (document.getElementById("announcer").textContent = message);

on("submit", "form[data-confirm]", (form, event) => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
});

// Captured, so that htmx never hears of a press that was called off.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-confirm]");
  if (!button || confirm(button.dataset.confirm)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// Copying.

async function copy(button, text) {
  try {
    // Safari lets only the click itself write, so the clipboard is given a promise of the text.
    const blob = Promise.resolve(text).then((value) => new Blob([value], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  } catch {
    // Pages served over plain HTTP, as in a classroom, have no clipboard API.
    const value = await Promise.resolve(text).catch(() => null);
    const fill = (event) => {
      event.clipboardData.setData("text/plain", value);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = value !== null && document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!isCopied) return say(button, document.body.dataset.notCopied);
  }
  say(button, button.dataset.done);
}

function say(button, message) {
  button.dataset.label ??= button.textContent;
  button.textContent = announce(message);
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

on("click", "[data-copy]", (button) => {
  const source = document.querySelector(button.dataset.copy);
  copy(button, source.value ?? source.textContent);
});

on("click", "[data-copy-from]", (button) => {
  const request = button.form ? { method: "POST", body: new FormData(button.form) } : {};
  const textOf = (reply) => (reply.ok ? reply.text() : Promise.reject(new Error(reply.statusText)));
  copy(button, fetch(button.dataset.copyFrom, request).then(textOf));
});

// A group with data-arrows="<selector>" is one tab stop, and the arrow keys move within it.

const itemsOf = (group) => [...group.querySelectorAll(group.dataset.arrows)];

htmx.onLoad(() => {
  for (const group of document.querySelectorAll("[data-arrows]:not([data-ready])")) {
    group.dataset.ready = "";
    const items = itemsOf(group);
    const stop = Math.max(0, items.indexOf(document.activeElement)); // htmx may have refocused one.
    items.forEach((item, index) => {
      item.tabIndex = index === stop ? 0 : -1;
      if (item.dataset.span) item.role = "button";
    });
  }
});

on("focusin", "[data-arrows]", (group, { target }) => {
  if (!target.matches(group.dataset.arrows) || !("ready" in group.dataset)) return;
  group.querySelector("[tabindex='0']").tabIndex = -1;
  target.tabIndex = 0;
});

on("keydown", "[data-arrows]", (group, event) => {
  const items = itemsOf(group);
  const here = items.indexOf(event.target);
  const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: items.length - 1 };
  if (here < 0 || event.altKey || event.metaKey || !items[next[event.key]]) return;
  event.preventDefault();
  items[next[event.key]].focus();
});

// Choosing a word, an entity or a gap, or dragging over several, asks why it was read so.

function explain(text, chosen, event) {
  if (!chosen.length) return;
  text.querySelectorAll(".chosen").forEach((item) => item.classList.remove("chosen"));
  chosen.forEach((item) => item.classList.add("chosen"));
  const edge = (item, side) => Number(text.dataset.offset) + Number(item.dataset.span.split(" ")[side]);
  const [start, end] = [edge(chosen[0], 0), edge(chosen.at(-1), 1)];
  const request = { source: text, event, target: "#detail", swap: "innerHTML", values: { start, end } };
  htmx.ajax("POST", text.dataset.explain, request);
}

on("htmx:afterRequest", "[data-explain]", (text, { detail }) => {
  if (detail.successful) setTimeout(() => document.getElementById("detail")?.scrollIntoView({ block: "nearest" }));
});

// Chromium starts no selection on what can take the focus, so that waits until the button is up.
on("mousedown", "[data-explain] [data-span]", (item) => {
  const { tabIndex } = item;
  item.removeAttribute("tabindex");
  const restore = () => {
    item.tabIndex = tabIndex;
    if (getSelection().isCollapsed) item.focus({ preventScroll: true });
  };
  document.addEventListener("mouseup", restore, { once: true });
});

on("click", "[data-explain]", (text, event) => {
  const selection = getSelection();
  const isChosen = (item) =>
    selection.isCollapsed ? item.contains(event.target) : selection.containsNode(item.firstChild, true);
  explain(text, itemsOf(text).filter(isChosen), event);
});

on("keydown", "[data-explain] [data-span]", (item, event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  explain(item.closest("[data-explain]"), [item], event);
});

// The demo page.

// An occurrence or an entry that was opened, or a fresh pin, is where the reader carries on.
htmx.onLoad((content) => {
  if (document.activeElement.closest("#detail, input, textarea")) return; // Unless they are busy there.
  const place = content.querySelector("#reading .marked, [data-arrive]");
  place?.focus({ preventScroll: true });
  // After requests.js has put the window back.
  setTimeout(() => place && !isInView(place) && place.scrollIntoView({ block: "center" }));
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "result") announce(target.querySelector(".notice .hint, #summary")?.textContent ?? "");
});

// A book takes a moment to follow, and meanwhile the reader goes on rejecting.
on("click", ".entries .reject", (button) => button.parentElement.classList.add("is-rejected"));

// A refused file would otherwise be sent again with every keystroke.
on("htmx:beforeSend", ".upload input", ({ form }) => form.classList.add("is-uploading"));
on("htmx:afterRequest", ".upload input", (input) => {
  input.value = "";
  input.form.classList.remove("is-uploading");
});

for (const type of ["click", "keyup"]) {
  document.addEventListener(type, ({ target, key }) => {
    const menu = document.querySelector(".menu[open]");
    if (menu && (key ? key === "Escape" : !target.closest("summary"))) menu.open = false;
  });
}

// The task and the model agree: choosing one moves the other.
on("input", "#query [name=task]", ({ form }) => (form.elements.model.value = ""));
on("input", "#query [name=model]", ({ form, selectedOptions }) => {
  const task = selectedOptions[0].parentElement.dataset.task;
  if (task) form.elements.task.value = task;
});

// A new panel says its heading, and takes the focus if the button that opened it has gone.

let focusWasInDetail = false;
document.addEventListener("htmx:beforeSwap", () => {
  focusWasInDetail = Boolean(document.activeElement.closest("#detail"));
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const heading = target.querySelector("#detail h2");
  if (!heading) return;
  announce(heading.textContent);
  if (focusWasInDetail && document.activeElement === document.body) heading.focus({ preventScroll: true });
});

// A form's <progress data-upload> follows its upload, and the text after it says how far that is.

on("htmx:xhr:progress", "form:has([data-upload])", (form, { detail }) => {
  const bar = form.querySelector("[data-upload]");
  const status = bar.nextElementSibling;
  if (detail.loaded < detail.total) {
    bar.value = detail.loaded / detail.total;
    status.textContent = `${Math.floor(100 * bar.value)}%`;
  } else {
    bar.removeAttribute("value");
    status.textContent = status.dataset.sent;
  }
});
