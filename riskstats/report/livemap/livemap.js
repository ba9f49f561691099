// The live map's controls change the state, and the map follows the state while it can be seen.
const root = document.getElementById("live-map");
const part = (name) => document.getElementById(`live-${name}`);
const write = (name, text) => Elements.write(part(name), text);

// The stops of the size slider, which leave room for the small sizes.
const stops = (step, first, last) => range(first / step, last / step).map((count) => count * step);
const SIZES = [...range(2, 29), ...stops(2, 30, 58), ...stops(5, 60, 145), ...stops(10, 150, MAP.largest)];

let view = View.read();
let grid = null; // under the view's rules, solved as far as has been needed
let map = null; // the one on show
let pointed = null; // a battle under the pointer, which is not yet chosen

// Any use of the map puts its whole view into the address.
const setView = (changes) => State.setView({ map: view.columnText, size: view.sizeText, ...changes });

function setBattle(changes) {
  if (!State.get().view.map || !State.get().view.size) setView({});
  State.setBattle(changes);
}

// Showing

const picker = new Picker((rulesText) => setBattle({ rulesText }));

function showControls() {
  const percent = Quantile.percent(view.column);
  for (const choice of root.querySelectorAll("[name=live-column]")) {
    choice.checked = choice.value === (percent ? "quantile" : view.column);
  }
  if (percent) {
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
  picker.show(view.rulesText);
  write("mistake", view.mistakes.join(" "));
  root.classList.toggle("unsound", !view.isSound);
  if (view.isSound) write("command", View.command(view));
}

function onMap({ attackers, defenders }) {
  const clamp = (armies) => Math.max(1, Math.min(armies, map.size));
  return { attackers: clamp(attackers), defenders: clamp(defenders) };
}

const versus = ({ attackers, defenders }) => `${Words.number(attackers)} v ${Words.number(defenders)}`;

function showBattle() {
  const asked = pointed ?? view.battle;
  const battle = onMap(asked);
  const { attackers, defenders } = battle;
  map.mark(part("frame"), battle);
  write("battle", versus(battle));
  write("value", map.write(map.value(attackers, defenders)));
  write("aside", versus(asked) === versus(battle) ? "" : `${versus(asked)} is off the map;`);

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
  write("rules", `${map.grid.rules.text} rules, exact`);
  write("border", map.look.border.label);
  write("mapped", `${Quantile.percent(map.name)}% quantile`);
  part("border").parentElement.classList.toggle("absent", !map.border.length);
  part("mapped").parentElement.classList.toggle("absent", !Quantile.percent(map.name));
  showBattle();
}

// Solving

const solving = new Job(root);
let isSeen = false;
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
  if (!isSeen || !view.isSound) return;
  const hasNewRules = view.rules.text !== grid?.rules.text;
  if (hasNewRules) grid = new Grid(view.rules);
  if (isCurrent()) showBattle();
  else if (hasNewRules || !isSolving) solving.run(catchUp());
}

State.listen(() => {
  view = View.read();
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

const chooseQuantile = () => setView({ map: Quantile.column(part("quantile").valueAsNumber) });
part("columns").addEventListener("input", ({ target }) => {
  if (target.value === "quantile") chooseQuantile();
  else setView({ map: target.value });
});
part("quantile").addEventListener("input", chooseQuantile);
part("sizes").max = SIZES.length - 1;
part("sizes").addEventListener("input", ({ target }) => setView({ size: String(SIZES[target.value]) }));
part("size").addEventListener("input", ({ target }) => setView({ size: target.value }));

// The battle under a pointer, or null if that is well outside the frame.
function battleAt({ clientX, clientY }) {
  const box = part("frame").getBoundingClientRect();
  const across = (clientX - box.left) / box.width;
  const up = (box.bottom - clientY) / box.height;
  if (Math.min(across, up) < -0.08 || Math.max(across, up) > 1.08) return null;
  return onMap({ attackers: Math.ceil(across * map.size), defenders: Math.ceil(up * map.size) });
}

function choose(battle) {
  pointed = null;
  setBattle(battle);
}

followPointing(part("frame"), {
  marker: () => root.querySelector(".battle"),
  point(event) {
    if (!map) return;
    pointed = battleAt(event);
    showBattle();
  },
  choose() {
    if (pointed) choose(pointed);
  },
  leave() {
    if (!pointed) return;
    pointed = null;
    showBattle();
  },
  step(across, up) {
    if (!map) return;
    const { attackers, defenders } = onMap(pointed ?? view.battle);
    choose(onMap({ attackers: attackers + across, defenders: defenders + up }));
  },
});

part("send")?.addEventListener("click", () => {
  setView({});
  State.sendToCalculator(map ? onMap(view.battle) : {});
});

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
root.hidden = false;
if (Address.hasMap) Address.openAt(root);
