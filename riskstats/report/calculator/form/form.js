// The form: the attackers, a row for each territory, and the two ticks.
const Form = (() => {
  const rows = [];

  function showTick(box, tick) {
    box.checked = tick === true;
    box.indeterminate = typeof tick !== "boolean";
  }

  function show(form, question) {
    const places = form.territories.length;
    while (rows.length > places) rows.pop().element.remove();
    while (rows.length < places) {
      const row = new Row(rows.length);
      part("territories").append(row.element);
      rows.push(row);
    }
    for (const row of rows) row.show(form, question);
    Fields.show(part("attackers"), form.attackers, question.mistakes);
    showTick(part("on-board"), form.onBoard);
    showTick(part("blitz"), form.blitz);
    const ofTicks = question.mistakes.filter(({ field }) => field === "on-board" || field === "balanced-blitz");
    say("ticks-mistake", ofTicks.map(({ message }) => message).join(" "));
    part("blitz-note").hidden = !question.blitz;
    part("question").classList.toggle("path", places > 1);
    enable(part("extend"), places < DATA.most.territories);
  }

  // The chance, in words, that each territory falls. An empty list clears them.
  function showChances(texts) {
    for (const row of rows) row.showChance(texts[row.place] ?? "");
  }

  function addTerritory() {
    if (rows.length >= DATA.most.territories) return;
    Fields.edit(({ territories }) => territories.push(Row.newTerritory("1")));
    rows.at(-1).defenders.focus({ preventScroll: true });
  }

  const set = (name, value) => Fields.edit((form) => (form[name] = value));

  Fields.watchArmies(part("attackers"), (text) => set("attackers", text));
  part("on-board").addEventListener("change", ({ target }) => set("onBoard", target.checked));
  part("blitz").addEventListener("change", ({ target }) => set("blitz", target.checked));
  part("extend").addEventListener("click", addTerritory);

  return { show, showChances };
})();
