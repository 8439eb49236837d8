// Pseudo-logs at any scale, merged from the finest domains.

// Lengths closer than this are a tie: they differ only by the rounding of their sums.
const TIE = 1e-9;

/** A domain begins wherever the boundary's strength exceeds the scale. */
function domainsAt(leaves, scale) {
  const domains = { hole: [], from: [], to: [], rock: [], firstLeaf: [] };
  const count = leaves.hole.length;
  let first = 0;
  while (first < count) {
    let end = first + 1;
    while (end < count && !(leaves.strength[end] > scale)) end++;
    domains.hole.push(leaves.hole[first]);
    domains.from.push(leaves.from[first]);
    domains.to.push(leaves.to[end - 1]);
    const isOneLeaf = end === first + 1;
    domains.rock.push(isOneLeaf ? leaves.rock[first] : (rocksIn(leaves, first, end)[0]?.rock ?? -1));
    domains.firstLeaf.push(first);
    first = end;
  }
  domains.firstLeaf.push(count);
  return domains;
}

/** The rocks of a run of leaves with their shares: the longest first, then in the legend's order. */
function rocksIn(leaves, first, end) {
  const lengths = new Map();
  let total = 0;
  for (let leaf = first; leaf < end; leaf++) {
    const [rock, length] = [leaves.rock[leaf], leaves.to[leaf] - leaves.from[leaf]];
    if (rock >= 0) lengths.set(rock, (lengths.get(rock) ?? 0) + length);
    total += length;
  }
  return [...lengths]
    .sort(([rockA, lengthA], [rockB, lengthB]) =>
      Math.abs(lengthA - lengthB) > TIE ? lengthB - lengthA : rockA - rockB,
    )
    .map(([rock, length]) => ({ rock, share: length / total }));
}
