// The parts of a step, as elements. Text enters the page only as text nodes, never as markup.

const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// A sentence, in which backticks mark the code.
function prose(text) {
  return text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part));
}

// A line of code with a step marked. The second argument is a `Place` of panes.py: the row, the
// columns of the step, and perhaps those of its function.
function highlighted(line, [, [start, end], inner]) {
  const characters = [...line];
  const part = (from, to) => characters.slice(from, to).join("");
  const mark = inner
    ? element("mark", "", part(start, inner[0]), element("b", "", part(...inner)), part(inner[1], end))
    : element("mark", "", part(start, end));
  return [part(0, start), mark, part(end)];
}

// A `Cell` of pictures.py: the text of a number or of characters, or else a grid's kind and rows.
function drawCell(cell) {
  if (typeof cell === "string") return element("span", cell[0] === "'" ? "text" : "", cell);
  const [kind, rows] = cell;
  const grid = element("div", `grid ${kind}`, ...rows.flat().map(drawCell));
  grid.style.gridTemplateColumns = `repeat(${rows[0].length}, auto)`;
  grid.classList.toggle("row", rows.length === 1 && kind !== "matrix" && kind !== "board");
  if (kind === "board") for (const item of grid.children) item.classList.toggle("on", item.textContent === "1");
  grid.classList.toggle("nested", rows.flat().some(Array.isArray));
  return grid;
}

function drawValue([label, measures, cell], className) {
  const caption = element("figcaption", "", element("b", "", ...prose(label)), element("span", "", measures));
  return element("figure", className, caption, drawCell(cell));
}

function drawNote([title, text]) {
  return element("div", "note", element("h2", "", title), element("p", "", ...prose(text)));
}

// A shape that is already there is changed and not replaced, so that it is seen to move.
function drawFigure(plot, [, viewBox, shapes]) {
  plot.setAttribute("viewBox", viewBox);
  [...plot.children].slice(shapes.length).forEach((old) => old.remove());
  shapes.forEach(([tag, attributes, text], i) => {
    const old = plot.children[i];
    const shape = old?.tagName === tag ? old : document.createElementNS(plot.namespaceURI, tag);
    for (const name of shape.getAttributeNames()) if (!(name in attributes)) shape.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    if (!old) plot.append(shape);
    else if (old !== shape) old.replaceWith(shape);
  });
}
