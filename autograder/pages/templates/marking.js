"use strict";
const $ = (id) => document.getElementById(id);
const { lab, course, marker, questions, answers } = JSON.parse($("data").textContent);
const COLUMNS = ["lab", "question", "marker", "answer", "lines", "points", "version", "comment"];

// Every change goes to the browser's storage at once, under a key of its own.
const prefix = `ensemble-labs/${course}/${marker}/`;
const kept = {};
function load() {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(prefix)) kept[key.slice(prefix.length)] = JSON.parse(localStorage[key]);
}
function keep(key, value) {
  kept[key] = value;
  try { localStorage[prefix + key] = JSON.stringify(value); } catch { $("unkept").hidden = false; }
}

let at = 0;
const question = (place = at) => questions[answers[place].question];
const panel = () => $(`lines-${answers[at].question}`);
const markAt = (place) => kept[answers[place].key] ?? { ticks: [], adjust: null, comment: "", revision: 0 };
const isSaved = (place) => markAt(place).scheme === question(place).key;
const firstUnsaved = () => answers.findIndex((_, place) => !isSaved(place));
const savedMarks = () => Object.values(kept).filter((mark) => mark.row);
const clamp = (points) => +Math.min(Math.max(points, 0), question().points).toFixed(4);
const earned = (mark) => clamp(question().lines.reduce((sum, line) => sum + mark.ticks.includes(line.key) * line.points, 0));
const points = (mark) => clamp(earned(mark) + mark.adjust);
// With no lines to tick, no points is not the same as 0 points.
const hasPoints = (mark) => question().lines.length > 0 || mark.adjust !== null;

// A mark that has been saved stays saved as it is changed: what shows is what is downloaded.
function change(news, save = isSaved(at)) {
  const mark = { ...markAt(at), ...news };
  if (save) {
    const lines = question().lines.flatMap((line, n) => (mark.ticks.includes(line.key) ? `L${n + 1}` : []));
    mark.revision += 1;
    mark.scheme = question().key;
    mark.row = [lab, question().name, marker, answers[at].ticket, lines.join(" "), points(mark),
      `${kept.sitting}-${mark.revision}`, mark.comment.trim()];
    keep("downloaded", false);
  }
  keep(answers[at].key, mark);
  draw();
}

function toggle(number) {
  const key = question().lines[number]?.key, { ticks } = markAt(at);
  if (key) change({ ticks: ticks.includes(key) ? ticks.filter((tick) => tick !== key) : [...ticks, key] });
}
const setPoints = (wanted) => change({ adjust: clamp(wanted) - earned(markAt(at)) });

function saveAndMoveOn() {
  const typed = $("points");
  if (!typed.reportValidity()) return;
  change({}, true);
  show(at + 1 < answers.length || firstUnsaved() < 0 ? at + 1 : firstUnsaved());
}

function show(place) {
  at = Math.min(Math.max(place, 0), answers.length - 1);
  keep("at", answers[at].key);
  $("answer").innerHTML = answers[at].html;
  $("answer").scrollTop = 0;
  for (const part of document.querySelectorAll("[data-question]"))
    part.hidden = +part.dataset.question !== answers[at].question;
  (question().lines.length ? $("answer") : $("points")).focus();
  draw(true);
  if (!question().lines.length) $("points").select();
}

let filter = "", offered = [];
function draw(afresh = false) {
  const mark = markAt(at), done = answers.filter((_, place) => isSaved(place)).length;
  const { copies } = answers[at];
  panel().querySelectorAll("input").forEach((box, n) => (box.checked = mark.ticks.includes(question().lines[n].key)));
  $("points").max = $("most").textContent = question().points;
  if (afresh || document.activeElement !== $("points")) $("points").value = hasPoints(mark) ? points(mark) : "";
  if ($("comment").value !== mark.comment) $("comment").value = mark.comment;
  $("place").textContent = `Answer ${at + 1} of ${answers.length}${copies > 1 ? `, given by ${copies} students` : ""}`;
  $("state").textContent = isSaved(at) ? "✓ Saved" : "";
  $("bar").value = done / answers.length;
  $("progress").textContent = `${done} of ${answers.length} marked`;
  $("finished").hidden = done < answers.length;
  $("download").classList.toggle("due", kept.downloaded === false);
  if (afresh) filter = "";
  // This question's earlier comments, commonest first.
  const counts = new Map();
  for (const other of savedMarks())
    if (other !== mark && other.row[1] === question().name && other.row[7].toLowerCase().includes(filter))
      counts.set(other.row[7], (counts.get(other.row[7]) ?? 0) + 1);
  offered = [...counts.keys()].filter(Boolean).sort((a, b) => counts.get(b) - counts.get(a) || a.localeCompare(b)).slice(0, 6);
  $("earlier").replaceChildren(...offered.map((comment) => Object.assign(document.createElement("li"),
    { textContent: comment, className: comment === mark.comment ? "chosen" : "", onclick: () => change({ comment }) })));
}

