// What the state asks the map to show, read from its texts.
const View = (() => {
  function readColumn(text) {
    const name = text.trim().toLowerCase();
    if (Object.hasOwn(LOOKS, name)) return name;
    const percent = Quantile.percent(name);
    return percent >= 0.0001 && percent <= 99.9999 ? Quantile.column(percent) : undefined;
  }

  function readSize(text) {
    const size = Question.wholeNumber(text);
    return size >= 1 && size <= MAP.largest ? size : undefined;
  }

  // One side's armies, and the text for their field. `draft` is a text in that field which is not in the state.
  function readArmies(side, draft) {
    const battle = State.battle();
    if (draft !== undefined) return { text: draft };
    if (battle[side]) return { armies: battle[side], text: String(battle[side]) };
    const typed = battle[`${side}Text`];
    const hasOneBehind = side === "attackers" && State.get().form.onBoard && Question.wholeNumber(typed) > 0;
    return { text: hasOneBehind ? String(Question.wholeNumber(typed) - 1) : typed };
  }

  // The column, size, rules or battle are undefined where their text is wrong. The rule picker words its own mistakes.
  function read(drafts = {}) {
    const { attackers = 1, defenders = 1, rules, rulesText } = State.battle();
    const sides = Object.fromEntries(ARMIES.map((side) => [side, readArmies(side, drafts[side])]));
    const fitting = Math.min(Math.max(MAP.size, attackers, defenders), MAP.largest);
    const columnText = State.get().view.map ?? "win";
    const sizeText = State.get().view.size ?? String(fitting);
    const column = readColumn(columnText);
    const size = readSize(sizeText);
    const mistakes = [];
    if (!column) {
      const known = Object.keys(LOOKS).join(", ");
      mistakes.push(`There is no map ${Words.quote(columnText)}; choose ${known} or a quantile such as q05.`);
    }
    if (!size) mistakes.push(`The size must be a whole number from 1 to ${MAP.largest}.`);
    const unread = ARMIES.filter((side) => !sides[side].armies);
    for (const side of unread) {
      const typed = sides[side].text.trim();
      const found = typed ? `, not ${Words.quote(typed)}` : "";
      mistakes.push(`The ${side} must be a whole number from 1 to ${Words.number(DATA.most.armies)}${found}.`);
    }
    const battle = unread.length ? undefined : { attackers, defenders };
    const isSound = Boolean(column && size && rules);
    return { column, size, rules, battle, sides, columnText, sizeText, rulesText, mistakes, isSound };
  }

  // The quantiles of `rs.grid`, and the one on the map.
  function quantiles({ column }) {
    const all = Quantile.percent(column) ? new Set([...MAP.quantiles, column]) : MAP.quantiles;
    return [...all].sort((one, other) => Quantile.percent(one) - Quantile.percent(other));
  }

  // The command that builds the report with this map and its ribbons. No rule text has a character that a shell would read.
  function command(view) {
    const words = ["make report", `SIZE=${view.size}`];
    for (const [side, armies] of Object.entries(view.battle ?? {})) {
      words.push(`FIXED_${side.toUpperCase()}=${Math.min(armies, view.size)}`);
    }
    words.push(`RULES=${view.rules.text}`);
    const percents = new Set(quantiles(view).map(Quantile.percent));
    if (percents.size > MAP.quantiles.length) {
      percents.add(Quantile.opposite(Quantile.percent(view.column))); // a ribbon's band needs both of its ends
      const rising = [...percents].sort((one, other) => one - other);
      words.push(`QUANTILES=${rising.join("%,")}%`);
    }
    return words.join(" ");
  }

  return { read, quantiles, command };
})();
