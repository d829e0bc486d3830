// Back and Forward move between the views and pages of a result, though its address never changes.
//
// A result has a field with data-place: the values that bring this view back when they are posted
// with its form. Each move gets an entry in the history, which holds those values and never the text.
"use strict";

const placeField = () => document.querySelector("[data-place]");
const withoutSearch = (place) => JSON.stringify({ ...place, find: "" });
let cause = "load";

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const type = detail.requestConfig.triggeringEvent?.type;
  if (!type) return; // A poll only goes on with what the last press began.
  cause = type;
  if (type !== "popstate" && placeField()) history.replaceState({ ...history.state, top: scrollY }, "");
});

function notePlace() {
  const field = placeField();
  if (!field || field.noted) return;
  // With an id, a second Back that waits for this reply finds the field that the reply brought.
  Object.assign(field, { noted: true, id: field.id || "place" });
  const [place, { place: last, top }] = [JSON.parse(field.dataset.place), history.state ?? {}];
  const isMove = last && !["load", "edited", "popstate"].includes(cause) && withoutSearch(last) !== withoutSearch(place);
  history[isMove ? "pushState" : "replaceState"]({ ...history.state, place }, "");
  // After requests.js has put the window back.
  if (cause === "popstate") setTimeout(() => scrollTo(0, top ?? 0));
}
// At once, and not when htmx has settled: the next press may come before that.
for (const type of ["DOMContentLoaded", "htmx:afterSwap"]) document.addEventListener(type, notePlace);

addEventListener("popstate", (event) => {
  const [source, values] = [placeField(), event.state?.place];
  if (!source || !values) return;
  htmx.ajax("POST", source.form.getAttribute("action"), { source, event, values, target: source.dataset.target });
});
