// How the attack ends, as a bar chart and as a table. The pointer and the arrow keys read the bars.
const Chart = (() => {
  const TICK_LETTERS = 32; // that fit across a phone
  const VERBS = { defender: "hold", attacker: "win" };
  let endings = { bars: [], width: 1 };
  let rolled = null; // how the rolled battle ended, as { side, left }
  let drawn = []; // the bars in the chart
  let chosen = -1;

  function endingOf({ side, fewest, most }) {
    const from = fewest < most ? `${number(fewest)} to ` : "";
    return `${from}${count(most, side)} left`;
  }

  const chanceOf = (bar) => percent(bar.chance, endings.bars.length === 1);
  const holdsRolled = (bar) => bar.side === rolled?.side && bar.fewest <= rolled.left && rolled.left <= bar.most;

  function drawBars() {
    const tallest = Math.max(...drawn.map((bar) => bar.chance));
    const longestTick = Math.max(...drawn.map((bar) => String(bar.tick ?? "").length));
    const barsPerTick = Math.ceil((drawn.length * (longestTick + 1)) / TICK_LETTERS);
    const columns = drawn.map((bar, index) => {
      const block = element("i");
      block.style.height = `${(100 * bar.chance) / tallest}%`;
      const hasTick = bar.tick !== null && index % barsPerTick === 0;
      const column = element("div", bar.side, block, element("span", "", hasTick ? String(bar.tick) : ""));
      column.classList.toggle("rolled", holdsRolled(bar));
      return column;
    });
    part("chart").replaceChildren(...columns);
  }

  function keyFor(side) {
    const bars = endings.bars.filter((bar) => bar.side === side);
    if (!bars.length) return element("li", "", `${side}s never ${VERBS[side]}`);
    const isCertain = bars.length === endings.bars.length;
    const chance = percent(sum(bars.map((bar) => bar.chance)), isCertain);
    const isDrawn = drawn.some((bar) => bar.side === side);
    if (!isDrawn) return element("li", "", `${side}s ${VERBS[side]} too rarely to show (${chance})`);
    return element("li", side, element("i"), `${side}s left when they ${VERBS[side]} (${chance})`);
  }

  function choose(index) {
    chosen = index;
    for (const [other, column] of [...part("chart").children].entries()) {
      column.classList.toggle("chosen", other === index);
    }
    const bar = drawn[index];
    const advice = endings.width > 1 ? `Tap a bar. Each groups ${endings.width} endings.` : "Tap or point at a bar.";
    say("reading", bar ? `${endingOf(bar)}: ${chanceOf(bar)}` : advice);
  }

  function draw() {
    drawn = endings.bars.filter((bar) => bar.tick !== null || holdsRolled(bar));
    drawBars();
    part("key").replaceChildren(keyFor("defender"), keyFor("attacker"));
    if (rolled) part("key").append(element("li", "rolled", `your battle: ${count(rolled.left, rolled.side)} left`));
    choose(-1);
  }

  function show(outcome, behind) {
    endings = Bars.gather(outcome, behind);
    const rows = endings.bars.map((bar) => tableRow(endingOf(bar), chanceOf(bar)));
    part("outcomes").replaceChildren(...rows);
    draw();
  }

  // Mark how the rolled battle ended, or with null nothing.
  function mark(ending) {
    if (!ending && !rolled) return;
    rolled = ending;
    draw();
  }

  // By its place and not by the event's target, which for a sliding finger stays the bar that it came down on.
  function chooseUnderPointer({ clientX, clientY }) {
    const pointed = document.elementFromPoint(clientX, clientY);
    const index = [...part("chart").children].findIndex((column) => column.contains(pointed));
    if (index >= 0) choose(index);
  }

  function chooseByKey(event) {
    const last = drawn.length - 1;
    const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: last }[event.key];
    if (index === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(Math.min(Math.max(index, 0), last));
  }

  part("chart").addEventListener("pointerdown", chooseUnderPointer);
  part("chart").addEventListener("pointermove", chooseUnderPointer);
  part("chart").addEventListener("keydown", chooseByKey);

  return { show, mark };
})();
