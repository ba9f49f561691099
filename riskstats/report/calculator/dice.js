// One round: what dice count as, who loses, and the exact odds, from every pair of sorted hands.
const Dice = (() => {
  const falling = (x, y) => y - x;

  // How many dice each side rolls with these armies.
  function rolled(rules, attackers, defenders) {
    const attack = Math.min(attackers, rules.sides[0].dice);
    return [attack, Math.min(defenders, rules.sides[1].dice, rules.matchDice ? attack : Infinity)];
  }

  // Every [attack dice, defense dice] that the rules allow.
  function matchups(rules) {
    const all = [];
    for (let attack = 1; attack <= rules.sides[0].dice; attack++) {
      for (let defense = 1; defense <= rolled(rules, attack, Infinity)[1]; defense++) all.push([attack, defense]);
    }
    return all;
  }

  // What each die of a sorted hand counts as.
  function counted(side, hand) {
    const largest = Math.max(...side.faces.slice(0, hand.length));
    return hand.map((die, place) => {
      const score = die + (side.bonus[place] ?? 0);
      return side.clamp ? Math.min(Math.max(score, 1), largest) : score;
    });
  }

  // What a pair of dice costs each side.
  const [ATTACKER_LOSES, DEFENDER_LOSES] = [
    [1, 0],
    [0, 1],
  ];
  const cost = (rules, ours, theirs) => (ours < theirs ? ATTACKER_LOSES : ours > theirs ? DEFENDER_LOSES : rules.tie);

  // How many different sorted hands these dice can show.
  function countHands(faces) {
    let ways = [1]; // by the value of the last die, with the hand and the dice both in rising order
    for (const size of [...faces].sort(falling).reverse()) {
      ways = Array.from({ length: size }, (_, value) => sum(ways.slice(0, value + 1)));
    }
    return sum(ways);
  }

  // Each hand that a side can end up with, as its scores in the order that they are compared, and its chance.
  function hands(side, dice) {
    let ways = [{ hand: [], rerolls: side.rerolls, p: 1 }];
    for (const faces of side.faces.slice(0, dice)) {
      const longer = new Map();
      const add = (shorter, die, rerolls, p) => {
        const hand = [...shorter, die].sort(falling);
        const key = `${hand} ${rerolls}`;
        longer.set(key, { hand, rerolls, p: p + (longer.get(key)?.p ?? 0) });
      };
      for (const { hand, rerolls, p } of ways) {
        if (!rerolls) add(hand, 1, 0, p / faces);
        for (let die = 2; die <= faces; die++) {
          add(hand, die, rerolls, p / faces);
          if (rerolls) add(hand, die, rerolls - 1, p / faces / (faces - 1)); // by way of a 1
        }
      }
      ways = [...longer.values()];
    }
    const merged = new Map();
    for (const { hand, p } of ways) {
      const scores = side.clamp ? counted(side, hand).sort(falling) : counted(side, hand);
      merged.set(`${scores}`, { scores, p: p + (merged.get(`${scores}`)?.p ?? 0) });
    }
    return [...merged.values()];
  }

  // Whether no roll of these dice costs anybody an army. Scores never fall when a die rises, so the lowest and the
  // highest rolls bound all others.
  function alwaysDraws(rules, dice) {
    if (sum(rules.tie)) return false;
    const extremes = rules.sides.flatMap((side, index) => {
      const highest = side.faces.slice(0, dice[index]).sort(falling);
      const lowest = highest.map((_, place) => (place < side.rerolls ? 2 : 1));
      return [lowest, highest].map((hand) => (side.clamp ? counted(side, hand).sort(falling) : counted(side, hand)));
    });
    return new Set(extremes.map((scores) => `${scores.slice(0, Math.min(...dice, rules.pairs))}`)).size === 1;
  }

  // Add one attack hand against every defense hand to `results[attackers lost][defenders lost]`.
  function compare(rules, pairs, ours, defense, results) {
    for (const theirs of defense) {
      let lost = 0;
      let killed = 0;
      for (let pair = 0; pair < pairs; pair++) {
        const losses = cost(rules, ours.scores[pair], theirs.scores[pair]);
        lost += losses[0];
        killed += losses[1];
      }
      results[lost][killed] += ours.p * theirs.p;
    }
  }

  // The next round that costs somebody an army, as a list of { lost, killed, p }.
  function* decisive(rules, attack, defense) {
    const pairs = Math.min(attack[0].scores.length, defense[0].scores.length, rules.pairs);
    const results = Array.from({ length: pairs + 1 }, () => new Float64Array(pairs + 1));
    for (const ours of attack) yield compare(rules, pairs, ours, defense, results);
    results[0][0] = 0;
    const total = sum(results.map(sum));
    return results
      .flatMap((row, lost) => [...row].map((p, killed) => ({ lost, killed, p: p / total })))
      .filter(({ p }) => p);
  }

  const remembered = new Map();

  // `odds[a - 1][d - 1]` is the decisive round of a attackers and d defenders, each capped at that side's dice.
  function* odds(rules) {
    if (remembered.has(rules.text)) return remembered.get(rules.text);
    const [attack, defense] = [[], []];
    for (const [side, all] of [
      [rules.sides[0], attack],
      [rules.sides[1], defense],
    ]) {
      for (let dice = 1; dice <= side.dice; dice++) yield all.push(hands(side, dice));
    }
    const table = attack.map(() => []);
    for (let a = 1; a <= attack.length; a++) {
      for (let d = 1; d <= defense.length; d++) {
        table[a - 1].push(yield* decisive(rules, attack[a - 1], defense[rolled(rules, a, d)[1] - 1]));
      }
    }
    remembered.set(rules.text, table);
    return table;
  }

  return { rolled, matchups, counted, cost, countHands, alwaysDraws, odds };
})();
