// The text form of rules, read as riskstats.rules reads it. The names, settings and limits come from there as data.
const Rules = (() => {
  const { quote, number } = Words;
  const FLAGS = { true: true, yes: true, 1: true, false: false, no: false, 0: false };

  // The rules of a text such as "capital+zombies". `parts` are its names and settings, spelled as Python spells them.
  function parse(text) {
    if ([...text].length > 1000) throw new Mistake("rules must be at most 1,000 characters long");
    const tidy = text
      .toLowerCase()
      .replace(/[\x1c-\x1f\x85]/g, " ") // these are spaces to Python
      .replaceAll("defence", "defense")
      .replaceAll("−", "-")
      .replace(/\s*([=,])\s*\+?\s*/g, "$1");
    const [names, settings, parts] = [[], {}, []];
    for (const piece of tidy.split("+")) {
      const [word, ...rest] = piece.trim().split("=");
      if (!word) throw new Mistake(`rules ${quote(text)} lack a name or setting; write, for example, capital+zombies`);
      if (rest.length) {
        const key = known("rule setting", word, DATA.settings);
        const read = value(key, rest.join("="));
        settings[key] ??= read;
        if (`${settings[key]}` !== `${read}`)
          throw new Mistake(`rules conflict: ${key} is set to two different values`);
        parts.push(`${key}=${read}`);
      } else {
        names.push(known("rules", word, [...NAMED.keys()]));
        parts.push(names.at(-1));
      }
    }
    return { ...build(names, settings), parts, text: parts.join("+") };
  }

  function known(kind, word, words) {
    const bare = (text) => text.replace(/[\s_-]/g, "");
    const found = words.find((each) => bare(each) === bare(word));
    if (found) return found;
    const unjoined = /[\s,]/.test(word) && word.split(/[\s,]+/).every((each) => words.includes(each));
    throw new Mistake(
      `unknown ${kind} ${quote(word)}; ${unjoined ? "join them with +" : Words.suggestion(word, words)}`,
    );
  }

  function value(key, text) {
    if (key === "ties") return known("value for ties", text, Object.keys(DATA.tieLosses));
    if (/(clamp|match_dice)$/.test(key)) {
      if (!Object.hasOwn(FLAGS, text)) throw new Mistake(`${key} must be true or false, not ${quote(text)}`);
      return FLAGS[text];
    }
    const several = /(faces|bonus)$/.test(key);
    if (!(several ? /^-?\d+(,-?\d+)*$/ : /^-?\d+$/).test(text)) {
      throw new Mistake(
        `${key} must be a whole number${several ? ", or several with commas" : ""}, not ${quote(text)}`,
      );
    }
    return several ? text.split(",").map(Number) : Number(text);
  }

  function within(key, n, low, high) {
    if (n < low || n > high) throw new Mistake(`${key} must be a whole number from ${low} to ${high}, not ${n}`);
    return n;
  }

  // The value of a field on which all of these changes agree, if there are any.
  function agreed(changes, field, subject) {
    if (new Set(changes.map((change) => change[field])).size > 1) {
      const names = new Set(changes.map((change) => change.name));
      throw new Mistake(`rules conflict: ${[...names].join(" and ")} disagree on ${subject}`);
    }
    return changes[0]?.[field];
  }

  function build(names, settings) {
    const changes = names.map((name) => NAMED.get(name));
    const ties = agreed(
      changes.filter((change) => change.ties),
      "ties",
      "who wins ties",
    );
    const rules = {
      sides: SIDES.map((name) =>
        side(
          name,
          changes.filter((change) => change.side === name),
          settings,
        ),
      ),
      tie: DATA.tieLosses[settings.ties ?? ties ?? "defender"],
      matchDice: settings.match_dice ?? changes.some((change) => change.match_dice),
      pairs: within("pairs", settings.pairs ?? DATA.most.dice, 1, DATA.most.dice),
    };
    const stuck = Dice.matchups(rules).find((dice) => Dice.alwaysDraws(rules, dice));
    if (stuck) {
      throw new Mistake(
        `a battle could never end under these rules: every roll of ${stuck.join(" v ")} dice is a draw`,
      );
    }
    return rules;
  }

  // Dice are counted first, so that a change to every die reaches the extra ones. Settings have the last word.
  function side(name, changes, settings) {
    const { most } = DATA;
    const set = (field) => settings[`${name}.${field}`];
    const total = (amount) => sum(changes.map(amount));
    const clamped = agreed(
      changes.filter((c) => c.bonus.length),
      "clamp",
      `whether the ${name}'s bonus is clamped`,
    );

    const dice = within(`${name}.dice`, set("dice") ?? DATA.classicDice[name] + total((c) => c.dice), 1, most.dice);
    const eachDie = (make) => Array.from({ length: dice }, (_, die) => make(die));

    let faces = set("faces") ?? eachDie((die) => (die < total((c) => c.d8s) ? 8 : 6));
    if (faces.length === 1) faces = eachDie(() => faces[0]);
    for (const size of faces) within(`${name}.faces`, size, 2, most.faces);
    if (faces.length !== dice) throw new Mistake(`${name}.faces must be one number, or one for each of ${dice} dice`);
    const hands = Dice.countHands(faces);
    if (hands > most.hands) {
      throw new Mistake(
        `${name}.faces=${faces} gives ${number(hands)} different hands; the limit is ${number(most.hands)}`,
      );
    }

    const bonus = set("bonus") ?? eachDie((die) => total((c) => c.bonus[die] ?? 0));
    for (const extra of bonus) within(`${name}.bonus`, extra, -most.bonus, most.bonus);
    if (bonus.slice(dice).some(Boolean)) {
      throw new Mistake(`${name}.bonus must have at most one number for each of ${dice} dice`);
    }

    const rerolls = within(`${name}.reroll_ones`, set("reroll_ones") ?? 0, 0, most.dice);
    return { dice, faces, bonus, clamp: set("clamp") ?? clamped ?? false, rerolls };
  }

  const NAMED = new Map(DATA.named.map((change) => [change.name, change]));

  return { parse, effect: (name) => NAMED.get(name)?.effect };
})();
