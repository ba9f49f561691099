// Numbers and names as a person should read them.
const Words = (() => {
  const LONGEST_QUOTE = 60;
  const formats = []; // by the number of digits, since a format is slow to make

  function number(value, digits = 0) {
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
    formats[digits] ??= new Intl.NumberFormat("en", options);
    return formats[digits].format(value);
  }

  // A margin, with its sign.
  function signed(value, digits = 0) {
    const size = number(Math.abs(value), digits);
    if (size === number(0, digits)) return size;
    return value > 0 ? `+${size}` : `−${size}`;
  }

  // A number with its noun: 1 army, 1,000 armies.
  function count(amount, noun) {
    const plural = { army: "armies", territory: "territories" }[noun] ?? `${noun}s`;
    return `${number(amount)} ${amount === 1 ? noun : plural}`;
  }

  // Only a certainty is 0% or 100%. No value is rounded onto a chance that it may be held `against`, which unless
  // given are those in the table of attackers needed.
  function percent(chance, certain = false, against = DATA.chances) {
    if (certain) return chance > 0.5 ? "100%" : "0%";
    if (chance < 0.001) return "<0.1%";
    if (chance > 0.999) return ">99.9%";
    const thresholds = against.filter((threshold) => Math.abs(chance - threshold) > 1e-12);
    let digits = 1;
    while (thresholds.includes(Number(chance.toFixed(digits + 2)))) digits++;
    return `${number(100 * chance, digits)}%`;
  }

  const shortened = (text) => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 3)}…` : text);
  const quote = (text) => `“${shortened(text)}”`;

  // The fewest letters to add, drop or change to turn one word into the other.
  function distance(from, to) {
    let previous = Array.from({ length: to.length + 1 }, (_, letters) => letters);
    for (let i = 0; i < from.length; i++) {
      const row = [i + 1];
      for (let j = 0; j < to.length; j++) {
        const byAdding = row[j] + 1;
        const byDropping = previous[j + 1] + 1;
        const byChanging = previous[j] + (from[i] === to[j] ? 0 : 1);
        row.push(Math.min(byAdding, byDropping, byChanging));
      }
      previous = row;
    }
    return previous.at(-1);
  }

  // The end of a message about an unknown word: the nearest known ones, or else all of them.
  function suggestion(word, known) {
    const containing = known.filter((each) => each.includes(word));
    if (containing.length >= 1 && containing.length <= 3) return `did you mean ${containing.join(" or ")}?`;
    const distances = known.map((each) => distance(word, each));
    const least = Math.min(...distances);
    const nearest = known[distances.indexOf(least)];
    if (least <= 0.4 * nearest.length) return `did you mean ${nearest}?`;
    return `choose from ${known.join(", ")}`;
  }

  return { number, signed, count, percent, shortened, quote, suggestion };
})();
