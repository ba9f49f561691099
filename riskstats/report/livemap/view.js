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

  // The column, size or rules are undefined where their text is wrong. The rule picker words its own mistakes.
  function read() {
    const { attackers = 1, defenders = 1, rules, rulesText } = State.battle();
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
    const isSound = Boolean(column && size && rules);
    return { column, size, rules, battle: { attackers, defenders }, columnText, sizeText, rulesText, mistakes, isSound };
  }

  // The quantiles of `rs.grid`, and the one on the map.
  function quantiles({ column }) {
    const all = Quantile.percent(column) ? new Set([...MAP.quantiles, column]) : MAP.quantiles;
    return [...all].sort((one, other) => Quantile.percent(one) - Quantile.percent(other));
  }

  // The command that builds the report with this map. No rule text has a character that a shell would read.
  function command(view) {
    const words = ["make report", `SIZE=${view.size}`, `RULES=${view.rules.text}`];
    const percents = quantiles(view).map((column) => `${Quantile.percent(column)}%`);
    if (percents.length > MAP.quantiles.length) words.push(`QUANTILES=${percents.join(",")}`);
    return words.join(" ");
  }

  return { read, quantiles, command };
})();
