// Shrinks the text until a step can be seen whole. The style sheet multiplies a box's font size by
// its `--scale`.

function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

// Give `box` the first of `scales` at which it fits, and say whether there was one.
function scale(box, scales, fits = () => !overflows(box)) {
  return scales.some((factor) => {
    box.style.setProperty("--scale", factor);
    return fits();
  });
}

// Draw the values as large as fits. If none of those sizes does, fold the vectors, then shrink the text.
function fitStep() {
  const [step, values] = [$("step"), $("values")];
  const fitValues = (scales, layout) => {
    values.className = layout;
    return scale(values, scales, () => !overflows(values) && !overflows(step));
  };
  const fitSmall = (scales) => scales.some((s) => ["", "folded", "folded abreast"].some((how) => fitValues([s], how)));
  return (
    scale(step, [1], () => fitValues([1.8, 1.5, 1.25, 1.1], "")) ||
    scale(step, [1, 0.92, 0.85], () => fitSmall([1, 0.9])) ||
    scale(step, [0.85], () => fitSmall([0.83, 0.76]))
  );
}

// If a step cannot be made to fit, the page grows and scrolls. The values move above the words, so
// that they stay on the screen.
function grow() {
  const values = $("values");
  const isOnScreen = () => values.getBoundingClientRect().bottom + scrollY <= innerHeight;
  document.body.classList.add("grown");
  values.className = "folded";
  scale($("step"), [1]);
  scale($("notes"), [1]);
  if (!scale(values, [1, 0.9, 0.8, 0.7], () => !overflows(values) && isOnScreen())) {
    scale(values, [1, 0.9, 0.8, 0.7, 0.6, 0.5]);
  }
}

function fitStage() {
  document.body.classList.remove("grown");
  if (!(fitStep() && scale($("notes"), [1, 0.92, 0.85, 0.78]))) grow();
}

// The height of a pane's lines, from the `first` to the `last`.
function heightOf(first, last = first) {
  return last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
}

// Ask for panes that hold all the APL. The style sheet has a least and a greatest height.
function sizePanes() {
  const apl = $("apl");
  document.body.style.setProperty("--columns", Math.max(...chapter.code.apl.map((line) => line.length)));
  scale(apl, [1]);
  document.body.style.setProperty("--listing", `${heightOf(apl.firstChild, apl.lastChild) + 1}px`);
}

// Scroll to the start of a line, with the current one near the middle, and then `trim`.
function fitCode(pane) {
  pane.style.marginBottom = 0;
  const [lines, current] = [[...pane.children], pane.querySelector(".current")];
  const fits = (first, last) => heightOf(first, last) <= pane.clientHeight + 1;
  const isWhole = scale(pane, pane.id === "apl" ? [1, 0.92, 0.86] : [1], () => fits(lines[0], lines.at(-1)));
  pane.classList.toggle("long", !isWhole);
  let top = lines[0];
  if (!isWhole && !current) return scale(pane, [1]), trim(pane);
  if (!isWhole && scale(pane, [1, 0.92, 0.85, 0.78], () => fits(current))) {
    const above = (pane.clientHeight + heightOf(current)) / 2;
    top = lines.find((line) => line === current || heightOf(line, current) <= above || fits(line, lines.at(-1)));
  } else if (!isWhole) {
    top = current.querySelector("b") ?? current.querySelector("mark"); // its line is taller than the pane
  }
  pane.scrollTop += top.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  trim(pane);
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
  const link = $("traps").querySelector(":focus") ?? $("traps").querySelector('[aria-current="true"]');
  if (!link) return;
  const [inner, outer] = [link, $("traps")].map((box) => box.getBoundingClientRect());
  $("traps").scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

function fit() {
  sizePanes();
  fitStage();
  for (const pane of PANES) fitCode($(pane));
  fitTraps();
}
