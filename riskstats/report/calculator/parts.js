// What the calculator's scripts all use: the shared ones, and its own elements, whose ids begin with "calc-".
const { DATA, SIDES, sum, range, Words, Elements, Steady, Job, Dice, Question, Keys, Address, State, Picker } = Risk;
const { number, count, percent } = Words;
const { element, write, fill } = Elements;

const part = (name) => document.getElementById(`calc-${name}`);
const say = (name, text) => write(part(name), text);

// A button is never truly disabled, since that would drop the keyboard's focus.
const enable = (button, isEnabled) => button.setAttribute("aria-disabled", !isEnabled);

// A row of a table, named by its first cell.
function tableRow(name, ...texts) {
  const head = element("th", "", name);
  head.scope = "row";
  const cells = texts.map((text) => element("td", "", text));
  return element("tr", "", head, ...cells);
}
