// Marking a sentence by pointer and by keys. It uses `on` and `announce` of trellis.js.
//
// A *piece* is what can be chosen: a word, or a Chinese character. Here a mark is
// {first, last, key}, in pieces; the form's field "marks" has them in code points.
"use strict";

const AWAIT_MS = 500;
const SETTLE_MS = 50;
const SECOND_DIGIT_MS = 700;

let editor = null;
let currentKey = null;
let byKeys = false;

function openEditor(form) {
  const { task, language, text, places, provisional, added, isNew } = JSON.parse(form.dataset.editor);
  const labels = [...form.querySelectorAll("[data-hue]")];
  // The same sentence comes again when a label is added, or a suggestion arrives.
  const earlier = editor?.form.action === form.action ? editor : null;
  const samePiece = (piece) => (earlier ? places.findLastIndex(([start]) => start <= earlier.places[earlier[piece]][0]) : 0);
  editor = {
    form, task, language, places, labels,
    characters: [...text],
    view: form.querySelector("#sentence"),
    marks: [],
    anchor: samePiece("anchor"),
    cursor: samePiece("cursor"),
    // Whether the stretch from anchor to cursor is chosen, and how a tap would extend its mark:
    // "beside" by the next piece, and "ends" as far as the tap.
    isChosen: Boolean(earlier?.isChosen),
    growth: null,
    isTouched: false,
  };
  if (earlier) changeSteps((steps) => steps.push(...stepsIn(earlier.form), ...(isNew ? [added] : [])));
  if (!labels.some(({ value }) => value === currentKey)) currentKey = labels[0]?.value ?? null;
  Object.assign(editor.view, { tabIndex: 0, role: "application", ariaLabel: editor.view.dataset.name });
  editor.view.setAttribute("aria-describedby", "how");
  history.replaceState(history.state, "", form.action); // So that a reload finds this sentence.
  readField();
  // Marks that an undo brought back are not stored, so the draft must have them.
  if ("undone" in form.dataset) fill(form.elements.marks, JSON.parse(form.elements.marks.value));
  if (added) currentKey = added;
  if (added && editor.isChosen) label(added);
  draw();
  editor.view.focus({ preventScroll: true });
  editor.view.scrollIntoView({ block: "nearest" });
  announce([text, ...editor.marks.filter(({ key }) => key).map(describe)].join(" "));
  if (provisional) awaitSuggestion(editor);
}

function readField() {
  const piece = (offset, side) => editor.places.findIndex((place) => place[side] === offset);
  const marks = JSON.parse(editor.form.elements.marks.value);
  editor.marks = marks
    .map(([start, end, key]) => ({ first: piece(start, 0), last: piece(end, 1), key }))
    .filter(({ first, last, key }) => first >= 0 && last >= 0 && (!key || labelOf(key)));
}

// The first suggestion of a new project takes a moment. It never replaces a person's own marks.
async function awaitSuggestion(waiting) {
  const isWanted = () => editor === waiting && !waiting.isTouched && !isBusy();
  while (isWanted()) {
    await new Promise((resolve) => setTimeout(resolve, AWAIT_MS));
    const request = fetch(`${waiting.form.action}?awaited`, { headers: { "HX-Request": "true" } });
    const html = await request.then((reply) => reply.status === 200 && reply.text()).catch(() => "");
    if (html && isWanted()) return htmx.swap("#editor", html, { swapStyle: "innerHTML" });
  }
  waiting.form.querySelector("#awaited")?.remove();
}

// Drawing.

const labelOf = (key) => editor.labels.find(({ value }) => value === key);
const textOf = (start, end) => editor.characters.slice(start, end).join("");
const markAt = (piece) => editor.marks.find(({ first, last }) => first <= piece && piece <= last);
const stretch = () => ({ first: Math.min(editor.anchor, editor.cursor), last: Math.max(editor.anchor, editor.cursor) });
const isSame = (one, other) => one?.first === other.first && one.last === other.last;
const describe = ({ first, last, key }) =>
  `${textOf(editor.places[first][0], editor.places[last][1])} ${labelOf(key)?.dataset.name ?? ""}`;
const element = (name, properties) => Object.assign(document.createElement(name), properties);

