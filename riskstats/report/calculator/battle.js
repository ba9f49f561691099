// The recurrence and the rolling. The rules are data that the Python package supplies.
const Battle = {
  // The dice of a round between these armies, and its odds as [attackers lost, defenders lost, chance].
  round(rules, attackers, defenders) {
    const row = rules.rounds[Math.min(attackers, rules.rounds.length) - 1];
    return row[Math.min(defenders, row.length) - 1];
  },

  // Every ending that has a chance, as [margin, chance], from the worst for the attacker to the best.
  endings(rules, attackers, defenders) {
    const width = defenders + 1;
    const chance = new Float64Array((attackers + 1) * width);
    chance[attackers * width + defenders] = 1;
    for (let a = attackers; a > 0; a--) {
      for (let d = defenders; d > 0; d--) {
        const here = chance[a * width + d];
        if (here === 0) continue;
        for (const move of Battle.round(rules, a, d).odds) {
          chance[(a - move[0]) * width + d - move[1]] += here * move[2];
        }
      }
    }
    const endings = [];
    for (let d = defenders; d > 0; d--) endings.push([-d, chance[d]]);
    for (let a = 1; a <= attackers; a++) endings.push([a, chance[a * width]]);
    return endings.filter(([, p]) => p > 0);
  },

  // The fewest attackers that reach each of these rising chances, or null if more than `limit` are needed.
  needed(rules, defenders, chances, limit) {
    const found = [];
    let rows = [new Float64Array(defenders + 1)]; // rows[lost][d] is the chance to win with `lost` attackers fewer
    for (let a = 1; rules.canWin && a <= limit && found.length < chances.length; a++) {
      const row = new Float64Array(defenders + 1);
      rows = [row, ...rows.slice(0, rules.rounds.length)];
      row[0] = 1;
      for (let d = 1; d <= defenders; d++) {
        let win = 0;
        for (const move of Battle.round(rules, a, d).odds) win += move[2] * rows[move[0]][d - move[1]];
        row[d] = win;
      }
      while (row[defenders] >= chances[found.length] - 1e-12) found.push(a);
    }
    return chances.map((_, index) => found[index] ?? null);
  },

  // One round with real dice: each side's dice, what they count as, and each side's losses.
  roll(rules, sides, attackers, defenders) {
    const hands = Battle.round(rules, attackers, defenders).dice.map((count, index) => {
      const side = sides[rules.sides[index]];
      const dice = side.faces.slice(0, count).map((faces) => 1 + Math.floor(Math.random() * faces));
      dice.sort((x, y) => y - x);
      return { dice, scores: side.scores[dice.join()] ?? dice };
    });
    const [attack, defense] = hands.map((hand) => hand.scores);
    const losses = [0, 0];
    for (let i = 0; i < Math.min(attack.length, defense.length); i++) {
      const cost = attack[i] < defense[i] ? [1, 0] : attack[i] > defense[i] ? [0, 1] : rules.tie;
      losses[0] += cost[0];
      losses[1] += cost[1];
    }
    return { hands, losses };
  },
};
