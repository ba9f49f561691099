// Numbers as a person should read them, and the elements that hold them.
const Words = (() => {
  const formats = [];

  function number(n, digits = 0) {
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
    return (formats[digits] ??= new Intl.NumberFormat("en", options)).format(n);
  }

  const count = (n, noun) => `${number(n)} ${n === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;

  // Only a certainty is 0% or 100%, and no value is rounded onto a chance that the table of armies needed asks for.
  function percent(p, certain = false) {
    if (certain) return p > 0.5 ? "100%" : "0%";
    if (p < 0.001) return "<0.1%";
    if (p > 0.999) return ">99.9%";
    let digits = 1;
    while (DATA.chances.some((t) => Math.abs(p - t) > 1e-12 && +p.toFixed(digits + 2) === t)) digits++;
    return `${number(100 * p, digits)}%`;
  }

  const quote = (text) => `“${text.length > 60 ? `${text.slice(0, 57)}…` : text}”`;

  // The fewest letters to add, drop or change to turn one word into the other.
  function distance(from, to) {
    let row = Array.from({ length: to.length + 1 }, (_, j) => j);
    for (let i = 0; i < from.length; i++) {
      const next = [i + 1];
      for (let j = 0; j < to.length; j++)
        next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (from[i] !== to[j])));
      row = next;
    }
    return row.at(-1);
  }

  // The end of a message about an unknown word: the nearest known ones, or else all of them.
  function suggestion(word, known) {
    const containing = known.filter((each) => each.includes(word));
    if (containing.length >= 1 && containing.length <= 3) return `did you mean ${containing.join(" or ")}?`;
    const nearest = known.reduce((best, each) => (distance(word, each) < distance(word, best) ? each : best));
    return distance(word, nearest) <= 0.4 * nearest.length
      ? `did you mean ${nearest}?`
      : `choose from ${known.join(", ")}`;
  }

  return { number, count, percent, quote, suggestion };
})();

// What is wrong with something that the user typed, in words for them.
class Mistake extends Error {}

const SIDES = ["attacker", "defender"];
const part = (name) => document.getElementById(`calc-${name}`);

function sum(numbers) {
  let total = 0;
  for (let i = 0; i < numbers.length; i++) total += numbers[i];
  return total;
}

// Children that are strings become text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A row of a table, named by its first cell.
function tableRow(name, ...cells) {
  const head = Object.assign(element("th", "", name), { scope: "row" });
  return element("tr", "", head, ...cells.map((cell) => element("td", "", cell)));
}

// Write only what has changed, since a screen reader announces every write to a live region.
function say(name, text) {
  if (part(name).textContent !== text) part(name).textContent = text;
}
