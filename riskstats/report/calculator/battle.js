// The exact odds of an attack along a path; a battle is a path of one. Each territory is { defenders, rules, leave },
// where `leave` armies stay in it when the attack moves on.
const Battle = (() => {
  // No chance underflows below this, so one that is 0 is truly impossible.
  const SMALLEST = 1e-270;

  // Pass the chances of one row of states, those with `a` attackers, on to the states after a round.
  function spread(chance, width, a, rounds) {
    for (let d = width - 1; d > 0; d--) {
      if (chance[a * width + d] === 0) continue;
      const here = Math.max(chance[a * width + d], SMALLEST);
      for (const move of rounds[Math.min(d, rounds.length) - 1]) {
        chance[(a - move.lost) * width + d - move.killed] += here * move.p;
      }
    }
  }

  // From the chance of each number of attackers, `won[a]` that a of them are left and `held[d]` that d defenders are.
  function* fair(marching, { defenders, rules }) {
    const odds = yield* Dice.odds(rules);
    const width = defenders + 1;
    const chance = new Float64Array(marching.length * width);
    marching.forEach((p, a) => (chance[a * width + defenders] = p));
    for (let a = marching.length - 1; a > 0; a--) yield spread(chance, width, a, odds[Math.min(a, odds.length) - 1]);
    return { won: marching.map((_, a) => chance[a * width]), held: chance.slice(0, width) };
  }

  const exactly = (attackers) => new Float64Array(attackers + 1).fill(1, attackers);

  // The same under Balanced Blitz, which reshapes the battle of each number of attackers by itself.
  function* blitzed(marching, territory) {
    const mixed = { won: new Float64Array(marching.length), held: new Float64Array(territory.defenders + 1) };
    for (const [attackers, p] of marching.entries()) {
      if (!p) continue;
      const one = Blitz.reshape(yield* fair(exactly(attackers), territory));
      for (const side of ["won", "held"]) one[side].forEach((q, left) => (mixed[side][left] += Math.max(p, SMALLEST) * q));
    }
    return mixed;
  }

  // `taken[i]` is the chance to take territory i, and whether that is certain either way. `won[a]` is the chance to
  // take them all with a attackers left, and `held[d]` to fail with d defenders left along the whole path.
  function* solve(attackers, path, blitz) {
    let ahead = sum(path.map((territory) => territory.defenders));
    const [held, taken] = [new Float64Array(ahead + 1), []];
    let [marching, won] = [exactly(attackers), null];
    for (const territory of path) {
      const after = yield* (blitz ? blitzed : fair)(marching, territory);
      ahead -= territory.defenders;
      after.held.forEach((p, d) => (held[ahead + d] += p));
      won = after.won;
      taken.push({ p: sum(won), certain: !sum(won) || !sum(held) });
      marching = new Float64Array(Math.max(won.length - territory.leave, 1));
      won.forEach((p, a) => (marching[Math.max(a - territory.leave, 0)] += p));
    }
    return { taken, won, held };
  }

  return { solve };
})();
