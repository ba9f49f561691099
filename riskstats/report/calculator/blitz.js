// Balanced Blitz, as the makers of RISK: Global Domination published it in 2021. It reshapes the chances of a battle's
// endings. `held[d]` is the chance that d defenders are left, and `won[a]` that a attackers are.
const Blitz = (() => {
  const [HOPELESS, WIN_POWER, TAIL, ENDING_POWER] = DATA.blitzConstants;

  // A side with little chance never wins, and any other favorite gains.
  function sharpened(win) {
    if (Math.min(win, 1 - win) <= HOPELESS + 1e-12) return Math.round(win);
    return win ** WIN_POWER / (win ** WIN_POWER + (1 - win) ** WIN_POWER);
  }

  // The share of the interval from `low` to `high` that is left when both tails are cut.
  const uncut = (low, high) => Math.max(Math.min(high, 1 - TAIL) - Math.max(low, TAIL), 0) / (1 - 2 * TAIL);

  // One side's endings, given its sharpened chance. Its tail is where it keeps the most armies.
  function reshapeSide(chances, total) {
    const [kept, share] = [new Float64Array(chances.length), uncut(0, total)];
    if (!share) return kept;
    const factor = total / sum(chances);
    for (let left = kept.length - 1, beyond = 0; left > 0 && beyond < 1 - TAIL; left--) {
      const p = uncut(beyond, (beyond += factor * chances[left]));
      if (p) kept[left] = p ** ENDING_POWER;
    }
    const rescale = share / Math.max(sum(kept), 1e-300);
    for (let left = 0; left < kept.length; left++) kept[left] *= rescale;
    return kept;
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
