// One round: how many dice are rolled, what they count as, who loses, and the exact odds of that.
// A hand is one side's dice, from the highest to the lowest. The odds come from every pair of hands.
const Dice = (() => {
  const ATTACKER_LOSES = { attacker: 1, defender: 0 };
  const DEFENDER_LOSES = { attacker: 0, defender: 1 };

  const highestFirst = (numbers) => [...numbers].sort((x, y) => y - x);

  // How many dice each side rolls with these armies.
  function rolled(rules, attackers, defenders) {
    const attacker = Math.min(attackers, rules.attacker.dice);
    const defender = Math.min(defenders, rules.defender.dice);
    return { attacker, defender: rules.matchDice ? Math.min(defender, attacker) : defender };
  }

  // What each die of a hand counts as, with its bonus.
  function scores(side, hand) {
    const raised = hand.map((die, place) => die + (side.bonus[place] ?? 0));
    if (!side.clamp) return raised;
    const largest = Math.max(...side.faces.slice(0, hand.length));
    return raised.map((score) => Math.min(Math.max(score, 1), largest));
  }

  // The scores in the order that they are compared. A clamped bonus turns the die itself, so the hand is sorted again.
  const compared = (side, hand) => (side.clamp ? highestFirst(scores(side, hand)) : scores(side, hand));

  // The armies that a pair of scores costs each side.
  function cost(rules, attack, defense) {
    if (attack < defense) return ATTACKER_LOSES;
    if (attack > defense) return DEFENDER_LOSES;
    return rules.tie;
  }

  // How many different hands dice with these faces can show.
  function countHands(faces) {
    let ways = [1]; // by the value of the latest die, with the dice and their values both in rising order
    for (const size of highestFirst(faces).reverse()) {
      ways = range(1, size).map((value) => sum(ways.slice(0, value)));
    }
    return sum(ways);
  }

  // Whether no roll of these dice costs anybody an army. Scores never fall when a die rises, so the lowest and the
  // highest hands bound all others.
  function alwaysDraws(rules, dice) {
    if (rules.tie.attacker || rules.tie.defender) return false;
    const pairs = Math.min(dice.attacker, dice.defender, rules.pairs);
    const extremes = SIDES.flatMap((name) => {
      const side = rules[name];
      const highest = highestFirst(side.faces.slice(0, dice[name]));
      const lowest = highest.map((_, place) => (place < side.rerolls ? 2 : 1));
      return [compared(side, lowest), compared(side, highest)];
    });
    const different = new Set(extremes.map((each) => each.slice(0, pairs).join()));
    return different.size === 1;
  }

  // The dice, if there are any, with which a battle would go on for ever.
  function stalemate(rules) {
    for (const attackers of range(1, rules.attacker.dice)) {
      for (const defenders of range(1, rules.defender.dice)) {
        const dice = rolled(rules, attackers, defenders);
        if (alwaysDraws(rules, dice)) return dice;
      }
    }
    return null;
  }

  // Ways that have the same key become one, with the sum of their chances.
  function merged(ways, keyOf) {
    const byKey = new Map();
    for (const way of ways) {
      const key = keyOf(way);
      if (byKey.has(key)) byKey.get(key).chance += way.chance;
      else byKey.set(key, way);
    }
    return [...byKey.values()];
  }

  // The ways that a hand can grow by one die. While re-rolls are left, a 1 is thrown again until it is no 1.
  function withAnotherDie({ hand, rerolls, chance }, faces) {
    const ways = [];
    const each = chance / faces;
    for (let die = 1; die <= faces; die++) {
      const longer = highestFirst([...hand, die]);
      if (die > 1 || !rerolls) ways.push({ hand: longer, rerolls, chance: each });
      if (die > 1 && rerolls) ways.push({ hand: longer, rerolls: rerolls - 1, chance: each / (faces - 1) });
    }
    return ways;
  }

  // For 1, 2, ... dice, every hand that a side can end up with, as { scores, chance }.
  function* handsByDice(side) {
    const all = [];
    let ways = [{ hand: [], rerolls: side.rerolls, chance: 1 }];
    for (const faces of side.faces) {
      const grown = ways.flatMap((way) => withAnotherDie(way, faces));
      ways = merged(grown, (way) => `${way.hand} ${way.rerolls}`);
      const scored = ways.map(({ hand, chance }) => ({ scores: compared(side, hand), chance }));
      all.push(merged(scored, (way) => way.scores.join()));
      yield;
    }
    return all;
  }

  // Add one attack hand against every defense hand to `chances[attackers lost][defenders lost]`.
  function addLosses(chances, rules, attack, defenseHands) {
    const pairs = chances.length - 1;
    for (const defense of defenseHands) {
      let attackersLost = 0;
      let defendersLost = 0;
      for (let pair = 0; pair < pairs; pair++) {
        const losses = cost(rules, attack.scores[pair], defense.scores[pair]);
        attackersLost += losses.attacker;
        defendersLost += losses.defender;
      }
      chances[attackersLost][defendersLost] += attack.chance * defense.chance;
    }
  }

  // The next round that costs somebody an army, as a list of moves: { attackersLost, defendersLost, chance }.
  function* decisiveRound(rules, attackHands, defenseHands) {
    const pairs = Math.min(attackHands[0].scores.length, defenseHands[0].scores.length, rules.pairs);
    const chances = range(0, pairs).map(() => new Float64Array(pairs + 1));
    for (const attack of attackHands) {
      addLosses(chances, rules, attack, defenseHands);
      yield;
    }
    chances[0][0] = 0; // a round without losses is rolled again
    const total = sum(chances.map(sum));
    const moves = [];
    for (const [attackersLost, row] of chances.entries()) {
      for (const [defendersLost, chance] of row.entries()) {
        if (chance > 0) moves.push({ attackersLost, defendersLost, chance: chance / total });
      }
    }
    return moves;
  }

  const knownOdds = new Map(); // by the text of the rules

  // `odds[a - 1][d - 1]` is the decisive round of a attackers and d defenders, up to the dice that each side has.
  function* odds(rules) {
    if (knownOdds.has(rules.text)) return knownOdds.get(rules.text);
    const attackHands = yield* handsByDice(rules.attacker);
    const defenseHands = yield* handsByDice(rules.defender);
    const table = [];
    for (const attackers of range(1, rules.attacker.dice)) {
      const row = [];
      for (const defenders of range(1, rules.defender.dice)) {
        const dice = rolled(rules, attackers, defenders);
        row.push(yield* decisiveRound(rules, attackHands[dice.attacker - 1], defenseHands[dice.defender - 1]));
      }
      table.push(row);
    }
    knownOdds.set(rules.text, table);
    return table;
  }

  // The decisive round of any armies, from those odds.
  function moves(table, attackers, defenders) {
    const row = table[Math.min(attackers, table.length) - 1];
    return row[Math.min(defenders, row.length) - 1];
  }

  return { rolled, scores, cost, countHands, stalemate, odds, moves };
})();
