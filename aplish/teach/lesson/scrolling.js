// Sizes and scrolls the panes of code and the list of traps, so that they show whole lines only.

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
  const scales = pane.id === "apl" ? [1, 0.92, 0.86] : [1];
  const isWhole = scale(pane, scales, () => fits(pane.firstChild, pane.lastChild));
  const hasRoom = isWhole || scale(pane, [1, 0.92, 0.85, 0.78], () => !current || fits(current));
  pane.classList.toggle("long", !isWhole);
  pane.classList.toggle("snapping", hasRoom);
  if (!current) scrollToTop(pane, pane.firstChild);
  else if (hasRoom) scrollToTop(pane, topLine(pane, current));
  else scrollToTop(pane, current.querySelector("b") ?? current.querySelector("mark")); // the line is too tall
  trim(pane);
}

function scrollToTop(pane, part) {
  pane.scrollTop += part.getBoundingClientRect().top - pane.getBoundingClientRect().top;
}

// The line to start with, so that the `current` one is near the middle and the pane is full.
function topLine(pane, current) {
  const room = pane.clientHeight + 1;
  const upToCurrent = (room + heightOf(current)) / 2;
  const willDo = (line) => heightOf(line, current) <= upToCurrent || heightOf(line, pane.lastChild) <= room;
  return [...pane.children].find(willDo);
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
  if (!list.firstChild) return;
  list.style.marginBottom = 0;
  list.classList.toggle("long", heightOf(list.firstChild, list.lastChild) > list.clientHeight + 1);
  const link = list.querySelector(":focus") ?? list.querySelector('[aria-current="true"]');
  const [inner, outer] = [link ?? list, list].map((box) => box.getBoundingClientRect());
  if (inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1) scrollToTop(list, topLine(list, link));
  trim(list);
}
