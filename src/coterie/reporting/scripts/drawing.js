// The drawing of one community's links, laid out by springs.

const DRAWING = { width: 440, height: 300, margin: 22, rounds: 200, named: 6 };

// `people` are `{ name, links, found }`, the best linked first; `links` are pairs of their positions.
function drawCommunity(people, links, camp) {
  const points = springLayout(people.length, links);
  const mostLinks = Math.max(1, people[0].links);
  const lines = links.map(([one, other]) => `M${points[one].x} ${points[one].y}L${points[other].x} ${points[other].y}`);
  const circles = people.map((person, position) => {
    const radius = (people.length > 40 ? 2.5 : 4) + 5 * Math.sqrt(person.links / mostLinks);
    const attributes = { cx: points[position].x, cy: points[position].y, r: radius, class: person.found ? "selected" : "" };
    return svg("circle", attributes, svg("title", {}, `${person.name}\n${counted(person.links, "link")} inside`));
  });
  return svg(
    "svg",
    { viewBox: `0 0 ${DRAWING.width} ${DRAWING.height}`, class: `drawing ${campClass(camp)}`, role: "img", "aria-label": "The members and their links" },
    svg("path", { d: lines.join(""), "stroke-opacity": Math.min(0.6, 7 / Math.sqrt(links.length + 1)) }),
    circles.reverse(),
    captions(people, points),
  );
}

// Names for whoever was searched for and the best linked, where they cover no other name.
function captions(people, points) {
  const order = range(people.length).sort((one, other) => people[other].found - people[one].found);
  const written = [];
  for (const position of order.slice(0, 4 * DRAWING.named)) {
    const text = shortened(people[position].name, 18);
    const half = 3.6 * text.length;
    const x = Math.min(Math.max(points[position].x, half), DRAWING.width - half);
    const y = points[position].y - 11;
    const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 22;
    if (written.length < DRAWING.named && !written.some(covers)) written.push({ text, x, y, half });
  }
  return written.map(({ text, x, y }) => svg("text", { x, y }, text));
}

// Fruchterman and Reingold's forces, from a fixed spiral so that a community always looks the same.
function springLayout(count, links) {
  const points = range(count).map((n) => ({ x: Math.sqrt(n) * Math.cos(2.4 * n), y: Math.sqrt(n) * Math.sin(2.4 * n) }));
  for (let round = DRAWING.rounds; round > 0; round--) {
    const forces = points.map(({ x, y }) => ({ x: -x, y: -y })); // gravity keeps loose parts in view
    const push = (one, other, strength) => {
      const [x, y] = [points[one].x - points[other].x, points[one].y - points[other].y];
      const force = strength(x * x + y * y + 1e-3);
      forces[one].x += x * force;
      forces[one].y += y * force;
      forces[other].x -= x * force;
      forces[other].y -= y * force;
    };
    const [repulsion, attraction] = [(squared) => 1 / squared, (squared) => (-Math.sqrt(squared) * count) / links.length];
    for (let one = 0; one < count; one++) for (let other = 0; other < one; other++) push(one, other, repulsion);
    for (const [one, other] of links) push(one, other, attraction);
    forces.forEach(({ x, y }, position) => {
      const step = Math.min(1, round / DRAWING.rounds / (Math.hypot(x, y) || 1));
      points[position].x += x * step;
      points[position].y += y * step;
    });
  }
  const box = bounds(points.map((point) => ({ ...point, radius: 0.01 })));
  const place = (value, middle, span, room) => Math.round(room / 2 + ((value - middle) / span) * (room - 2 * DRAWING.margin));
  return points.map(({ x, y }) => ({ x: place(x, box.x, box.width, DRAWING.width), y: place(y, box.y, box.height, DRAWING.height) }));
}
