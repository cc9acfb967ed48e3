// Building the page. Users' text only ever becomes a text node, never markup.

const SVG = "http://www.w3.org/2000/svg";
const CAMP_COLOURS = 7;

const byId = (id) => document.getElementById(id);
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const WHOLE = new Intl.NumberFormat("en-US");
const whole = (number) => WHOLE.format(number);
const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
const percent = (share) => (share === null ? "–" : share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const range = (length) => Array.from({ length }, (_, position) => position);
const note = (text) => html("p", { class: "note" }, text);

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

// Writes each `{ x, y, text }` that covers none before it, up to `most`. Letters are about 7 wide and 12 high.
function captions(wanted, width, most) {
  const written = [];
  for (const { text, y, ...place } of wanted) {
    const half = 3.7 * text.length;
    const x = Math.min(Math.max(place.x, half), width - half);
    const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 20;
    if (written.length < most && !written.some(covers)) written.push({ text, x, y, half });
  }
  return written.map(({ text, x, y }) => svg("text", { x, y, class: "caption" }, text));
}

// A camp has a number as well as a colour, so colours may repeat and nobody needs to tell them apart.
const campClass = (camp) => (camp.number === null ? "camp-rest" : `camp-${camp.number % CAMP_COLOURS}`);
const campBadge = (camp) => html("span", { class: `badge ${campClass(camp)}`, title: camp.label }, camp.number ?? "·");
