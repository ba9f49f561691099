// What a rule text means, as in riskstats.rules. The names and limits come from there as data.
// Rules are { text, attacker, defender, tie, matchDice, pairs }, and a side is { dice, faces, bonus, clamp, rerolls }.
const Rules = (() => {
  const { number } = Words;
  const { most } = DATA;
  const NAMED = new Map(DATA.named.map((change) => [change.name, change]));

  function checkWithin(setting, value, low, high) {
    if (value >= low && value <= high) return;
    throw new Mistake(`${setting} must be a whole number from ${low} to ${high}, not ${value}.`);
  }

  // The value of a field on which all of these changes agree, if there are any.
  function agreed(changes, field, subject) {
    const values = new Set(changes.map((change) => change[field]));
    if (values.size <= 1) return changes[0]?.[field];
    const names = new Set(changes.map((change) => change.name));
    throw new Mistake(`Rules conflict: ${[...names].join(" and ")} disagree on ${subject}.`);
  }

  function settingsOf(parts) {
    const settings = {};
    for (const { setting, value } of parts.filter((part) => part.setting)) {
      settings[setting] ??= value;
      if (String(settings[setting]) !== String(value)) {
        throw new Mistake(`Rules conflict: ${setting} is set to two different values.`);
      }
    }
    return settings;
  }

  function checkFaces(setting, faces, dice) {
    for (const size of faces) checkWithin(setting, size, 2, most.faces);
    if (faces.length !== dice) throw new Mistake(`${setting} must be one number, or one for each of ${dice} dice.`);
    const hands = Dice.countHands(faces);
    if (hands > most.hands) {
      const limit = number(most.hands);
      throw new Mistake(`${setting}=${faces} gives ${number(hands)} different hands; the limit is ${limit}.`);
    }
  }

  function checkBonus(setting, bonus, dice) {
    for (const extra of bonus) checkWithin(setting, extra, -most.bonus, most.bonus);
    if (bonus.slice(dice).some((extra) => extra !== 0)) {
      throw new Mistake(`${setting} must have at most one number for each of ${dice} dice.`);
    }
  }

  // Dice are counted first, so that a change to every die reaches the extra ones. Settings have the last word.
  function sideOf(name, allChanges, settings) {
    const changes = allChanges.filter((change) => change.side === name);
    const total = (amountOf) => sum(changes.map(amountOf));

    const withBonus = changes.filter((change) => change.bonus.length);
    const namedClamp = agreed(withBonus, "clamp", `whether the ${name}'s bonus is clamped`);
    const clamp = settings[`${name}.clamp`] ?? namedClamp ?? false;

    const namedDice = DATA.classicDice[name] + total((change) => change.dice);
    const dice = settings[`${name}.dice`] ?? namedDice;
    checkWithin(`${name}.dice`, dice, 1, most.dice);
    const places = range(0, dice - 1);

    const eightSided = total((change) => change.d8s);
    const namedFaces = places.map((place) => (place < eightSided ? 8 : 6));
    const givenFaces = settings[`${name}.faces`] ?? namedFaces;
    const faces = givenFaces.length === 1 ? Array(dice).fill(givenFaces[0]) : givenFaces;
    checkFaces(`${name}.faces`, faces, dice);

    const namedBonus = places.map((place) => total((change) => change.bonus[place] ?? 0));
    const bonus = settings[`${name}.bonus`] ?? namedBonus;
    checkBonus(`${name}.bonus`, bonus, dice);

    const rerolls = settings[`${name}.reroll_ones`] ?? 0;
    checkWithin(`${name}.reroll_ones`, rerolls, 0, most.dice);
    return { dice, faces, bonus, clamp, rerolls };
  }

  // What a tied pair costs each side.
  function tieOf(changes, settings) {
    const withTies = changes.filter((change) => change.ties);
    const namedWinner = agreed(withTies, "ties", "who wins ties");
    const [attacker, defender] = DATA.tieLosses[settings.ties ?? namedWinner ?? "defender"];
    return { attacker, defender };
  }

  // The rules of a text such as "capital+zombies". A blank is classic.
  function parse(text) {
    const parts = RuleText.read(text.trim() ? text : "classic");
    const changes = parts.filter((part) => part.name).map((part) => NAMED.get(part.name));
    const settings = settingsOf(parts);
    const rules = {
      text: parts.map(RuleText.spell).join("+"),
      tie: tieOf(changes, settings),
      attacker: sideOf("attacker", changes, settings),
      defender: sideOf("defender", changes, settings),
      matchDice: settings.match_dice ?? changes.some((change) => change.match_dice),
      pairs: settings.pairs ?? most.dice,
    };
    checkWithin("pairs", rules.pairs, 1, most.dice);
    const stuck = Dice.stalemate(rules);
    if (stuck) {
      const dice = `${stuck.attacker} v ${stuck.defender} dice`;
      throw new Mistake(`A battle could never end under these rules: every roll of ${dice} is a draw.`);
    }
    return rules;
  }

  return { parse, NAMED };
})();
