// The form's row for one territory: its defenders, the armies to leave in it, its rules, and the chance that it falls.
class Row {
  // Rules such as `capital` belong to one territory, so a new one takes none from its neighbor.
  static newTerritory = (defenders) => ({ defenders, rules: DATA.start.rules, leave: "" });

  // A row keeps its place. When a territory is removed, the later ones move up a row.
  constructor(place) {
    this.place = place;
    this.name = `Territory ${place + 1}`;
    this.element = Elements.copyOf("calc-row");
    this.defenders = this.armiesField("defenders");
    this.leave = this.armiesField("leave");
    this.picker = new Picker((text) => this.set("rules", text));
    this.find(".everywhere").before(this.picker.element);
    this.find(".name").textContent = this.name;
    this.find(".remove").setAttribute("aria-label", `Remove territory ${place + 1}`);

    this.defenders.addEventListener("change", () => this.splitList());
    Steady.onLastClick(this.find(".remove"), () => this.remove());
    Steady.onLastClick(this.find(".everywhere"), () => this.useRulesEverywhere());
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  armiesField(name) {
    const field = this.find(`[name=${name}]`);
    const mistake = this.find(`.mistake.of-${name}`);
    mistake.id = `calc-${name}-mistake-${this.place}`;
    field.setAttribute("aria-describedby", mistake.id);
    Fields.watchArmies(field, (text) => this.set(name, text));
    return field;
  }

  set(name, text) {
    Fields.edit(({ territories }) => (territories[this.place][name] = text));
  }

  // Defenders typed as "3, 2, 6" get a row each.
  splitList() {
    if (!Question.isPath(this.defenders.value)) return;
    const [first, ...others] = Question.items(this.defenders.value);
    Fields.edit(({ territories }) => {
      territories[this.place].defenders = first;
      territories.splice(this.place + 1, 0, ...others.map(Row.newTerritory));
    });
  }

  remove() {
    Fields.edit(({ territories }) => territories.splice(this.place, 1));
    part("territories").focus({ preventScroll: true }); // the button may be gone
  }

  useRulesEverywhere() {
    Fields.edit(({ territories }) => {
      for (const territory of territories) territory.rules = territories[this.place].rules;
    });
    this.picker.element.focus({ preventScroll: true }); // the button is gone
  }

  show(form, question) {
    const typed = form.territories[this.place];
    const mistakes = question.mistakes.filter((mistake) => mistake.place === this.place);
    Fields.show(this.defenders, typed.defenders, mistakes);
    Fields.show(this.leave, typed.leave, mistakes);
    this.picker.show(typed.rules);

    const isPath = question.path.length > 1;
    const isLast = this.place === question.path.length - 1;
    this.element.setAttribute("aria-label", isPath ? this.name : "Defending territory");
    this.find(".heading").hidden = !isPath;
    this.leave.closest("label").hidden = isLast;

    const rules = question.path[this.place].rules?.text;
    const isSpecial = rules !== undefined && rules !== DATA.start.rules;
    const isEverywhere = question.path.every((territory) => territory.rules?.text === rules);
    this.find(".everywhere").hidden = !isSpecial || isEverywhere;
  }

  showChance(text) {
    write(this.find(".falls"), text && `${text} to fall`);
  }
}
