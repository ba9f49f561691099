// What the form asks, read from its texts as people type them.
// A form is { attackers, onBoard, blitz, territories }, and each territory is the texts { defenders, rules, leave }.
const Question = (() => {
  const { number, quote } = Words;
  const { most } = DATA;
  const THOUSANDS = /^\d{1,3}([,_'\s]\d{3})+$/; // 1,000 or 1 000
  const AMBIGUOUS = /^\d{1,3}([,\s][1-9]\d\d)+$/; // 2,100 could be 2 and then 100
  const WHOLE = /^\+?\d+(\.0{0,2})?(e\d)?$/i; // 10, 10.0 or 1e1, but not 1.000, which could be 1 or 1,000
  const AROUND_A_LIST = /^[\s[(]+|[\s,;\])]+$/g;
  const BETWEEN_ITEMS = /\s*[,;>→]\s*|\s+/;

  // The whole number that was typed, or NaN.
  function wholeNumber(typed) {
    const text = typed.normalize("NFKC").trim();
    const digits = THOUSANDS.test(text) ? text.replace(/\D/g, "") : text;
    return WHOLE.test(digits) ? Number(digits) : NaN;
  }

  // The items of a list such as "3, 2, 6". A comma may trail, and one that may mark thousands splits nothing.
  function items(typed) {
    const text = typed.normalize("NFKC").replace(AROUND_A_LIST, "");
    return THOUSANDS.test(text) ? [text] : text.split(BETWEEN_ITEMS);
  }

  function armiesWithin(subject, typed, low, high) {
    const armies = wholeNumber(typed);
    if (armies >= low && armies <= high) return armies;
    const found = typed.trim() ? `, not ${quote(typed.trim())}` : "";
    throw new Mistake(`${subject} must be a whole number from ${low} to ${number(high)}${found}.`);
  }

  // A tick is true or false, unless the address gave it some other text.
  function readTick(key, tick) {
    if (typeof tick === "boolean") return tick;
    throw new Mistake(`In the address, ${key} must be 1 or 0, not ${quote(tick)}.`);
  }

  // The attackers that can fight.
  function readAttackers(typed, behind) {
    const counted = armiesWithin("The attackers", typed, 1 + behind, most.armies + behind);
    return counted - behind;
  }

  // The armies in one field of a territory.
  function armiesIn(subject, typed) {
    const [first, ...others] = items(typed);
    return armiesWithin(subject, others.length ? typed : first, 1, most.armies);
  }

  // Whether this is the defenders of several territories, such as "3, 2, 6".
  function isPath(typed) {
    const listed = items(typed);
    const fits = listed.length > 1 && listed.length <= most.territories;
    return fits && listed.every((item) => wholeNumber(item) >= 1);
  }

  // `earlier` are the territories before this one.
  function readDefenders(typed, earlier) {
    if (earlier.length + items(typed).length > most.territories) {
      throw new Mistake(`A path may have at most ${most.territories} territories.`);
    }
    if (isPath(typed)) throw new Mistake("Press Enter to give each of these numbers a territory of its own.");
    if (AMBIGUOUS.test(typed.trim())) {
      const path = typed.trim().split(/\D/).join(", ");
      const limit = number(most.armies);
      throw new Mistake(`${quote(typed)} could be one number, over ${limit}, or a path; for a path write ${path}.`);
    }
    const defenders = armiesIn("The defenders", typed);
    const before = sum(earlier.map((territory) => territory.defenders ?? 0));
    if (before + defenders > most.armies) {
      const total = number(before + defenders);
      throw new Mistake(`A path may have ${number(most.armies)} defenders in all; this makes ${total}.`);
    }
    return defenders;
  }

  // The question is { attackers, behind, blitz, path, mistakes }, and each territory of its path is
  // { defenders, rules, leave }. `attackers` can all fight; `behind` is 1 if the user counts the army that cannot.
  // A field that is wrong has no value, and is among the `mistakes` as { field, place, message }.
  function read(form) {
    const mistakes = [];
    function readField(field, place, reading) {
      const { value, mistake } = attempt(reading);
      if (mistake) mistakes.push({ field, place, message: mistake });
      return value;
    }

    const behind = readField("on-board", null, () => readTick("on-board", form.onBoard)) ? 1 : 0;
    const blitz = readField("balanced-blitz", null, () => readTick("balanced-blitz", form.blitz));
    const attackers = readField("attackers", null, () => readAttackers(form.attackers, behind));

    const path = [];
    for (const [place, typed] of form.territories.entries()) {
      const isLast = place === form.territories.length - 1;
      const leave = isLast ? "1" : typed.leave.trim() || "1";
      path.push({
        defenders: readField("defenders", place, () => readDefenders(typed.defenders, path)),
        rules: readField("rules", place, () => Rules.parse(typed.rules)),
        leave: readField("leave", place, () => armiesIn("The armies to leave", leave)),
      });
    }
    return { attackers, behind, blitz, path, mistakes };
  }

  return { read, items, isPath, wholeNumber };
})();
