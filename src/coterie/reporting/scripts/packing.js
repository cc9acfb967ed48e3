// Where the map's discs go: none overlaps, and each lies as near as it can to those it is tied to.

// Sets `x` and `y` on discs `{ radius, ties: [{ disc, weight }] }` in the order given. A `stretch` above 1 widens the heap.
function pack(discs, gap, stretch = 1) {
  const placed = new Set();
  const obstacles = [];
  for (const disc of discs) {
    const ties = disc.ties.filter((tie) => placed.has(tie.disc));
    const weight = ties.reduce((sum, tie) => sum + tie.weight, 0) || 1;
    // Half way to the centre, or chains of ties would grow into long arms.
    const aim = (axis) => ties.reduce((sum, tie) => sum + tie.disc[axis] * tie.weight, 0) / weight / 2;
    Object.assign(disc, freeSpot(aim("x"), aim("y"), disc.radius + gap, obstacles, stretch));
    placed.add(disc);
    obstacles.push({ x: disc.x, y: disc.y, radius: disc.radius });
  }
}

function freeSpot(aimX, aimY, radius, obstacles, stretch) {
  let obstacle;
  for (let ring = 0; ; ring += radius / 3) {
    const steps = 1 + Math.ceil((12 * ring) / radius);
    for (let step = 0; step < steps; step++) {
      const angle = (2 * Math.PI * step) / steps;
      const x = aimX + ring * stretch * Math.cos(angle);
      const y = aimY + ring * Math.sin(angle);
      const blocks = (other) => (other.x - x) ** 2 + (other.y - y) ** 2 < (other.radius + radius) ** 2;
      if (!obstacle || !blocks(obstacle)) obstacle = obstacles.find(blocks); // the last one is the likeliest
      if (!obstacle) return { x, y };
    }
  }
}

function bounds(discs) {
  const least = (axis) => Math.min(...discs.map((disc) => disc[axis] - disc.radius));
  const most = (axis) => Math.max(...discs.map((disc) => disc[axis] + disc.radius));
  const [width, height] = [most("x") - least("x"), most("y") - least("y")];
  return { x: least("x") + width / 2, y: least("y") + height / 2, width, height };
}

// Moves the discs around the origin, and returns the radius that holds them.
function centre(discs) {
  const { x, y } = bounds(discs);
  for (const disc of discs) Object.assign(disc, { x: disc.x - x, y: disc.y - y });
  return Math.max(...discs.map((disc) => Math.hypot(disc.x, disc.y) + disc.radius));
}
