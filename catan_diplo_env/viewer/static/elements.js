// Making elements. Text only ever goes in as text nodes.

const byId = (id) => document.getElementById(id);

function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const CAPITALS = 0.73; // their height, in the font's size
const paint = (shape) => ({ fill: shape.fill || "none", stroke: shape.stroke || "none", "stroke-width": shape.width });
const SHAPES = {
  Polygon: (shape) => svg("polygon", { points: shape.points.join(" "), ...paint(shape) }),
  Line: (shape) => svg("polyline", { points: shape.points.join(" "), ...paint(shape), "stroke-dasharray": shape.dash }),
  Disc: (shape) => svg("circle", { cx: shape.centre[0], cy: shape.centre[1], r: shape.radius, ...paint(shape) }),
  Text: ({ place: [x, y], text, size, colour, bold, anchor }) => {
    const font = { "font-size": size, "font-weight": bold ? 700 : 400, "text-anchor": anchor };
    return svg("text", { x, y: y + (CAPITALS / 2) * size, fill: colour, ...font }, text);
  },
};
const drawn = (shape) => SHAPES[shape.kind](shape);

function badge(seat, text = seat.name) {
  const element = html("span", { className: "name", title: seat.name }, text);
  Object.assign(element.style, { background: seat.colour, color: seat.ink });
  return element;
}

/** Return a sentence as nodes, with each seat's name in its colour. */
function withBadges(text, seats) {
  return text.split(/(\w+)/).map((word) => {
    const seat = seats.find(({ name }) => name === word);
    return seat ? badge(seat) : word;
  });
}
