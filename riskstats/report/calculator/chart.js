// How the attack ends, as bars and as a table, from the worst ending for the attacker to the best.
const Chart = (() => {
  const { number, count, percent } = Words;
  const [MOST_BARS, TAIL] = [24, 0.0005];
  let [bars, chosen, hint] = [[], -1, ""];

  // The fewest and most armies left that are worth a bar, or nothing if this side hardly ever wins.
  function likely(chances) {
    const total = sum(chances);
    if (total < 2 * TAIL) return null;
    let below = 0;
    const inside = [...chances.keys()].filter(
      (left) => (below += chances[left]) > TAIL && below - chances[left] < total - TAIL,
    );
    const mode = chances.indexOf(Math.max(...chances));
    return [inside[0] ?? mode, inside.at(-1) ?? mode];
  }

  // One side's endings in runs of `width`. The outermost runs take in the tails, but never the other side's endings.
  function runs({ side, chances, range, extra }, width) {
    const found = new Map();
    chances.forEach((p, left) => {
      if (!p) return;
      const index = range ? Math.floor((Math.min(Math.max(left, range[0]), range[1]) - range[0]) / width) : 0;
      if (!found.has(index))
        found.set(index, { side, p: 0, from: left + extra, tick: range && range[0] + index * width + extra });
      found.get(index).to = left + extra;
      found.get(index).p += p;
    });
    return side === "attacker" ? [...found.values()] : [...found.values()].reverse();
  }

  const ending = ({ side, from, to }) => `${from === to ? "" : `${number(from)} to `}${count(to, side)} left`;

  function show({ won, held, taken }, behind) {
    const sides = [
      { side: "defender", chances: held, range: likely(held), extra: 0, verb: "hold" },
      { side: "attacker", chances: won, range: likely(won), extra: behind, verb: "win" },
    ];
    const span = sum(sides.map(({ range }) => (range ? range[1] - range[0] + 1 : 0)));
    const width = span <= MOST_BARS ? 1 : 2 * Math.ceil(span / MOST_BARS / 2); // even, as armies mostly fall in twos
    const all = sides.flatMap((side) => runs(side, width));
    for (const run of all) run.chance = percent(run.p, all.length === 1);
    part("outcomes").replaceChildren(...all.map((run) => tableRow(ending(run), run.chance)));

    bars = all.filter((run) => run.tick);
    const tallest = Math.max(...bars.map((bar) => bar.p));
    const every = Math.ceil((bars.length * (String(Math.max(...bars.map((bar) => bar.tick))).length + 1)) / 32);
    part("chart").replaceChildren(
      ...bars.map(({ side, p, tick }, index) => {
        const bar = element("i");
        bar.style.height = `${(100 * p) / tallest}%`;
        return element("div", side, bar, element("span", "", index % every ? "" : String(tick)));
      }),
    );
    part("key").replaceChildren(
      ...sides.map(({ side, chances, range, verb }) => {
        const chance = percent(sum(chances), taken.at(-1).certain);
        if (range) return element("li", side, element("i"), `${side}s left when they ${verb} (${chance})`);
        return element(
          "li",
          "",
          sum(chances) ? `${side}s ${verb} too rarely to show (${chance})` : `${side}s never ${verb}`,
        );
      }),
    );
    hint = `Tap or point at a bar${width > 1 ? `; each spans ${width}` : ""}.`;
    choose(-1);
  }

  function choose(index) {
    chosen = index;
    [...part("chart").children].forEach((bar, i) => bar.classList.toggle("chosen", i === index));
    say("reading", index < 0 ? hint : `${ending(bars[index])}: ${bars[index].chance}`);
  }

  for (const type of ["pointermove", "pointerdown"]) {
    part("chart").addEventListener(type, ({ target }) => {
      const index = [...part("chart").children].findIndex((bar) => bar.contains(target));
      if (index >= 0) choose(index);
    });
  }
  part("chart").addEventListener("keydown", (event) => {
    const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: Infinity }[event.key];
    if (index === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(Math.min(Math.max(index, 0), bars.length - 1));
  });

  return { show };
})();
