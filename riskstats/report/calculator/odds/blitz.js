// Balanced Blitz, as the makers of RISK: Global Domination published it in 2021. It reshapes the chances of a battle's
// endings: `won[a]` is the chance that a attackers are left, and `held[d]` that d defenders are.
const Blitz = (() => {
  const { hopeless, winPower, tail, endingPower } = DATA.blitz;

  // A side with little chance never wins, and any other favorite gains.
  function sharpened(win) {
    const loss = 1 - win;
    if (Math.min(win, loss) <= hopeless + 1e-12) return Math.round(win);
    return win ** winPower / (win ** winPower + loss ** winPower);
  }

  // Line the endings up from 0 to 1, and cut off both tails. This is the share that lay between `low` and `high`.
  function uncut(low, high) {
    const inside = Math.min(high, 1 - tail) - Math.max(low, tail);
    return Math.max(inside, 0) / (1 - 2 * tail);
  }

  // One side's endings, given its sharpened chance. Its tail is where it keeps the most armies.
  function reshapeSide(chances, sharpenedChance) {
    const reshaped = new Float64Array(chances.length);
    const finalChance = uncut(0, sharpenedChance);
    if (finalChance === 0) return reshaped;
    const sharpening = sharpenedChance / sum(chances);
    let luckier = 0; // the chance to keep more armies than `left`
    for (let left = chances.length - 1; left > 0 && luckier < 1 - tail; left--) {
      const chance = sharpening * chances[left];
      const kept = uncut(luckier, luckier + chance);
      if (kept > 0) reshaped[left] = kept ** endingPower;
      luckier += chance;
    }
    const scale = finalChance / Math.max(sum(reshaped), 1e-300);
    for (let left = 0; left < reshaped.length; left++) reshaped[left] *= scale;
    return reshaped;
  }

  function reshape({ won, held }) {
    const win = sharpened(sum(won));
    return { won: reshapeSide(won, win), held: reshapeSide(held, 1 - win) };
  }

  // Parts of that, for less work: the attacker's endings, and the chance to win alone.
  const reshapeWon = (won) => reshapeSide(won, sharpened(sum(won)));
  const win = (fairChance) => uncut(0, sharpened(fairChance));

  return { reshape, reshapeWon, win };
})();
