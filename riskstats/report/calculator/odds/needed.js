// The fewest attackers that take a path. More armies do not help under all rules, so every number is tried in turn.
//
// Each territory has a "ladder": a function that is called for 1, 2, 3, ... attackers. It is given the prize for
// winning with just that many left, and returns the prize that they can expect. In the last territory the prize is 1.
// In an earlier one it is the chance that those who go on take the rest of the path.
const Needed = (() => {
  function fairLadder(odds, defenders) {
    // `rows[lost][d]` is the expected prize against d defenders, with `lost` fewer attackers than now.
    const rows = range(0, odds.length).map(() => new Float64Array(defenders + 1));
    let attackers = 0;
    return (prize) => {
      attackers++;
      const row = rows.pop(); // no round reaches back so far any more
      rows.unshift(row);
      row[0] = prize;
      for (let d = 1; d <= defenders; d++) {
        let expected = 0;
        for (const move of Dice.moves(odds, attackers, d)) {
          expected += move.chance * rows[move.attackersLost][d - move.defendersLost];
        }
        row[d] = expected < 1e-200 ? 0 : expected; // arithmetic is slow near underflow
      }
      return row[defenders];
    };
  }

  // Balanced Blitz needs the chance of every number of survivors. A winner with enough left for all its dice has
  // rolled them all throughout, so from there on only the number lost matters.
  function blitzLadder(odds, defenders) {
    const allDice = odds.length;
    const laddersToKeep = range(1, allDice).map(() => fairLadder(odds, defenders)); // exactly 1, 2, ... survivors
    const prizes = [0]; // by survivors
    const chanceToLose = []; // by the number lost, for a win with all dice
    let attackers = 0;
    return (prize) => {
      attackers++;
      prizes.push(prize);
      const won = new Float64Array(Math.max(attackers, allDice) + 1);
      for (let left = 1; left <= allDice; left++) {
        won[left] = laddersToKeep[left - 1](attackers === left ? 1 : 0);
      }
      if (attackers >= allDice) chanceToLose.push(won[allDice]);
      for (let left = allDice + 1; left <= attackers; left++) won[left] = chanceToLose[attackers - left];
      const reshaped = Blitz.reshapeWon(won);
      let expected = 0;
      for (let left = 1; left <= attackers; left++) expected += reshaped[left] * prizes[left];
      return expected;
    };
  }

  function ladderFor(odds, defenders, blitz, isLast) {
    if (blitz && !isLast) return blitzLadder(odds, defenders);
    const fair = fairLadder(odds, defenders);
    return blitz ? (prize) => Blitz.win(fair(prize)) : fair;
  }

  // Whether any roll removes the last defenders. If not, no attack of any size succeeds.
  function canWin(odds) {
    const removesAll = (moves, index) => moves.some((move) => move.defendersLost === index + 1);
    return odds.some((row) => row.some(removesAll));
  }

  // For each of these rising chances, the attackers needed: Infinity if none will do, and null if over the limit.
  function* attackers(path, blitz, chances, limit) {
    const stages = []; // from the last territory to the first; `wins[a]` is the chance to take it and all after it
    for (const { defenders, rules, leave } of [...path].reverse()) {
      const odds = yield* Dice.odds(rules);
      if (!canWin(odds)) return chances.map(() => Infinity);
      const next = stages.at(-1);
      stages.push({ ladder: ladderFor(odds, defenders, blitz, !next), leave, next, wins: [0] });
    }
    const first = stages.at(-1);
    const found = [];
    for (let a = 1; a <= limit && found.length < chances.length; a++) {
      for (const { ladder, leave, next, wins } of stages) {
        const prize = next ? next.wins[Math.max(a - leave, 0)] : 1;
        wins.push(ladder(prize));
      }
      const unmet = chances.slice(found.length);
      for (const chance of unmet) {
        if (first.wins[a] >= chance - 1e-12) found.push(a);
      }
      yield;
    }
    return chances.map((_, index) => found[index] ?? null);
  }

  return { attackers };
})();
