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
  const fitValues = (scales, folded) => {
    values.classList.toggle("folded", folded);
    return scale(values, scales, () => !overflows(values) && !overflows(step));
  };
  return (
    scale(step, [1], () => fitValues([1.5, 1.2, 1], false)) ||
    scale(step, [1, 0.88], () => fitValues([1], true)) ||
    scale(step, [0.88], () => fitValues([0.92, 0.84, 0.76], true))
  );
}

// If a step cannot be made to fit, the page grows and scrolls. The values move above the words, so
// that they stay on the screen.
function grow() {
  const values = $("values");
  const isOnScreen = () => values.getBoundingClientRect().bottom + scrollY <= innerHeight;
  document.body.classList.add("grown");
  scale($("step"), [1]);
  scale($("notes"), [1]);
  if (!scale(values, [1, 0.9, 0.8, 0.7], () => !overflows(values) && isOnScreen())) {
    scale(values, [1, 0.9, 0.8, 0.7, 0.6, 0.5]);
  }
}

function fitStage() {
  document.body.classList.remove("grown");
  if (!(fitStep() && scale($("notes"), [1, 0.9, 0.8]))) grow();
}

// Scroll the current line to the middle of its pane. If it is taller than the pane, centre its step.
function fitCode(pane) {
  const line = pane.querySelector(".current");
  const fits = () => !line || line.offsetHeight <= pane.clientHeight;
  const shown = scale(pane, [1, 0.92, 0.85, 0.78], fits) ? line : line.querySelector("b") ?? line.querySelector("mark");
  if (!shown) return;
  const [inner, outer] = [shown, pane].map((box) => box.getBoundingClientRect());
  pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}
