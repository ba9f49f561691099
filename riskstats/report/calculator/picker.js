// Rules without typing: a menu that adds one, and a list of those in force, each with a button that removes it.
// Both only rewrite the text of the rules.
const Picker = (() => {
  const spell = (sets) => {
    const texts = sets.map((parts) => parts.join("+") || "classic");
    return new Set(texts).size > 1 ? texts.join("; ") : texts[0];
  };
  const changes = (rules) => rules.parts.filter((each) => each !== "classic");

  // The text with a choice from the menu added, to one territory or to all. Classic takes every other rule away.
  function add({ rules, defenders }, choice) {
    const given = rules?.map(changes) ?? [[]]; // a text that cannot be read is replaced
    const sets = Array.from(
      { length: defenders.length || given.length },
      (_, i) => given[given.length > 1 ? i : 0] ?? [],
    );
    const where = part("where").value;
    const added = (parts) => (choice === "classic" ? [] : [...parts, choice]);
    return spell(sets.map((parts, i) => (where === "" || Number(where) === i ? added(parts) : parts)));
  }

  function show({ rules = [], defenders }, setText) {
    const where = part("where").value;
    const places = defenders.length > 1 ? defenders.map((_, i) => new Option(`to territory ${i + 1}`, i)) : [];
    part("where").replaceChildren(new Option("to all", ""), ...places);
    part("where").value = where < places.length ? where : "";
    part("add").value = "";

    const sets = rules.map(changes);
    const items = sets.flatMap((parts, territory) =>
      parts.map((name, index) => {
        const place = sets.length > 1 ? ` in territory ${territory + 1}` : "";
        const remove = Object.assign(element("button", "", "×"), { type: "button" });
        remove.setAttribute("aria-label", `Remove ${name}${place}`);
        remove.addEventListener("click", () => {
          parts.splice(index, 1);
          setText(spell(sets));
          part("effects").focus({ preventScroll: true }); // the button is gone
        });
        const effect = Rules.effect(name);
        return element(
          "li",
          "",
          element("span", "", element("b", "", name), place, effect ? `: ${effect}` : ""),
          remove,
        );
      }),
    );
    part("effects").replaceChildren(...items);
  }

  return { add, show };
})();