function draw() {
  const { view, places, task } = editor;
  view.replaceChildren();
  let parent = view;
  places.forEach(([start, end], piece) => {
    const mark = markAt(piece);
    const { name, hue } = labelOf(mark?.key)?.dataset ?? {};
    parent.append(textOf(places[piece - 1]?.[1] ?? 0, start));
    if (mark?.first === piece) {
      parent = view.appendChild(task === "words" ? element("span", { className: "word" }) : element("mark", { className: hue }));
      parent.dataset.first = piece;
    }
    parent.appendChild(element("span", { textContent: textOf(start, end) })).dataset.piece = piece;
    if (mark?.last !== piece) return;
    if (name) parent.append(element("small", { textContent: name }));
    else if (piece < places.length - 1) parent.appendChild(element("i", { textContent: "|" })).dataset.after = piece;
    parent = view;
  });
  drawChoice();
}

function drawChoice() {
  const { view, form, cursor, isChosen } = editor;
  const chosen = stretch();
  const whole = isChosen && editor.task !== "words" && isSame(markAt(cursor), chosen);
  view.querySelectorAll("[data-piece]").forEach((span, piece) => {
    span.classList.toggle("selected", isChosen && !whole && chosen.first <= piece && piece <= chosen.last);
    span.classList.toggle("cursor", piece === cursor);
  });
  for (const mark of view.querySelectorAll("mark")) {
    mark.classList.toggle("selected", whole && Number(mark.dataset.first) === chosen.first);
  }
  view.classList.toggle("by-keys", byKeys);
  for (const button of editor.labels) button.ariaPressed = button.value === currentKey;
  const undo = form.querySelector("#undo");
  undo.disabled = !undo.dataset.step && !stepsIn(form).length;
}

// The box of terms is restored after a reload, and its stamp must be the one that it was typed under.
on("input", "#terms", ({ form }) => form.elements.stamp?.dispatchEvent(new Event("input", { bubbles: true })));

// Changing the marks.

