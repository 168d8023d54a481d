// Shrinks the text until a step can be seen whole. The style sheet multiplies a box's font size by
// its `--scale`.

function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

// Whether `box` ends within the window, when the page is not scrolled.
function isOnScreen(box) {
  return box.getBoundingClientRect().bottom + scrollY <= innerHeight;
}

// Give `box` the first of `scales` at which it fits, and say whether there was one.
function scale(box, scales, fits = () => !overflows(box)) {
  return scales.some((factor) => {
    box.style.setProperty("--scale", factor);
    return fits();
  });
}

// Draw the values as large as fits. They are laid out "whole", or with long vectors "folded", or
// "folded abreast" in one row. A later layout is tried only when the text has shrunk a little.
function fitStep() {
  const [step, values] = [$("step"), $("values")];
  const fits = () => !overflows(values) && !overflows(step);
  const attempt = (textScales, layout, valueScales, test = fits) => {
    values.className = layout;
    return scale(step, textScales, () => scale(values, valueScales, test));
  };
  return (
    attempt([1], "whole", [1.8, 1.5, 1.25, 1.1], () => fits() && isOnScreen(values)) ||
    ["whole", "folded", "folded abreast"].some((layout) => attempt([1, 0.92, 0.85], layout, [1, 0.9])) ||
    ["folded", "folded abreast"].some((layout) => attempt([0.85], layout, [0.83, 0.76]))
  );
}

// Make a folded vector as narrow as it can be on as many lines, so that they are of a length.
function balance(row) {
  const height = row.offsetHeight;
  let [tooNarrow, enough] = [0, row.offsetWidth + 1];
  while (enough - tooNarrow > 4) {
    const width = (tooNarrow + enough) / 2;
    row.style.maxWidth = `${width}px`;
    if (row.offsetHeight > height || overflows(row)) tooNarrow = width;
    else enough = width;
  }
  row.style.maxWidth = `${enough}px`;
}

// If a step cannot be made to fit, the page grows and scrolls. The values move above the words, so
// that they stay on the screen.
function grow() {
  const values = $("values");
  document.body.classList.add("grown");
  values.className = "folded";
  scale($("step"), [1]);
  scale($("notes"), [1]);
  if (!scale(values, [1, 0.9, 0.8, 0.7], () => !overflows(values) && isOnScreen(values))) {
    scale(values, [1, 0.9, 0.8, 0.7, 0.6, 0.5]);
  }
}

function fitStage() {
  const rows = $("values").querySelectorAll("figure > .row");
  for (const row of rows) row.style.maxWidth = "";
  if (!(fitStep() && scale($("notes"), [1, 0.92, 0.85, 0.78]))) grow();
  if ($("values").className === "folded") rows.forEach(balance);
}

// The height of a pane's lines, from the `first` to the `last`.
function heightOf(first, last = first) {
  return last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
}

// Ask for room for all the APL, and for the tallest line of Python that runs. The style sheet has a
// least and a greatest height.
function sizePanes() {
  document.body.style.setProperty("--columns", Math.max(...chapter.code.apl.map((line) => line.length)));
  for (const pane of PANES.map($)) {
    scale(pane, [1]);
    const tallest = Math.max(0, ...[...pane.querySelectorAll(".visited, .why")].map((line) => heightOf(line)));
    const wanted = pane.id === "apl" ? heightOf(pane.firstChild, pane.lastChild) : tallest;
    pane.parentNode.style.setProperty("--wanted", `${wanted + 1}px`);
  }
}

// Show all the lines if they fit, in smaller type if they are the APL. Or else scroll, and `trim`.
function fitCode(pane) {
  pane.style.marginBottom = 0;
  const current = pane.querySelector(".current");
  const fits = (first, last) => heightOf(first, last) <= pane.clientHeight + 1;
  const isWhole = scale(pane, pane.id === "apl" ? [1, 0.92, 0.86] : [1], () => fits(pane.firstChild, pane.lastChild));
  const hasRoom = isWhole || scale(pane, [1, 0.92, 0.85, 0.78], () => !current || fits(current));
  pane.classList.toggle("long", !isWhole);
  pane.classList.toggle("snapping", hasRoom);
  let top = pane.firstChild;
  if (current) top = hasRoom ? topLine(pane, current) : current.querySelector("b") ?? current.querySelector("mark");
  scrollToTop(pane, top);
  trim(pane);
}

function scrollToTop(pane, part) {
  pane.scrollTop += part.getBoundingClientRect().top - pane.getBoundingClientRect().top;
}

// The line to start with, so that the `current` one is near the middle and the pane is full.
function topLine(pane, current) {
  const room = pane.clientHeight + 1;
  const upToCurrent = (room + heightOf(current)) / 2;
  return [...pane.children].find((line) => heightOf(line, current) <= upToCurrent || heightOf(line, pane.lastChild) <= room);
}

// End a pane where a line ends, so that none is sliced.
function trim(pane) {
  const { top, bottom } = pane.getBoundingClientRect();
  const edge = bottom + (parseFloat(pane.style.marginBottom) || 0);
  const boxes = [...pane.children].map((line) => line.getBoundingClientRect());
  const sliced = boxes.find((box) => box.top > top + 1 && box.top < edge && box.bottom > edge + 1);
  pane.style.marginBottom = `${sliced ? edge - sliced.top : 0}px`;
}

// Keep the trap that has the focus, or else the current one, in sight.
function fitTraps() {
  const list = $("traps");
  list.style.marginBottom = 0;
  list.classList.toggle("long", list.firstChild !== null && heightOf(list.firstChild, list.lastChild) > list.clientHeight + 1);
  const link = list.querySelector(":focus") ?? list.querySelector('[aria-current="true"]');
  const [inner, outer] = [link ?? list, list].map((box) => box.getBoundingClientRect());
  if (inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1) scrollToTop(list, topLine(list, link));
  trim(list);
}

// A long listing takes more of the window at the steps that do not need it.
function shareHeight() {
  const parts = [$("step"), $("values"), $("notes")];
  document.body.classList.remove("grown");
  document.body.classList.add("tall-panes");
  $("values").className = "whole";
  for (const part of parts) scale(part, [1]);
  if (parts.some(overflows)) document.body.classList.remove("tall-panes");
}

function fit() {
  sizePanes();
  shareHeight();
  fitStage();
  for (const pane of PANES) fitCode($(pane));
  fitTraps();
}
