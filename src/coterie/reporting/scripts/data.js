// The explorer's data: gzipped JSON blocks, each unpacked when it is first needed.

const unpacked = new Map();

function block(run, name) {
  const id = `data-${run}-${name}`;
  if (!unpacked.has(id)) unpacked.set(id, unpack(byId(id).textContent));
  return unpacked.get(id);
}

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let position = 0; position < text.length; position++) bytes[position] = text.charCodeAt(position);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// The positions of one community's entries in a block that has `start` offsets; none if the block stops before it.
function entries(rows, community) {
  if (community + 1 >= rows.start.length) return [];
  return range(rows.start[community + 1] - rows.start[community]).map((offset) => rows.start[community] + offset);
}

// A drawing's links are stored as gaps between the numbers of pairs: (0,1) (0,2) (1,2) (0,3) and so on.
function drawnLinks(drawings, community) {
  let [first, second] = [0, 1];
  return entries(drawings, community).map((entry) => {
    for (first += drawings.gap[entry]; first >= second; second++) first -= second;
    return [first, second];
  });
}

const tiesOf = (list, community) =>
  entries(list.ties, community).map((entry) => ({ to: list.ties.to[entry], weight: list.ties.weight[entry] }));
const campOf = (list, community) => list.camps[list.camp[community]];
const labelOf = (list, community) => list.label[community];
const nameOf = (members, entry) => members.name?.[entry] ?? members.id[entry];