function download() {
  // A spreadsheet would run text that starts like a formula, and make a date of "1/2".
  const cell = (value) => typeof value === "number" ? value : `"${value.replaceAll('"', '""')}"`;
  const asText = (value, n) => [1, 2, 7].includes(n) && /^[^A-Za-z]/.test(value) ? `'${value}` : value;
  const rows = [COLUMNS, ...savedMarks().map((mark) => mark.row.map(asText).map(cell))];
  const file = new Blob(["\ufeff", rows.map((row) => `${row.join(",")}\r\n`).join("")], { type: "text/csv" });
  const name = `${lab}-${marker.replaceAll(" ", "-")}.csv`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  keep("downloaded", true);
  draw();
}

function reuse(step) {
  const place = offered.indexOf(markAt(at).comment) + step;
  if (offered[place]) change({ comment: offered[place] });
}

const KEYS = {
  backspace: () => show(at - 1),
  arrowleft: () => show(at - 1),
  arrowright: () => show(at + 1),
  a: () => change({ ticks: question().lines.filter((line) => line.points > 0).map((line) => line.key) }),
  s: () => {
    const { ticks, adjust, comment } = markAt(Math.max(at - 1, 0));
    if (question(Math.max(at - 1, 0)) === question()) change({ ticks, adjust, comment });
    draw(true);
  },
  "+": () => setPoints(points(markAt(at)) + 0.5),
  "=": () => KEYS["+"](),
  "-": () => setPoints(points(markAt(at)) - 0.5),
  p: () => { $("points").focus(); $("points").select(); },
  c: () => $("comment").focus(),
  u: () => show(firstUnsaved() < 0 ? at : firstUnsaved()),
  d: download,
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { target } = event, key = event.key.toLowerCase(), digit = /^(Digit|Numpad)(\d)$/.exec(event.code);
  let act = KEYS[key];
  if (target === $("comment"))
    act = target.value.includes("\n") ? null : { arrowdown: () => reuse(1), arrowup: () => reuse(-1) }[key];
  else if (target === $("points"))
    act = /^([a-z]|arrowleft|arrowright)$/.test(key) || (key === "backspace" && !target.value) ? act : null;
  else if (digit) act = () => toggle((+digit[2] + 9) % 10);
  if (key === "escape") act = () => $("answer").focus();
  if (key === "enter" && !event.shiftKey && !target.matches("button, summary, a")) act = saveAndMoveOn;
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) act(); // A held Enter must not give a run of zeros.
});

document.querySelectorAll(".lines").forEach((list) =>
  list.querySelectorAll("input").forEach((box, number) => (box.onchange = () => toggle(number))));
$("points").oninput = ({ target }) => target.validity.valid && setPoints(+target.value);
$("comment").oninput = ({ target }) => { filter = target.value.toLowerCase(); change({ comment: target.value }); };
$("save").onclick = saveAndMoveOn;
$("back").onclick = KEYS.backspace;
$("download").onclick = () => { download(); $("answer").focus(); };
addEventListener("storage", () => { load(); draw(); }); // The same page is open in another tab.

try { load(); } catch { $("unkept").hidden = false; }
keep("sitting", kept.sitting ?? `v${Math.random().toString(36).slice(2, 10)}`);
const left = answers.findIndex((answer) => answer.key === kept.at);
show(left < 0 ? firstUnsaved() : left);
