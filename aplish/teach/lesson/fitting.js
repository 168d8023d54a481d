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
