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

  // The column, size, rules or battle are undefined where their text is wrong. The rule picker words its own mistakes.
  function read() {
    const asked = State.battle();
    const { attackers, defenders, rules, texts } = asked;
    const fitting = Math.min(Math.max(MAP.size, attackers ?? 1, defenders ?? 1), MAP.largest);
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
    const unread = ARMIES.filter((side) => !asked[side]);
    for (const side of unread) {
      const typed = texts[side].trim();
      const found = typed ? `, not ${Words.quote(typed)}` : "";
      mistakes.push(`The ${side} must be a whole number from 1 to ${Words.number(DATA.most.armies)}${found}.`);
    }
    const ofCounting = asked.mistakes.find(({ field }) => field === "on-board");
    if (ofCounting) mistakes.push(ofCounting.message);
    const battle = unread.length || ofCounting ? undefined : { attackers, defenders };
    const isSound = Boolean(column && size && rules);
    return { column, size, rules, battle, texts, unread, columnText, sizeText, mistakes, isSound };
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
      words.push(`FIXED_${side.toUpperCase()}=${armies}`);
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