function fill(field, value) {
  field.value = JSON.stringify(value);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// The steps to undo in this sentence are a field too, so that they outlast a reload. A step is the
// marks before a change, or the key of a label that was added.
const stepsIn = (form) => JSON.parse(form.elements.history.value);

function changeSteps(change) {
  const steps = stepsIn(editor.form);
  const result = change(steps);
  if (JSON.stringify(steps) !== editor.form.elements.history.value) fill(editor.form.elements.history, steps);
  return result;
}

function setMarks(marks) {
  const field = editor.form.elements.marks;
  changeSteps((steps) => steps.push(JSON.parse(field.value)));
  marks.sort((one, other) => one.first - other.first);
  fill(field, marks.map(({ first, last, key }) => [editor.places[first][0], editor.places[last][1], key]));
}

function undoStep() {
  const step = changeSteps((steps) => steps.pop());
  Object.assign(editor, { anchor: editor.cursor, isChosen: false, growth: null });
  editor.view.focus({ preventScroll: true });
  if (Array.isArray(step)) return fill(editor.form.elements.marks, step);
  document.getElementById("drop-label").value = step;
  press("drop-label");
}

// Also when the fields are filled in again after a reload.
on("input", "[data-editor] input", () => {
  editor.isTouched = true;
  readField();
  draw();
});

// An entity that reaches into the stretch goes; a word keeps its rest.
const outside = ({ first, last }) =>
  editor.marks.flatMap((mark) => {
    if (mark.last < first || last < mark.first) return [mark];
    const rests = [{ ...mark, last: first - 1 }, { ...mark, first: last + 1 }];
    return editor.task === "words" ? rests.filter((rest) => rest.first <= rest.last) : [];
  });

function choose({ first, last }) {
  Object.assign(editor, { anchor: first, cursor: last, isChosen: true });
}

// Gives what is chosen, or else what is under the cursor, a label. With none, it is no entity.
function label(key) {
  const chosen = editor.isChosen ? stretch() : (markAt(editor.cursor) ?? stretch());
  const isIn = ({ first }) => chosen.first <= first && first <= chosen.last;
  currentKey = key || currentKey;
  editor.growth = null;
  if (editor.task === "tags") {
    if (key) setMarks(editor.marks.map((mark) => (isIn(mark) ? { ...mark, key } : mark)));
  } else if (key || editor.task === "words") {
    setMarks([...outside(chosen), { ...chosen, key: key || null }]);
  } else {
    setMarks(outside(chosen));
  }
  editor.isChosen &&= Boolean(key) && editor.task === "entities";
  if (!editor.isChosen) editor.anchor = editor.cursor;
  drawChoice();
  announce(describe({ ...chosen, key }));
}

function cutOrJoinAfter(piece) {
  const [word, next] = [markAt(piece), markAt(piece + 1)];
  if (!word || !next) return;
  const both = { first: word.first, last: next.last, key: null };
  const words = word === next ? [{ ...word, last: piece }, { ...word, first: piece + 1 }] : [both];
  setMarks([...outside(both), ...words]);
  announce(words.map(describe).join("| "));
}

// The pointer. A drag or a tap marks at once, with the label last used.

function pieceUnder({ clientX, clientY }) {
  const target = document.elementFromPoint(clientX, clientY);
  if (!editor.view.contains(target)) return null;
  const { piece, after, first } = (target.closest("[data-piece], [data-after], [data-first]") ?? target).dataset;
  if (after) return { piece: Number(after), isLate: true };
  if (first) return { piece: markAt(Number(first)).last, isLate: true };
  const { left, width } = target.getBoundingClientRect();
  return piece ? { piece: Number(piece), isLate: clientX > left + width / 2 } : null;
}

function tap({ piece, isLate }, before) {
  const mark = markAt(piece);
  Object.assign(editor, { anchor: piece, cursor: piece, isChosen: false });
  if (editor.task === "words") return cutOrJoinAfter(isLate ? piece : piece - 1);
  if (mark && editor.task === "entities" && before.isChosen && isSame(mark, before)) return label("");
  editor.growth = mark && editor.task === "entities" ? "beside" : null;
  if (mark) return choose(mark);
  const grown = { first: Math.min(before.first, piece), last: Math.max(before.last, piece) };
  const isNeighbour = piece === before.first - 1 || piece === before.last + 1;
  const isClear = outside(grown).length === editor.marks.length - 1;
  const grows = before.growth && isClear && (isNeighbour || before.growth === "ends");
  const key = grows ? markAt(before.first)?.key : currentKey;
  choose(grows ? grown : stretch());
  if (key) label(key);
  // Chinese is marked by its two ends, and English a word at a time.
  editor.growth = editor.language === "zh" && !grows ? "ends" : "beside";
}

on("pointerdown", "#sentence", (view, down) => {
  const start = !down.button && !isBusy() && pieceUnder(down);
  if (!start) return;
  const before = { ...stretch(), isChosen: editor.isChosen, growth: editor.growth };
  const dragging = new AbortController();
  const until = (type, handle) => view.addEventListener(type, handle, { signal: dragging.signal });
  let isDrag = false;
  byKeys = false;
  editor.isTouched = true;
  view.setPointerCapture(down.pointerId);
  until("pointermove", (move) => {
    const { piece } = pieceUnder(move) ?? {};
    // A finger rolls a little as it taps.
    isDrag ||= piece !== undefined && piece !== start.piece && Math.hypot(move.x - down.x, move.y - down.y) > 8;
    if (!isDrag || piece === undefined) return;
    Object.assign(editor, { anchor: start.piece, cursor: piece, isChosen: true });
    drawChoice();
  });
  until("pointerup", () => {
    dragging.abort();
    if (!isDrag) tap(start, before);
    else if (editor.task === "words" || (editor.task === "entities" && currentKey)) label(currentKey);
    drawChoice();
  });
  until("pointercancel", () => dragging.abort()); // The page is being scrolled.
});

on("click", "[data-editor] [name=mark]", (button, event) => {
  event.preventDefault();
  if (isBusy()) return;
  if (editor.isChosen || byKeys) label(button.value);
  else currentKey = button.value || currentKey;
  drawChoice();
  editor.view.focus({ preventScroll: true });
});

// The keys.

function moveTo(piece, extends_) {
  const cursor = Math.min(Math.max(piece, 0), editor.places.length - 1);
  Object.assign(editor, { cursor, anchor: extends_ ? editor.anchor : cursor, isChosen: extends_, growth: null });
  announce(describe({ ...stretch(), key: extends_ ? null : markAt(cursor)?.key }));
  editor.view.querySelector(`[data-piece="${cursor}"]`).scrollIntoView({ block: "nearest" });
}

function moveToMark(mark) {
  if (!mark) return;
  moveTo(mark.last, false);
  if (editor.task !== "words") choose(mark);
  announce(describe(mark));
}

let lastDigit = { value: 0, at: 0 };

function pressDigit(digit, at) {
  const number = 10 * lastDigit.value + digit;
  const isSecond = lastDigit.value && at - lastDigit.at < SECOND_DIGIT_MS && number <= editor.labels.length;
  lastDigit = { value: isSecond ? 0 : digit, at };
  const button = editor.labels[(isSecond ? number : digit) - 1];
  if (editor.task === "words" ? digit === 1 && editor.isChosen : button || !digit) label(button?.value ?? "");
}

function pressEnter() {
  // What is chosen but has no label yet would be lost by going on.
  const isUnmarked = editor.isChosen && editor.task !== "tags" && !isSame(markAt(editor.cursor), stretch());
  if (isUnmarked) label(currentKey);
  else press("accept");
}

const press = (id) => document.getElementById(id)?.click();
const pressUndo = () => press("undo");

function actionFor({ key, code, shiftKey, ctrlKey, metaKey, altKey, repeat, timeStamp }) {
  const letter = key.length === 1 ? key.toLowerCase() : key === "Process" ? code.at(-1).toLowerCase() : "";
  const undo = repeat ? () => {} : pressUndo;
  if (letter === "z" && (ctrlKey || metaKey) && !shiftKey) return undo;
  if (ctrlKey || metaKey || altKey) return null;
  if (letter === "u") return undo;
  if (!editor) return null;
  const { cursor, marks, isChosen, task } = editor;
  // By the key's place too, since a French keyboard's digits need Shift.
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(code)?.[1];
  if (digit) return () => pressDigit(Number(digit), timeStamp);
  return {
    ArrowLeft: () => moveTo(cursor - 1, shiftKey),
    ArrowRight: () => moveTo(cursor + 1, shiftKey),
    Home: () => moveTo(0, shiftKey),
    End: () => moveTo(Infinity, shiftKey),
    ArrowUp: () => moveToMark(marks.findLast(({ last }) => last < stretch().first)),
    ArrowDown: () => moveToMark(marks.find(({ last }) => last > cursor || (last === cursor && !isChosen && task !== "words"))),
    Escape: () => moveTo(cursor, false),
    Backspace: () => task === "entities" && label(""),
    Delete: () => task === "entities" && label(""),
    Enter: () => repeat || pressEnter(),
    " ": () => (task === "words" && !isChosen ? cutOrJoinAfter(cursor) : label(currentKey)),
    s: () => repeat || press("skip"),
    n: () => document.getElementById("new-label")?.focus(),
  }[letter || key];
}

on("keydown", "body", (body, event) => {
  if (event.target.id === "new-label" && !event.isComposing) {
    if (event.key === "Escape") editor.view.focus();
    if (event.key !== "Enter") return;
    event.preventDefault();
    return press("add-label");
  }
  if (!document.getElementById("editor") || !event.target.matches("body, #sentence, #done h2")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (isBusy() && action !== pressUndo) return;
  byKeys = true;
  editor?.view.focus({ preventScroll: true });
  action();
  if (editor) drawChoice();
});

// Sending. Until the reply comes, a press would be for a sentence that nobody has seen.

const isBusy = () => Boolean(document.querySelector("#editor [aria-busy=true]"));
on("htmx:beforeSend", "#editor form", (form) => ((editor?.form ?? form).ariaBusy = true));
on("htmx:afterRequest", "#editor form", (form) => {
  (editor?.form ?? form).ariaBusy = false;
  editor?.view.focus({ preventScroll: true });
});

// Presses of Undo that came while the one before was on its way, or null if none is on its way.
let undosWaiting = null;
on("htmx:beforeSend", "#editor form", (form, { detail }) => {
  const isUndo = form.id === "undoing" || detail.requestConfig.formData.has("drop_label");
  undosWaiting = isUndo ? (undosWaiting ?? 0) : null;
  detail.xhr.addEventListener("loadend", () => {
    let presses = detail.xhr.status === 200 ? undosWaiting : 0;
    undosWaiting = null;
    // Later than the queue of requests, which would take the next for a double click.
    setTimeout(() => {
      while (presses-- > 0) pressUndo();
    }, SETTLE_MS);
  });
});

on("click", "#editor button", (button, event) => {
  const undoesHere = button.id === "undo" && editor && stepsIn(editor.form).length;
  if (isBusy() || undoesHere) event.preventDefault();
  if (!isBusy()) return undoesHere && undoStep();
  if (button.id === "undo" && undosWaiting !== null) undosWaiting += 1;
});

function look() {
  const form = document.querySelector("[data-editor]");
  if (form && form !== editor?.form) openEditor(form);
  if (form) return;
  editor = null;
  document.querySelector("#done h2")?.focus();
}

look();
on("htmx:afterSwap", "#editor", look);
