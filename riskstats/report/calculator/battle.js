// The exact odds of an attack along a path; a battle is a path of one. Each territory is { defenders, rules, leave },
// where `leave` armies stay in it when the attack moves on.
const Battle = (() => {
  // No chance underflows below this, so one that is 0 is truly impossible.
  const SMALLEST = 1e-270;

  // Pass the chances of one row of states, those with `a` attackers, on to the states after a round. Only rows under
  // `below` receive any.
  function spread(chance, width, a, odds, below = a + 1) {
    const rounds = odds[Math.min(a, odds.length) - 1];
    for (let d = width - 1; d > 0; d--) {
      if (chance[a * width + d] === 0) continue;
      const here = Math.max(chance[a * width + d], SMALLEST);
      for (const move of rounds[Math.min(d, rounds.length) - 1]) {
        if (a - move.lost < below) chance[(a - move.lost) * width + d - move.killed] += here * move.p;
      }
    }
  }

  // The chance to pass through each state, row by row, from the chance of each number of attackers.
  function* states(marching, width, odds) {
    const chance = new Float64Array(marching.length * width);
    marching.forEach((p, a) => (chance[a * width + width - 1] = p));
    for (let a = marching.length - 1; a > 0; a--) yield spread(chance, width, a, odds);
    return chance;
  }

  // `won[a]` is the chance that a attackers are left, and `held[d]` that d defenders are.
  function* fair(marching, width, odds) {
    const chance = yield* states(marching, width, odds);
    return { won: marching.map((_, a) => chance[a * width]), held: chance.slice(0, width) };
  }

  const exactly = (attackers) => new Float64Array(attackers + 1).fill(1, attackers);

  // The endings of a smaller attack, from the states of a larger one. While all attack dice are rolled, only the
  // number lost matters: those rows are the larger one's, shifted, and just the last few are worked out.
  function smaller(larger, attackers, width, odds) {
    const [full, shift] = [odds.length, larger.length / width - 1 - attackers];
    const top = Math.min(attackers, 2 * full - 1); // no round leads from further up to fewer dice
    const chance = new Float64Array(2 * full * width);
    if (attackers < full) chance[attackers * width + width - 1] = 1;
    else chance.set(larger.subarray((full + shift) * width, (top + 1 + shift) * width), full * width);
    for (let a = top; a > 0; a--) spread(chance, width, a, odds, full);
    const won = new Float64Array(attackers + 1);
    for (let a = 1; a <= attackers; a++) won[a] = a < full ? chance[a * width] : larger[(a + shift) * width];
    return { won, held: chance.slice(0, width) };
  }

  // As `fair`, under Balanced Blitz, which reshapes the battle of each number of attackers by itself.
  function* blitzed(marching, width, odds) {
    const largest = yield* states(exactly(marching.length - 1), width, odds);
    const mixed = { won: new Float64Array(marching.length), held: new Float64Array(width) };
    for (const [attackers, p] of marching.entries()) {
      if (!p) continue;
      const one = Blitz.reshape(smaller(largest, attackers, width, odds));
      for (const side of ["won", "held"]) {
        const [from, to] = [one[side], mixed[side]];
        for (let left = 1; left < from.length; left++) to[left] += Math.max(p, SMALLEST) * from[left];
      }
      yield;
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
      const odds = yield* Dice.odds(territory.rules);
      const after = yield* (blitz ? blitzed : fair)(marching, territory.defenders + 1, odds);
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
