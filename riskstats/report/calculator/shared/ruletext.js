// The spelling of a rule text, read as riskstats.rules.text reads it. A text is parts joined by +.
// A part is a name such as `capital`, read as { name }, or a setting such as `pairs=2`, read as { setting, value }.
const RuleText = (() => {
  const { quote, number } = Words;
  const LONGEST = 1000;
  const NAMES = DATA.named.map((change) => change.name);
  const FLAGS = { true: true, yes: true, 1: true, false: false, no: false, 0: false };

  const bare = (word) => word.replace(/[\s_-]/g, "");

  // The one of these words that was meant. Spaces, underscores and hyphens make no difference.
  function known(kind, word, words) {
    const found = words.find((each) => bare(each) === bare(word));
    if (found) return found;
    if (word.startsWith("fort")) throw new Mistake(`Unknown ${kind} ${quote(word)}; ${DATA.wearsOut}.`);
    const several = word.split(/[\s,]+/);
    const lacksPlus = several.length > 1 && several.every((each) => words.includes(each));
    const advice = lacksPlus ? "join them with +." : Words.suggestion(word, words);
    throw new Mistake(`Unknown ${kind} ${quote(word)}; ${advice}`);
  }

  function readValue(setting, text) {
    const refusal = (wanted) => new Mistake(`${setting} must be ${wanted}, not ${quote(text)}.`);
    const field = setting.split(".").at(-1);
    if (field === "ties") return known("value for ties", text, Object.keys(DATA.tieLosses));
    if (field === "clamp" || field === "match_dice") {
      if (!Object.hasOwn(FLAGS, text)) throw refusal("true or false");
      return FLAGS[text];
    }
    if (field === "faces" || field === "bonus") {
      if (!/^-?\d+(,-?\d+)*$/.test(text)) throw refusal("a whole number, or several with commas");
      return text.split(",").map(Number);
    }
    if (!/^-?\d+$/.test(text)) throw refusal("a whole number");
    return Number(text);
  }

  function readPart(piece) {
    const [word, ...afterEquals] = piece.split("=");
    if (!word) throw new Mistake("A name or setting is missing; write, for example, capital+zombies.");
    if (!afterEquals.length) return { name: known("rule", word, NAMES) };
    const setting = known("rule setting", word, DATA.settings);
    return { setting, value: readValue(setting, afterEquals.join("=")) };
  }

  // The text of each part.
  function pieces(text) {
    const tidy = text
      .toLowerCase()
      .replace(/[\x1c-\x1f\x85]/g, " ") // these are spaces to Python
      .replaceAll("defence", "defense")
      .replaceAll("−", "-")
      .replace(/\s*([=,])\s*\+?\s*/g, "$1"); // the + of bonus=+1 joins nothing
    return tidy.split("+").map((piece) => piece.trim());
  }

  const isTooLong = (text) => [...text].length > LONGEST;

  function read(text) {
    if (isTooLong(text)) throw new Mistake(`The rules must be at most ${number(LONGEST)} characters long.`);
    if (text.includes(";")) throw new Mistake("These rules are for one territory. Join them with +, not a semicolon.");
    return pieces(text).map(readPart);
  }

  // A part as Python spells it.
  const spell = (part) => part.name ?? `${part.setting}=${part.value}`;

  // The parts of any text, right or wrong. One that cannot be read stays as it is.
  function split(text) {
    if (isTooLong(text)) return [text];
    const spelled = (piece) => attempt(() => spell(readPart(piece))).value ?? piece;
    return pieces(text).filter(Boolean).map(spelled);
  }

  return { read, spell, split };
})();
