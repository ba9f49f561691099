// A finished battle set against its odds, in the words of `riskstats roll`.
const Luck = (() => {
  const LUCKY = 0.8;
  const VERY_LUCKY = 0.97;

  // The side that won, and its armies left. Defenders are counted along the whole path, as in Battle.solve.
  function endingOf(fight) {
    if (fight.defenders === 0) return { side: "attacker", left: fight.attackers };
    return { side: "defender", left: sum(fight.ahead.map((territory) => territory.defenders)) };
  }

  // The chances that the attacker does worse than this ending, and better.
  function rank({ side, left }, { won, held }) {
    const fewer = (chances) => sum(chances.subarray(0, left));
    const more = (chances) => sum(chances.subarray(left + 1));
    if (side === "attacker") return { worse: sum(held) + fewer(won), better: more(won) };
    return { worse: more(held), better: fewer(held) + sum(won) };
  }

  function verdict(worse, better) {
    const luckySide = worse > better ? "attacker" : "defender";
    const beaten = Math.max(worse, better);
    if (beaten >= VERY_LUCKY) return `Very lucky for the ${luckySide}`;
    if (beaten >= LUCKY) return `Lucky for the ${luckySide}`;
    return "Ordinary luck";
  }

  function inWords(ending, outcome) {
    const { worse, better } = rank(ending, outcome);
    if (worse === 0 && better === 0) return "Luck had no part in it.";
    const share = (chance) => percent(chance, chance === 0, [0.5]);
    const ranking = `the attacker does worse in ${share(worse)} of battles and better in ${share(better)}`;
    return `${verdict(worse, better)}: ${ranking}.`;
  }

  return { endingOf, inWords };
})();
