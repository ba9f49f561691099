// The exact odds of an attack along a path; a battle is a path of one. Chances flow from the start, round by round,
// to the endings: `won[a]` is the chance that a attackers are left, and `held[d]` that d defenders are.
// Each territory is { defenders, rules, leave }, where `leave` armies stay in it when the attack moves on.
const Battle = (() => {
  // No chance is let fall below this, so one that is 0 is truly impossible and has not underflowed.
  const SMALLEST = 1e-270;

  // A chance for each number of armies, from 0 to these.
  const zeros = (armies) => new Float64Array(armies + 1);

  function certainly(attackers) {
    const chances = zeros(attackers);
    chances[attackers] = 1;
    return chances;
  }

  // Pass the chances of the states with `a` attackers on to those a round later, but only into rows up to `lastRow`.
  function playRow(states, a, odds, lastRow) {
    const row = states[a];
    for (let d = row.length - 1; d > 0; d--) {
      if (row[d] === 0) continue;
      const reached = Math.max(row[d], SMALLEST);
      for (const move of Dice.moves(odds, a, d)) {
        const attackersLeft = a - move.attackersLost;
        if (attackersLeft <= lastRow) states[attackersLeft][d - move.defendersLost] += reached * move.chance;
      }
    }
  }

  // `states[a][d]` is the chance to pass through a v d, if `arriving[a]` is the chance to begin with a attackers.
  function* allStates(arriving, defenders, odds) {
    const states = Array.from(arriving, (chance) => {
      const row = zeros(defenders);
      row[defenders] = chance;
      return row;
    });
    for (let a = states.length - 1; a > 0; a--) {
      playRow(states, a, odds, a);
      yield;
    }
    return states;
  }

  // The states of a smaller attack, from those of a larger one. While all attack dice are rolled, only the number
  // lost matters: those rows are the larger attack's last, and just the rows with fewer dice are worked out.
  function smallerStates(larger, attackers, defenders, odds) {
    const allDice = odds.length;
    const states = larger.slice(-(attackers + 1));
    for (let a = 0; a < Math.min(allDice, states.length); a++) states[a] = zeros(defenders);
    if (attackers < allDice) states[attackers][defenders] = 1;
    const highest = Math.min(attackers, 2 * allDice - 1); // no round leads from further up to fewer dice
    for (let a = highest; a > 0; a--) playRow(states, a, odds, allDice - 1);
    return states;
  }

  function endingsOf(states) {
    const won = zeros(states.length - 1);
    for (let a = 1; a < states.length; a++) won[a] = states[a][0];
    return { won, held: states[0] };
  }

  function* withFairDice(arriving, defenders, odds) {
    return endingsOf(yield* allStates(arriving, defenders, odds));
  }

  function addWeighted(total, chances, weight) {
    for (let left = 1; left < chances.length; left++) total[left] += weight * chances[left];
  }

  // Balanced Blitz reshapes the battle of each number of attackers by itself.
  function* withBlitz(arriving, defenders, odds) {
    const mostAttackers = arriving.length - 1;
    const largest = yield* allStates(certainly(mostAttackers), defenders, odds);
    const won = zeros(mostAttackers);
    const held = zeros(defenders);
    for (const [attackers, chance] of arriving.entries()) {
      if (chance === 0) continue;
      const fair = endingsOf(smallerStates(largest, attackers, defenders, odds));
      const reshaped = Blitz.reshape(fair);
      const weight = Math.max(chance, SMALLEST);
      addWeighted(won, reshaped.won, weight);
      addWeighted(held, reshaped.held, weight);
      yield;
    }
    return { won, held };
  }

  // The chance of each number of attackers that goes on from a conquest.
  function goingOn(won, leave) {
    const after = (attackers) => Math.max(attackers - leave, 0);
    const chances = zeros(after(won.length - 1));
    for (const [attackers, chance] of won.entries()) chances[after(attackers)] += chance;
    return chances;
  }

  // `taken[i]` is the { chance } to take territory i, and whether that is { certain } either way.
  // `won` is for taking them all, and `held` counts the defenders that are left along the whole path.
  function* solve(attackers, path, blitz) {
    const fightOut = blitz ? withBlitz : withFairDice;
    let defendersAhead = sum(path.map((territory) => territory.defenders));
    let arriving = certainly(attackers);
    let won = null;
    const held = zeros(defendersAhead);
    const taken = [];
    for (const { defenders, rules, leave } of path) {
      const odds = yield* Dice.odds(rules);
      const here = yield* fightOut(arriving, defenders, odds);
      defendersAhead -= defenders;
      for (const [left, chance] of here.held.entries()) held[defendersAhead + left] += chance;
      won = here.won;
      taken.push({ chance: sum(won), certain: sum(won) === 0 || sum(held) === 0 });
      arriving = goingOn(won, leave);
    }
    return { taken, won, held };
  }

  return { solve };
})();
