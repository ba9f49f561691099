// Balanced Blitz, as the makers of RISK: Global Domination published it in 2021. It reshapes the chances of a battle's
// endings. `held[d]` is the chance that d defenders are left, and `won[a]` that a attackers are.
const Blitz = (() => {
  const [HOPELESS, WIN_POWER, TAIL, ENDING_POWER] = [0.05, 1.3, 0.1, 1.8];

  // A side with little chance never wins, and any other favorite gains.
  function sharpened(win) {
    if (win <= HOPELESS || 1 - win <= HOPELESS) return Math.round(win);
    return win ** WIN_POWER / (win ** WIN_POWER + (1 - win) ** WIN_POWER);
  }

  // The share of the interval from `low` to `high` that is left when both tails are cut.
  const uncut = (low, high) => Math.max(Math.min(high, 1 - TAIL) - Math.max(low, TAIL), 0) / (1 - 2 * TAIL);

  function scaled(chances, total) {
    const factor = total && total / sum(chances);
    return chances.map((p) => p * factor);
  }

  // One side's endings, given its sharpened chance. Its tail is where it keeps the most armies.
  function reshapeSide(chances, total) {
    const kept = scaled(chances, total);
    let beyond = 0;
    for (let left = kept.length - 1; left > 0; left--) kept[left] = uncut(beyond, (beyond += kept[left])) ** ENDING_POWER;
    return scaled(kept, uncut(0, total));
  }

  function reshape({ won, held }) {
    const win = sharpened(sum(won));
    return { won: reshapeSide(won, win), held: reshapeSide(held, 1 - win) };
  }

  return {
    reshape,
    survivors: (won) => reshapeSide(won, sharpened(sum(won))),
    win: (fair) => uncut(0, sharpened(fair)),
  };
})();
