// The live map's controls change the state, and the map follows the state while it can be seen.
const root = document.getElementById("live-map");
const part = (name) => document.getElementById(`live-${name}`);
const write = (name, text) => Elements.write(part(name), text);

// The stops of the size slider, which leave room for the small sizes.
const stops = (step, first, last) => range(first / step, last / step).map((count) => count * step);
const SIZES = [...range(2, 29), ...stops(2, 30, 58), ...stops(5, 60, 145), ...stops(10, 150, MAP.largest)];

let view = View.read();
let grid = null; // under the view's rules, solved as far as has been needed
let map = null; // the one on show, which lags behind the view while the next is solved
let isSeen = false;
let pointed = null; // { plot, battle } under the pointer, which is not yet chosen
let lastPercent = 30; // of the last quantile on show, which may lie between the slider's stops

// Any use of the map puts its whole view into the address.
const setView = (changes) => State.setView({ map: view.columnText, size: view.sizeText, ...changes });

function setBattle(texts) {
  if (!State.get().view.map || !State.get().view.size) setView({});
  State.setBattle(texts);
}

// Showing

const picker = new Picker((rules) => setBattle({ rules }));
const steppers = Object.fromEntries(ARMIES.map((side) => [side, stepperOf(side)]));

function showControls() {
  const percent = Quantile.percent(view.column);
  for (const choice of root.querySelectorAll("[name=live-column]")) {
    choice.checked = choice.value === (percent ? "quantile" : view.column);
  }
  if (percent) {
    lastPercent = percent;
    part("quantile").value = percent;
    write("percent", `${percent}%`);
  }
  part("quantile-row").classList.toggle("idle", !percent);
  Elements.fill(part("size"), view.sizeText);
  part("size").setAttribute("aria-invalid", !view.size);
  if (view.size) {
    part("sizes").value = SIZES.findIndex((size) => size >= view.size);
    part("sizes").setAttribute("aria-valuetext", view.size);
  }
  picker.show(view.texts.rules);
  for (const side of ARMIES) steppers[side].show(view.texts[side], view.unread.includes(side));
  part("path")?.classList.toggle("absent", !State.hasPath());
  write("mistake", view.mistakes.join(" "));
  root.classList.toggle("unsound", !view.isSound);
  root.classList.toggle("unasked", !view.battle);
  if (view.isSound) write("command", View.command(view));
}

const versus = ({ attackers, defenders }) => `${Words.number(attackers)} v ${Words.number(defenders)}`;
const fits = ({ attackers, defenders }, size) => Math.max(attackers, defenders) <= size;
const hasAskedRules = () => map?.grid.rules.text === view.rules?.text;

function smallPrint(isOffMap, battle) {
  if (isOffMap && fits(battle, MAP.largest)) return "Raise the size, or choose a battle.";
  if (isOffMap) return `The largest map is ${MAP.largest} v ${MAP.largest}.`;
  const dice = State.get().form.blitz ? "no Balanced Blitz" : "fair dice";
  return `${dice}, ${view.rules.text} rules, exact`;
}

// A value stands only beside the battle, the rules and the statistic that were asked for.
function showBattle() {
  const battle = pointed?.battle ?? view.battle;
  const isAsked = Boolean(isSeen && view.isSound && battle);
  const isOffMap = isAsked && !fits(battle, view.size);
  const isSolved = isAsked && hasAskedRules() && map.name === view.column && fits(battle, map.size);
  const hasValue = isSolved && !isOffMap;
  const lack = isOffMap ? "off the map" : "…";
  write("battle", isAsked ? versus(battle) : "");
  write("value", hasValue ? map.write(map.value(battle.attackers, battle.defenders)) : "");
  write("lack", isAsked && !hasValue ? lack : "");
  write("rules", isAsked ? smallPrint(isOffMap, battle) : "");
  root.classList.toggle("unanswered", !hasValue);
  root.classList.toggle("off-map", isOffMap);
  root.classList.toggle("stale", !hasAskedRules());
  if (hasValue) showSlices(battle);
}

function showSlices(battle) {
  const { attackers, defenders } = battle;
  map.mark(part("frame"), battle);
  drawRibbon(part("row"), map, battle, "attackers");
  drawRibbon(part("column"), map, battle, "defenders");
  write("row-title", `against ${Words.count(defenders, "defender")}`);
  write("column-title", `with ${Words.count(attackers, "attacker")}`);
  const margin = (column) => Words.signed(map.grid.column(column)(attackers, defenders));
  const [lowest, low, median, high, highest] = MAP.quantiles.map(margin);
  write("outer", `${lowest} to ${highest}`);
  write("inner", `${low} to ${high}`);
  write("median", median);
  write("quantile-value", part("value").textContent);
}

function showMap() {
  map.draw(part("frame"), part("bar"));
  write("label", map.look.label);
  write("contour", map.look.contour?.label ?? "");
  write("mapped", `${Quantile.percent(map.name)}% quantile`);
  part("border").parentElement.classList.toggle("absent", !map.border.length);
  part("contour").parentElement.classList.toggle("absent", !map.contour.length);
  part("mapped").parentElement.classList.toggle("absent", !Quantile.percent(map.name));
  showBattle();
}

