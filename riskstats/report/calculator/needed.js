// The fewest attackers that take a path. More armies do not help under all rules, so every number is tried in turn.
const Needed = (() => {
  // The value of a battle against these defenders. Each call is for one more attacker than the last, and is told what
  // it is worth to win with that many left.
  function rising(odds, defenders) {
    const rows = Array.from({ length: odds.length + 1 }, () => new Float64Array(defenders + 1)); // by attackers lost
    let attackers = 0;
    return (worth) => {
      const rounds = odds[Math.min(++attackers, odds.length) - 1];
      const row = rows.pop();
      rows.unshift(row);
      row[0] = worth;
      for (let d = 1; d <= defenders; d++) {
        let value = 0;
        for (const move of rounds[Math.min(d, rounds.length) - 1]) value += move.p * rows[move.lost][d - move.killed];
        row[d] = value < 1e-200 ? 0 : value; // arithmetic is slow near underflow
      }
      return row[defenders];
    };
  }

  // The same under Balanced Blitz, which needs the chance of every number of survivors. A winner with enough left for
  // all its dice has rolled them all throughout, so from there on only the number lost matters.
  function risingBlitz(odds, defenders) {
    const full = odds.length;
    const tables = Array.from({ length: full }, () => rising(odds, defenders)); // for exactly 1, 2, ... survivors
    const [worths, leavingFull] = [[0], [0]];
    return (worth) => {
      const attackers = worths.push(worth) - 1;
      const won = new Float64Array(Math.max(attackers, full) + 1);
      tables.forEach((table, index) => (won[index + 1] = table(attackers === index + 1 ? 1 : 0)));
      leavingFull.push(won[full]);
      for (let left = full + 1; left <= attackers; left++) won[left] = leavingFull[attackers - left + full];
      const survivors = Blitz.survivors(won);
      let value = 0;
      for (let left = 1; left <= attackers; left++) value += survivors[left] * worths[left];
      return value;
    };
  }

  // Whether any roll removes the last defenders. If not, no attack of any size succeeds.
  const canWin = (odds) => odds.some((row) => row.some((round, d) => round.some((move) => move.killed === d + 1)));

  // For each of these rising chances, the attackers needed: Infinity if none will do, and null if over the limit.
  function* attackers(path, blitz, chances, limit) {
    const stages = []; // from the last territory to the first; `wins[a]` is the chance to take it and all after it
    for (const { defenders, rules, leave } of path) {
      const odds = yield* Dice.odds(rules);
      if (!canWin(odds)) return chances.map(() => Infinity);
      const isLast = stages.length === path.length - 1;
      const fair = rising(odds, defenders);
      const next = !blitz ? fair : isLast ? (worth) => Blitz.win(fair(worth)) : risingBlitz(odds, defenders);
      stages.unshift({ next, leave, wins: [0] });
    }
    const found = [];
    for (let a = 1; a <= limit && found.length < chances.length; a++) {
      stages.forEach(({ next, leave, wins }, i) => wins.push(next(i ? stages[i - 1].wins[Math.max(a - leave, 0)] : 1)));
      while (stages.at(-1).wins[a] >= chances[found.length] - 1e-12) found.push(a);
      yield;
    }
    return chances.map((_, index) => found[index] ?? null);
  }

  return { attackers };
})();
