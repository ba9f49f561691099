// The rules of one territory: a field to type them, a menu that adds one, and a list of those in force, each with a
// button that removes it. It keeps no rules itself: it shows a text, and reports the text that the user wants instead.
class Picker {
  static made = 0;

  // Put `picker.element` in the page. `onChange(text)` should lead to `picker.show(text)`.
  constructor(onChange) {
    this.onChange = onChange;
    this.element = Elements.copyOf("rule-picker");
    this.field = this.element.querySelector("input");
    this.menu = this.element.querySelector("select");
    this.list = this.element.querySelector("ul");
    this.mistake = this.element.querySelector(".mistake");
    this.mistake.id = `rule-picker-mistake-${++Picker.made}`;
    this.field.setAttribute("aria-describedby", this.mistake.id);
    this.field.addEventListener("input", () => onChange(this.field.value));
    this.field.addEventListener("focus", () => {
      if (this.text === "classic") this.field.select(); // so that typing replaces it
    });
    this.watchMenu();
  }

  // In some browsers the keys of a closed menu choose at once, and would add each rule that they pass.
  // So a choice by keyboard waits for Enter, or until the menu is left. Escape takes it back.
  watchMenu() {
    let isBrowsing = false;
    this.menu.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.menu.value = "";
      if (event.key === "Enter" && this.menu.value) {
        event.preventDefault(); // or the menu would open
        this.addChoice();
      }
      isBrowsing = !["Enter", "Tab"].includes(event.key);
      setTimeout(() => (isBrowsing = false));
    });
    this.menu.addEventListener("change", () => {
      if (!isBrowsing) this.addChoice();
    });
    this.menu.addEventListener("blur", () => this.addChoice());
  }

  // The changes to the classic rules. A text with a mistake has them too, so that the wrong one can be removed.
  parts() {
    return RuleText.split(this.text).filter((part) => part !== "classic");
  }

  report(parts) {
    this.onChange(parts.join("+") || "classic");
  }

  addChoice() {
    const choice = this.menu.value;
    if (!choice) return;
    this.menu.value = "";
    this.report(choice === "classic" ? [] : [...this.parts(), choice]);
  }

  // What a part does. Some changes add up when they are chosen again, and others do not.
  effectOf(part, index) {
    const parts = this.parts();
    const times = parts.slice(0, index + 1).filter((other) => other === part).length;
    if (times === 1) return Rules.NAMED.get(part)?.effect;
    const meaning = (some) => attempt(() => JSON.stringify({ ...Rules.parse(some.join("+")), text: "" })).value;
    const withIt = meaning(parts);
    if (!withIt) return "chosen again";
    if (withIt === meaning(parts.filter((_, other) => other !== index))) return "chosen again, which changes nothing";
    return `chosen again, so it counts ${times === 2 ? "twice" : `${times} times`}`;
  }

  listItem(part, index) {
    const item = Elements.copyOf("rule-picker-item");
    const name = Words.shortened(part);
    const effect = this.effectOf(part, index);
    item.querySelector("b").textContent = name;
    if (effect) item.querySelector("span").append(`: ${effect}`);
    const button = item.querySelector("button");
    button.setAttribute("aria-label", `Remove ${name}`);
    Steady.onLastClick(button, () => {
      this.report(this.parts().filter((_, other) => other !== index));
      this.element.focus({ preventScroll: true }); // the button is gone
    });
    return item;
  }

  show(text) {
    Elements.fill(this.field, text);
    if (text === this.text) return;
    this.text = text;
    const { mistake = "" } = attempt(() => Rules.parse(text));
    Elements.write(this.mistake, mistake);
    this.field.setAttribute("aria-invalid", mistake !== "");
    this.list.replaceChildren(...this.parts().map((part, index) => this.listItem(part, index)));
  }
}
