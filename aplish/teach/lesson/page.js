// Shows one step, and handles the ways to reach another. The address, #chapter/step, always names
// the step that is shown. The data is written by page.py.

const chapters = JSON.parse($("data").textContent);
const PANES = ["apl", "aplish", "numpy"];
const HELP = "Step with ← and →, or click a line. A note appears here where a habit from NumPy would mislead.";
const remembered = history.state ?? {}; // the step last shown in each chapter, by the chapter's index
let chapter, position;

function address(index, step) {
  return `#${encodeURIComponent(chapters[index].name)}/${step + 1}`;
}

// Show a step of a chapter. Dragging the slider or holding a key would flood the browser's history,
// so those `replace` its last entry.
function go(index, wanted, replace = false) {
  const step = Math.max(0, Math.min(chapters[index].steps.length - 1, wanted));
  const isNew = chapters[index] !== chapter || step !== position;
  if (chapters[index] !== chapter) showChapter(index);
  remembered[index] = position = step;
  showStep();
  keepAddress(address(index, step), replace || !isNew);
}

// Browsers refuse a page that changes its address too often. If that happens, try again in a second.
function keepAddress(hash, replace) {
  clearTimeout(keepAddress.timer);
  try {
    history[replace ? "replaceState" : "pushState"](remembered, "", hash);
  } catch {}
  if (location.hash !== hash) keepAddress.timer = setTimeout(keepAddress, 1000, hash, replace);
}

function goToStep(step, replace) {
  go(chapters.indexOf(chapter), step, replace);
}

function followAddress() {
  const [name, step] = location.hash.slice(1).split("/");
  const index = Math.max(0, chapters.findIndex((c) => encodeURIComponent(c.name) === name));
  go(index, (parseInt(step) || 1) - 1, true);
}

// Go to where a line next starts to run, or else to where it first ran.
function goToLine(pane, row) {
  const isOnLine = (i) => !chapter.steps[i]?.python && chapter.steps[i]?.places[pane]?.[0] === row;
  const starts = [...chapter.steps.keys()].filter((i) => isOnLine(i) && !isOnLine(i - 1));
  if (starts.length) goToStep(starts.find((i) => i > position) ?? starts[0]);
}

function showChapter(index) {
  chapter = chapters[index];
  [...$("chapters").children].forEach((button, i) => button.setAttribute("aria-current", i === index));
  $("example").textContent = chapter.example;
  $("purpose").textContent = chapter.purpose;
  $("slider").max = chapter.steps.length;
  $("plot").replaceChildren();
  $("traps").replaceChildren(...chapter.traps.map(([title, glyph, step]) => {
    const link = element("a", "", element("code", "", glyph), title);
    link.href = address(index, step);
    return link;
  }));
  $("trap-list").hidden = !chapter.traps.length;
  PANES.forEach(fillPane);
}

function fillPane(pane) {
  if (!chapter.code[pane]) {
    return $(pane).replaceChildren(element("p", "why", `There is no NumPy here: ${chapter.whyNoNumpy}`));
  }
  const visited = new Set(chapter.steps.map((step) => step.places[pane]?.[0]));
  $(pane).replaceChildren();
  chapter.code[pane].forEach((text, row) => {
    const line = element("div", visited.has(row) ? "visited" : "", text);
    line.style.setProperty("--indent", `${Math.min(text.search(/\S|$/), 12) + 4}ch`);
    line.onclick = () => getSelection().isCollapsed && goToLine(pane, row);
    $(pane).append(line);
  });
}

function showPlace(pane, place) {
  const old = $(pane).querySelector(".current");
  old?.replaceChildren(old.textContent);
  old?.classList.remove("current");
  $(pane).parentNode.classList.toggle("idle", !place && pane in chapter.code);
  $(pane).parentNode.classList.toggle("merged", Boolean(place?.[3]));
  if (!place) return;
  const line = $(pane).children[place[0]];
  line.replaceChildren(...highlighted(line.textContent, place));
  line.classList.add("current");
}

function showStep() {
  const step = chapter.steps[position];
  for (const pane of PANES) showPlace(pane, step.places[pane]);
  for (const part of ["title", "meaning", "text", "key"]) $(part).replaceChildren(...prose(step[part]));
  const calls = step.calls.length > 4 ? ["…", ...step.calls.slice(-3)] : step.calls;
  $("calls").replaceChildren(...prose(calls.length ? `in ${calls.join(" › ")}` : ""));
  $("values").replaceChildren(...step.given.map((value) => drawValue(value, "given")));
  if (step.result) $("values").append(drawValue(step.result, "result"));
  if (step.python) $("values").append(element("pre", "", step.python));
  $("notes").replaceChildren(...step.notes.map(drawNote));
  $("notes").classList.toggle("active", step.notes.length > 0);
  if (!step.notes.length) $("notes").append(element("p", "", HELP));
  $("side").hidden = Boolean(step.python);
  const figure = chapter.figures[step.figure];
  $("figure").hidden = !figure;
  if (figure) {
    $("caption").textContent = figure[0];
    drawFigure($("plot"), figure);
  }
  showControls();
  fit();
}

// The buttons are only marked `aria-disabled`, because one that was `disabled` would lose the focus.
function showControls() {
  $("count").textContent = `${position + 1} / ${chapter.steps.length}`;
  $("slider").value = position + 1;
  chapter.traps.forEach(([, , step], i) => $("traps").children[i].setAttribute("aria-current", step === position));
  $("back").setAttribute("aria-disabled", position === 0);
  $("next").setAttribute("aria-disabled", position === chapter.steps.length - 1);
}

function fit() {
  fitStage();
  for (const pane of PANES) fitCode($(pane));
}

function onKey(event) {
  const move = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goToStep(position + move, event.repeat);
}

chapters.forEach(({ name }, index) => {
  const button = element("button", "", name);
  button.onclick = () => go(index, remembered[index] ?? 0);
  $("chapters").append(button);
});
$("chapters").hidden = chapters.length === 1;
$("back").onclick = () => goToStep(position - 1);
$("next").onclick = () => goToStep(position + 1);
$("slider").oninput = () => goToStep($("slider").value - 1, true);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
addEventListener("resize", fit);
followAddress();
document.fonts.ready.then(fit);
