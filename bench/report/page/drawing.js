// Elements, tables and charts. Text only ever enters the page as text nodes.

const palette = ["#2a78c8", "#e8862a", "#2f9e62", "#d1495b", "#8a63c9", "#1aa3b0", "#b59410", "#d46bb3", "#7a8699", "#8c5a3c",
  "#7fb8f0", "#9bc53d", "#5b4a9e", "#f2b8a0"];
const colourAt = (i) => palette[i % palette.length];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(3).filter((child) => child != null && child !== false));
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (text) => html("p", { class: "faint" }, text);
const columns = (...children) => html("div", { class: "columns" }, children);
const nameCell = (text) => html("td", { class: "name" }, text);
const distinct = (values) => [...new Set(values)];
const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`);
const signedPercent = (share) => (share > 0 ? "+" : "") + percent(share);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const bestOf = (items, score) => items.reduce((a, b) => (score(b) > score(a) ? b : a));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

function withPrefix(value, unit = "") {
  if (value == null) return "";
  const thousands = value > 0 ? Math.max(-4, Math.min(4, Math.floor(Math.log10(value / 0.9995) / 3))) : 0;
  return `${Number((value / 1e3 ** thousands).toPrecision(3))} ${["p", "n", "µ", "m", "", "k", "M", "G", "T"][thousands + 4]}${unit}`;
}

function table(headings, rows, style = "") {
  const cell = (content) => (content instanceof HTMLTableCellElement ? content : html("td", {}, content));
  return html("div", { class: `scroll ${style}` },
    html("table", {},
      html("tr", {}, headings.map((heading) => html("th", {}, heading))),
      rows.map((row) => html("tr", {}, row.map(cell)))));
}

const legend = (entries) =>
  html("div", { class: "legend" },
    entries.map(({ name, colour }) => html("span", {}, html("i", { style: `background:${colour}` }), name)));

function sideBySide(runs, draw) {
  const drawn = runs.map(draw);
  if (runs.length === 1 || drawn.every((part) => !part)) return drawn[0];
  return columns(runs.map((run, i) => html("div", {}, html("h3", {}, run.name), drawn[i] ?? note("Not in this run."))));
}

// A menu, and below it what `draw` gives for the option that is chosen.
function chooser(label, options, initial, draw) {
  const menu = html("select", {}, options.map((option) => html("option", { value: option }, option)));
  const view = html("div");
  menu.value = initial;
  menu.onchange = () => view.replaceChildren(html("div", {}, draw(menu.value)));
  menu.onchange();
  return [html("p", {}, html("label", {}, `${label} `, menu)), view];
}

// Both axes are logarithmic. A series has a name, a colour, points {x, y, title}, and may have
// `line`, `dashed` or `bare`, which leaves out the markers.
function chart(series, xLabel, yLabel, xText = withPrefix) {
  const width = Math.min(580, document.body.clientWidth - 32), height = 320;
  const left = 66, right = width - 22, top = 12, bottom = height - 42;
  const isValid = (point) => point.x > 0 && point.y > 0;
  const points = series.flatMap((each) => each.points).filter(isValid);
  if (points.length === 0) return note("Nothing to draw.");
  const scale = (values, from, to) => {
    const low = Math.floor(Math.log10(Math.min(...values)));
    const high = Math.max(low + 1, Math.ceil(Math.log10(Math.max(...values))));
    const steps = high - low > 2 ? [1] : [1, 2, 5];
    const ticks = [10 ** high];
    for (let power = low; power < high; ++power) ticks.push(...steps.map((step) => step * 10 ** power));
    return { ticks, at: (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from) };
  };
  const x = scale(points.map((point) => point.x), left, right);
  const y = scale(points.map((point) => point.y), bottom, top);
  const draw = ({ colour, points: all, line, dashed, bare }) => {
    const shown = all.filter(isValid).sort((a, b) => a.x - b.x);
    return [
      line && svg("polyline", {
        points: shown.map((point) => `${x.at(point.x)},${y.at(point.y)}`).join(" "),
        fill: "none", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashed ? "4 4" : "none",
      }),
      !bare && shown.map((point) =>
        svg("circle", { cx: x.at(point.x), cy: y.at(point.y), r: 4, stroke: colour, fill: dashed ? "var(--page)" : colour },
          svg("title", {}, point.title))),
    ];
  };
  return html("div", {},
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yLabel} against ${xLabel}` },
      x.ticks.map((tick) => [
        svg("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom }),
        svg("text", { x: x.at(tick), y: bottom + 16, "text-anchor": "middle" }, xText(tick))]),
      y.ticks.map((tick) => [
        svg("line", { class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }),
        svg("text", { x: left - 6, y: y.at(tick) + 4, "text-anchor": "end" }, withPrefix(tick))]),
      svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, xLabel),
      svg("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, yLabel),
      series.map(draw)),
    legend(series.filter((each) => each.name)));
}
