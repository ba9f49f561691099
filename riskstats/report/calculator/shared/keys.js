// The form as the keys of an address, and back. The form has a row for each territory, and the address has lists:
//   attackers=20&defenders=3,2,6&rules=classic;classic;capital&leave=4,2&on-board=1&balanced-blitz=1
const Keys = (() => {
  const ABSENT = { ...DATA.start, leave: "", "on-board": false, "balanced-blitz": false };

  // An item for each of these places, from a list that has just that or one item for all.
  // A list that does not fit stays whole in the first place, where the form shows it as a mistake.
  function shareOut(text, items, places) {
    if (items.length === places) return items;
    if (items.length === 1) return Array(places).fill(items[0]);
    return range(1, places).map((place) => (place === 1 ? text : ""));
  }

  function toForm(keys) {
    const listed = Question.items(keys.defenders);
    const defenders = listed.length <= DATA.most.territories ? listed : [keys.defenders];
    const rules = shareOut(keys.rules, keys.rules.split(";"), defenders.length);
    const leave = shareOut(keys.leave, Question.items(keys.leave), defenders.length - 1);
    const territories = defenders.map((armies, place) => ({
      defenders: armies,
      rules: rules[place].trim(),
      leave: leave[place] ?? "",
    }));
    return { attackers: keys.attackers, onBoard: keys["on-board"], blitz: keys["balanced-blitz"], territories };
  }

  // Armies as a list that reads back item for item. So a text that is no number becomes "?".
  function listOf(texts) {
    const armies = texts.map((text) => {
      const [first, ...others] = Question.items(text);
      const value = Question.wholeNumber(first);
      return others.length || Number.isNaN(value) ? "?" : value;
    });
    const looksLikeThousands = Question.items(armies.join(",")).length < armies.length;
    return armies.join(looksLikeThousands ? ", " : ",");
  }

  const onceIfAlike = (texts) => (new Set(texts).size === 1 ? [texts[0]] : texts);

  function fromForm({ attackers, onBoard, blitz, territories }) {
    const defenders = territories.map((territory) => territory.defenders);
    const rules = territories.map((territory) => territory.rules.trim() || "classic");
    const leave = territories.slice(0, -1).map((territory) => territory.leave.trim() || "1");
    return {
      attackers,
      defenders: defenders.length === 1 ? defenders[0] : listOf(defenders),
      rules: onceIfAlike(rules).join(";"),
      leave: leave.every((armies) => armies === "1") ? "" : listOf(onceIfAlike(leave)),
      "on-board": onBoard,
      "balanced-blitz": blitz,
    };
  }

  return { ABSENT, toForm, fromForm };
})();
