// What the form asks, read from its texts as people type them.
const Question = (() => {
  const { number, quote, count } = Words;
  const THOUSANDS = /^\d{1,3}([,_'\s]\d{3})+$/;

  function whole(subject, typed, low, high) {
    const text = typed.normalize("NFKC").trim();
    const digits = THOUSANDS.test(text) ? text.replace(/\D/g, "") : text;
    const n = /^\+?\d+(\.0{0,2})?(e\d)?$/i.test(digits) ? Number(digits) : NaN; // 1.000 could be 1 or 1,000
    if (n >= low && n <= high) return n;
    throw new Mistake(
      `${subject} must be a whole number from ${low} to ${number(high)}${text && `, not ${quote(text)}`}`,
    );
  }

  // Numbers with commas, spaces or the like between them. One may trail, while the next number is being typed.
  function several(subject, typed, low, high) {
    const text = typed.normalize("NFKC").replace(/^[\s[(]+|[\s,;\])]+$/g, "");
    if (!THOUSANDS.test(text)) return text.split(/\s*[,;>→]\s*|\s+/).map((item) => whole(subject, item, low, high));
    if (/[,\s][1-9]/.test(text)) {
      const path = text.split(/\D/).join(", ");
      throw new Mistake(
        `${quote(text)} could be one number, which is over ${number(high)}, or a path; for a path write ${path}`,
      );
    }
    return [whole(subject, text, low, high)];
  }

  function garrisons(text) {
    const { armies, territories } = DATA.most;
    const path = several("the defenders", text, 1, armies);
    if (path.length > territories) throw new Mistake(`a path may have ${territories} territories, not ${path.length}`);
    if (sum(path) > armies)
      throw new Mistake(`a path may have ${number(armies)} defenders in all, not ${number(sum(path))}`);
    return path;
  }

  // One rule set, or one for each territory with semicolons between them. A blank is classic.
  function ruleSets(text) {
    const texts = text.split(";");
    if (texts.length > DATA.most.territories)
      throw new Mistake(`rules may be given for ${DATA.most.territories} territories`);
    return texts.map((each) => Rules.parse(each.trim() ? each : "classic"));
  }

  // A list with an item for each place, from that or from one item for all.
  function forEach(places, items, subject) {
    if (items.length === 1) return Array(places).fill(items[0]);
    if (items.length === places) return items;
    throw new Mistake(
      `give ${subject} once, or once for each of ${count(places, "territory")}, not ${items.length} times`,
    );
  }

  // `mistakes` has a message for each field that is wrong. Only if there are none is there a `path`.
  function read(form) {
    const mistakes = {};
    function attempt(field, reading) {
      try {
        return reading(form[field]);
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        const isSetting = /^(\S+[._]|pairs|ties)/.test(error.message); // which keeps its spelling
        const sentence = isSetting ? error.message : error.message.replace(/^./, (first) => first.toUpperCase());
        mistakes[field] = sentence.endsWith("?") ? sentence : `${sentence}.`;
      }
    }

    const behind = Number(form["on-board"]);
    const typed = attempt("attackers", (text) => whole("the attackers", text, 1 + behind, DATA.most.armies + behind));
    const defenders = attempt("defenders", garrisons) ?? [];
    const rules = attempt("rules", ruleSets);
    const places = defenders.length;
    const local = rules && places && attempt("rules", () => forEach(places, rules, "the rules"));
    const leave =
      places < 2
        ? []
        : attempt("leave", (text) => {
            const subject = "the armies to leave";
            return forEach(places - 1, several(subject, text.trim() || "1", 1, DATA.most.armies), subject);
          });
    if (Object.keys(mistakes).length) return { mistakes, defenders, rules };
    const path = defenders.map((armies, i) => ({ defenders: armies, rules: local[i], leave: leave[i] ?? 1 }));
    return { mistakes, defenders, rules, path, attackers: typed - behind, behind, blitz: form["balanced-blitz"] };
  }

  // The question in words.
  function describe({ attackers, behind, defenders, rules, path }) {
    const against = path.length > 1 ? `${defenders.join(", then ")} defenders` : count(defenders[0], "defender");
    const texts = rules.map((each) => each.text);
    const leave = path.slice(0, -1).map((territory) => territory.leave);
    return (
      `${count(attackers + behind, "attacker")}, ${behind ? "including" : "not counting"} the army that stays behind, ` +
      `against ${against}${leave.some((armies) => armies > 1) ? `, leaving ${leave.join(", then ")}` : ""}; ` +
      `${(new Set(texts).size > 1 ? texts : texts.slice(0, 1)).join(", then ")} rules.`
    );
  }

  return { read, describe };
})();
