// The ways to reach another step. The address always names the step that is shown, and any panes
// that are hidden: #Kmean/9?hide=aplish,numpy

const OPTIONAL_PANES = ["aplish", "numpy"];
const remembered = history.state ?? {}; // the step last shown in each chapter, by the chapter's index

function address(index, step) {
  const hidden = OPTIONAL_PANES.filter((pane) => $(pane).parentNode.hidden).join();
  return `#${encodeURIComponent(chapters[index].name)}/${step + 1}${hidden && `?hide=${hidden}`}`;
}

// Show a step of a chapter. Dragging the slider or holding a key would flood the browser's history,
// so those `replace` its last entry.
function go(index, wanted, replace = false, notice = "") {
  const step = Math.max(0, Math.min(chapters[index].steps.length - 1, wanted));
  const isNew = chapters[index] !== chapter || step !== position;
  if (chapters[index] !== chapter) showChapter(index);
  remembered[index] = position = step;
  $("notice").textContent = notice;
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
  const [place, options] = location.hash.slice(1).split("?");
  const hidden = new URLSearchParams(options).get("hide")?.split(",") ?? [];
  for (const pane of OPTIONAL_PANES) setShown(pane, !hidden.includes(pane));
  const [encoded, step] = place.split("/");
  const name = new URLSearchParams(`name=${encoded}`).get("name"); // this decodes, and never throws
  const index = name ? chapters.findIndex((c) => c.name === name) : 0;
  if (index >= 0) go(index, (parseInt(step) || 1) - 1, true);
  else go(0, 0, true, `This page has no chapter “${name}”. Here is the start of ${chapters[0].name}.`);
}

function setShown(pane, isShown) {
  $(`show-${pane}`).checked = isShown;
  $(pane).parentNode.hidden = !isShown;
}

// Go to where a line next starts to run, or else to where it first ran.
function goToLine(pane, row) {
  const isOnLine = (i) => !chapter.steps[i]?.python && chapter.steps[i]?.places[pane]?.[0] === row;
  const starts = [...chapter.steps.keys()].filter((i) => isOnLine(i) && !isOnLine(i - 1));
  if (starts.length) goToStep(starts.find((i) => i > position) ?? starts[0]);
}

// In a small window, the note may be far from the link.
function goToTrap(event, step) {
  if (hasModifier(event)) return; // the link is to open in another tab
  event.preventDefault();
  goToStep(step);
  $("notes").scrollIntoView({ block: "nearest" });
}

function hasModifier(event) {
  return event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
}

function onKey(event) {
  const move = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!move || hasModifier(event)) return;
  event.preventDefault();
  goToStep(position + move, event.repeat);
}

// ↑ and ↓ move the focus among the lines that run, and Enter chooses one.
function onLineKey(event, pane, row) {
  const lines = [...$(pane).querySelectorAll(".visited")];
  const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (move) lines[lines.indexOf(event.target) + move]?.focus();
  else if (event.key === "Enter" || event.key === " ") goToLine(pane, row);
  else return;
  event.preventDefault();
}

chapters.forEach(({ name }, index) => {
  const button = element("button", "", name);
  button.onclick = () => go(index, remembered[index] ?? 0);
  $("chapters").append(button);
});
$("chapters").hidden = chapters.length === 1;
for (const pane of OPTIONAL_PANES) {
  $(`show-${pane}`).onchange = (event) => {
    setShown(pane, event.target.checked);
    goToStep(position);
  };
}
for (const id of [...PANES, "traps"]) $(id).onscroll = () => trim($(id));
$("back").onclick = () => goToStep(position - 1);
$("next").onclick = () => goToStep(position + 1);
$("slider").oninput = () => goToStep($("slider").value - 1, true);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
addEventListener("resize", fit);
followAddress();
document.fonts.ready.then(fit);
