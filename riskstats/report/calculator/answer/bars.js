// The endings of an attack, gathered into few enough bars, from the worst for the attacker to the best.
// A bar is { side, fewest, most, chance, tick }: that side wins, with so many armies left.
// A side that hardly ever wins has one bar for all its endings, without a tick.
const Bars = (() => {
  const MOST_BARS = 24;
  const TAIL = 0.0005;

  // The fewest and the most armies left, without the tails; or null if there is nothing but tails.
  function likelyRange(chances) {
    const total = sum(chances);
    if (total < 2 * TAIL) return null;
    const likely = [];
    let fewer = 0; // the chance of fewer armies than `left`
    for (const [left, chance] of chances.entries()) {
      if (fewer + chance > TAIL && fewer < total - TAIL) likely.push(left);
      fewer += chance;
    }
    if (!likely.length) return null;
    return { low: likely[0], high: likely.at(-1) };
  }

  // How many endings share a bar: 1, or else an even number, since armies mostly fall in twos.
  function widthFor(ranges) {
    const endings = sum(ranges.filter(Boolean).map(({ low, high }) => high - low + 1));
    if (endings <= MOST_BARS) return 1;
    return 2 * Math.ceil(endings / MOST_BARS / 2);
  }

  // Where the bar for so many armies starts. The outermost bars take in the tails.
  function startOfBar(left, { low, high }, width) {
    const inside = Math.min(Math.max(left, low), high);
    return inside - ((inside - low) % width);
  }

  function barsOf(side, chances, likely, width, behind) {
    const byTick = new Map();
    for (const [left, chance] of chances.entries()) {
      if (chance === 0) continue;
      const tick = likely ? startOfBar(left, likely, width) + behind : null;
      if (!byTick.has(tick)) byTick.set(tick, { side, fewest: left + behind, chance: 0, tick });
      const bar = byTick.get(tick);
      bar.most = left + behind;
      bar.chance += chance;
    }
    return [...byTick.values()];
  }

  function gather({ won, held }, behind) {
    const likelyWon = likelyRange(won);
    const likelyHeld = likelyRange(held);
    const width = widthFor([likelyWon, likelyHeld]);
    const defenders = barsOf("defender", held, likelyHeld, width, 0);
    const attackers = barsOf("attacker", won, likelyWon, width, behind);
    return { bars: [...defenders.reverse(), ...attackers], width };
  }

  return { gather };
})();
