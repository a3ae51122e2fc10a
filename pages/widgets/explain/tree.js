// Draws one dependency tree. Every string is added as text, never read as HTML.

const SVG = "http://www.w3.org/2000/svg";
const BOX_HEIGHT = 30;
const LEVEL_HEIGHT = 38;
const LEAST_PITCH = 104;
const SMALLEST_SCALE = 0.75;

export default function ({ parentElement, data, setTriggerValue }) {
  const tree = drawTree(data, (position) => setTriggerValue("word", position));
  const side = make("b", { class: `side-${data.side}` }, data.side);
  const save = make("button", { title: "Download as SVG" }, "SVG");
  save.onclick = () => download(tree, `tree-${data.side.toLowerCase()}.svg`);
  const caption = make("figcaption", {}, side, make("span", { dir: "auto" }, data.sentence), save);

  const focused = parentElement.activeElement?.dataset.position;
  parentElement.querySelector("figure")?.remove();
  parentElement.append(make("figure", {}, caption, make("div", {}, tree)));
  if (focused) tree.querySelector(`[data-position="${focused}"]`)?.focus();
}

function drawTree({ words, marked, arcs, colour, inkOnColour }, open) {
  const widths = words.map((word) => textWidth(word) + 18);
  const centres = [];
  let width = 0;
  for (const own of widths) {
    const pitch = Math.max(own + 12, LEAST_PITCH);
    centres.push(width + pitch / 2);
    width += pitch;
  }
  const foot = 22 + LEVEL_HEIGHT * Math.max(0, ...arcs.map((arc) => arc.level));
  const tree = shape("svg", {
    viewBox: `0 0 ${width} ${foot + BOX_HEIGHT + 4}`,
    style: `max-width: ${width}px; min-width: ${width * SMALLEST_SCALE}px`,
    fill: "currentColor",
    "font-family": "Source Sans, sans-serif",
    "text-anchor": "middle",
  });
  // The highest first, so that no arc is drawn over the label of one below it.
  const ordered = [...arcs].sort((one, other) => other.level - one.level);
  tree.append(...ordered.flatMap((arc) => drawArc(arc, centres, foot)));
  words.forEach((word, position) => {
    const isMarked = marked.includes(position);
    const x = centres[position];
    const size = { width: widths[position], height: BOX_HEIGHT, rx: 6 };
    const paint = { stroke: colour, fill: colour, "fill-opacity": isMarked ? 1 : 0 };
    const ink = isMarked ? inkOnColour : "currentColor";
    const box = shape(
      "g",
      { role: "button", tabindex: 0, "data-position": position },
      shape("rect", { x: x - size.width / 2, y: foot, ...size, ...paint }),
      shape("text", { x, y: foot + 20, fill: ink, "font-size": 16 }, word),
    );
    box.onclick = () => open(position);
    box.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open(position);
    };
    tree.append(box);
  });
  return tree;
}

function drawArc({ head, dependent, level, label, colour }, centres, foot) {
  // It leaves its head to one side, so as not to cover an arrow that arrives there.
  const start = centres[head] + 8 * Math.sign(dependent - head);
  const end = centres[dependent];
  const rise = LEVEL_HEIGHT * level;
  // A cubic curve rises three quarters of the way to its control points.
  const pull = foot - rise / 0.75;
  const curve = `M${start},${foot} C${start},${pull} ${end},${pull} ${end},${foot - 6}`;
  return [
    shape("path", { d: curve, fill: "none", stroke: colour, "stroke-width": 1.5 }),
    shape("path", { d: `M${end},${foot} l-4.5,-9 h9 z`, fill: colour }),
    shape("text", { x: (start + end) / 2, y: foot - rise - 6, "font-size": 13 }, label),
  ];
}

function download(tree, name) {
  const file = new Blob([new XMLSerializer().serializeToString(tree)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "16px Source Sans, sans-serif";
const textWidth = (text) => ruler.measureText(text).width;

const make = (tag, ...rest) => fill(document.createElement(tag), ...rest);
const shape = (tag, ...rest) => fill(document.createElementNS(SVG, tag), ...rest);

function fill(node, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