// Solving

const solving = new Job(root);
let isSolving = false;

const isCurrent = () => map?.grid === grid && map.name === view.column && map.size === view.size;

// A map that has been begun is finished and shown, so that a long drag shows maps on its way. The latest comes next.
function* catchUp() {
  isSolving = true;
  while (isSeen && view.isSound && !isCurrent()) {
    const { column, size } = view;
    yield* grid.growTo(size);
    map = yield* Heatmap.of(grid, column, size);
    showMap();
  }
  isSolving = false;
}

function refresh() {
  showBattle();
  if (!isSeen || !view.isSound) return;
  const hasNewRules = view.rules.text !== grid?.rules.text;
  if (hasNewRules) grid = new Grid(view.rules);
  if (hasNewRules || !isSolving) solving.run(catchUp());
}

State.listen(() => {
  view = View.read();
  pointed = null;
  showControls();
  refresh();
});

new IntersectionObserver((entries) => {
  isSeen = entries.at(-1).isIntersecting;
  refresh();
}).observe(root);

Axes.watch(["frame", "bar", "row", "column"].map(part), () => {
  if (map) showMap();
});

// The controls

part("columns").addEventListener("input", ({ target }) => {
  setView({ map: target.value === "quantile" ? Quantile.column(lastPercent) : target.value });
});
part("quantile").addEventListener("input", ({ target }) => setView({ map: Quantile.column(target.valueAsNumber) }));
part("sizes").max = SIZES.length - 1;
part("sizes").addEventListener("input", ({ target }) => setView({ size: String(SIZES[target.value]) }));
part("size").addEventListener("input", ({ target }) => setView({ size: target.value }));

for (const field of root.querySelectorAll("[inputmode]")) field.addEventListener("focus", () => field.select());

function stepperOf(side) {
  const enter = (text) => setBattle({ [side]: text });
  function step(by) {
    const armies = (Question.wholeNumber(view.texts[side]) || 0) + by;
    enter(String(Math.max(1, Math.min(armies, DATA.most.armies))));
  }
  return new Stepper(part(side), enter, step);
}

const choose = ({ attackers, defenders }) => setBattle({ attackers: String(attackers), defenders: String(defenders) });

// A pointer or an arrow key stops at the edge.
function onMap({ attackers, defenders }) {
  const clamp = (armies) => Math.max(1, Math.min(armies, map.size));
  return { attackers: clamp(attackers), defenders: clamp(defenders) };
}

// A plot on which to choose a battle. One side's armies run across it, and on the map the other's run up.
function watchPlot(plot, markerClass, sideAcross, sideUp) {
  const chosen = () => onMap({ attackers: 1, defenders: 1, ...view.battle });

  // The battle under a pointer, or null if that is well outside the frame.
  function battleAt({ clientX, clientY }) {
    const box = plot.getBoundingClientRect();
    const across = (clientX - box.left) / box.width;
    const up = (box.bottom - clientY) / box.height;
    const shares = Object.entries(sideUp ? { [sideAcross]: across, [sideUp]: up } : { [sideAcross]: across });
    if (shares.some(([, share]) => share < -0.08 || share > 1.08)) return null;
    const battle = chosen();
    for (const [side, share] of shares) battle[side] = Math.ceil(share * map.size);
    return onMap(battle);
  }

  followPointing(plot, {
    marker: () => plot.querySelector(markerClass),
    point(event) {
      if (!map) return;
      pointed = { plot, battle: battleAt(event) };
      showBattle();
    },
    choose() {
      if (pointed?.battle) choose(pointed.battle);
    },
    leave() {
      if (pointed?.plot !== plot) return;
      pointed = null;
      showBattle();
    },
    step(across, up) {
      if (!map) return;
      const battle = { ...(pointed?.battle ?? chosen()) };
      battle[sideAcross] += across;
      battle[sideUp ?? sideAcross] += up;
      choose(onMap(battle));
    },
  });
}
watchPlot(part("frame"), ".battle", "attackers", "defenders");
watchPlot(part("row"), ".here", "attackers");
watchPlot(part("column"), ".here", "defenders");

function send() {
  setView({});
  State.sendToCalculator();
}
if (part("send")) Steady.onLastClick(part("send"), send);

function* saveCsv() {
  const name = `grid_${view.size}_${view.rules.text.slice(0, 100)}.csv`;
  const file = yield* new Grid(view.rules).csv(view.size, [...MAP.statistics, ...View.quantiles(view)]);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
const saving = new Job(part("save"));
part("save").addEventListener("click", () => saving.run(saveCsv()));

part("picker").append(picker.element);
showControls();
Steady.watch(root);
root.hidden = false;
document.getElementById("live-offer").hidden = false;
if (Address.hasMap) Address.openAt(root);
