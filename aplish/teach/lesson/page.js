// Shows one step of a chapter. The data is written by page.py.

const chapters = JSON.parse($("data").textContent);
const PANES = ["apl", "aplish", "numpy"];
const HELP = "Step with ← and →, or choose a line. A note appears here where a habit from NumPy would mislead.";
let chapter, position;

function showChapter(index) {
  chapter = chapters[index];
  [...$("chapters").children].forEach((button, i) => button.setAttribute("aria-current", i === index));
  $("example").textContent = chapter.example;
  $("purpose").textContent = chapter.purpose;
  $("about").replaceChildren(...prose(chapter.about));
  $("slider").max = chapter.steps.length;
  $("plot").replaceChildren();
  $("traps").replaceChildren(...chapter.traps.map(([title, glyph, step]) => {
    const link = element("a", "", element("code", "", glyph), title);
    link.onclick = (event) => goToTrap(event, step);
    return link;
  }));
  $("traps").scrollTop = 0;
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
    if (visited.has(row)) {
      line.tabIndex = 0;
      line.role = "button";
      line.onclick = () => getSelection().isCollapsed && goToLine(pane, row);
      line.onkeydown = (event) => onLineKey(event, pane, row);
    }
    $(pane).append(line);
  });
}

function showPlace(pane, place) {
  const old = $(pane).querySelector(".current");
  old?.replaceChildren(old.textContent);
  old?.classList.remove("current");
  const label = place ? place[3] : pane in chapter.code && "no code for this step";
  $(pane).parentNode.querySelector("h2 span").textContent = label ? `: ${label}` : "";
  $(pane).parentNode.classList.toggle("labelled", Boolean(place?.[3]));
  if (!place) return;
  const line = $(pane).children[place[0]];
  line.replaceChildren(...highlighted(line.textContent, place));
  line.classList.add("current");
}

function showStep() {
  const step = chapter.steps[position];
  for (const pane of PANES) showPlace(pane, step.places[pane]);
  for (const part of ["title", "notation", "meaning", "text", "key"]) $(part).replaceChildren(...prose(step[part]));
  const calls = step.calls.length > 4 ? ["…", ...step.calls.slice(-3)] : step.calls;
  $("calls").replaceChildren(...prose(calls.length ? `in ${calls.join(" › ")}` : ""));
  $("values").replaceChildren(...step.given.map((value) => drawValue(value, "given")));
  if (step.result) $("values").append(drawValue(step.result, "result"));
  if (step.python) $("values").append(element("pre", "", step.python));
  $("notes").replaceChildren(...step.notes.map(drawNote));
  $("notes").classList.toggle("active", step.notes.length > 0);
  if (!step.notes.length) $("notes").append(element("p", "", HELP));
  $("about").hidden = position > 0;
  $("side").hidden = Boolean(step.python);
  document.body.classList.toggle("last-word", Boolean(step.python));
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
  chapter.traps.forEach(([, , step], i) => {
    const link = $("traps").children[i];
    link.href = address(chapters.indexOf(chapter), step);
    link.setAttribute("aria-current", step === position);
  });
  $("back").setAttribute("aria-disabled", position === 0);
  $("next").setAttribute("aria-disabled", position === chapter.steps.length - 1);
}
