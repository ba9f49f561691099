// The calculator's form: read it, show the answers, and keep the address in step.
(() => {
  const data = JSON.parse(document.getElementById("calculator-data").textContent);
  const form = document.getElementById("calculator");
  const field = (name) => form.elements[name];
  const part = (name) => document.getElementById(`calc-${name}`);
  const MOST_BARS = 24;
  let name, battle, fight; // the rules' name, the battle typed in, and how its rolling stands

  const number = (n, digits = 0) => n.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
  const sum = (endings, weight) => endings.reduce((total, [margin, p]) => total + weight(margin) * p, 0);

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  // Never 0% or 100% by rounding, and never rounded onto one of the chances that the table asks for.
  function percent(p, thresholds = []) {
    if (p < 0.001) return "<0.1%";
    if (p > 0.999) return ">99.9%";
    let digits = 1;
    while (thresholds.some((t) => Math.abs(p - t) > 1e-12 && +p.toFixed(digits + 2) === t)) digits++;
    return `${(100 * p).toFixed(digits)}%`;
  }

  const winChance = (endings) => (battle.rules.canWin ? percent(sum(endings, (m) => m > 0), data.chances) : "0%");

  function armies(side, fewest, most) {
    const text = field(side).value.trim().replace(/^(\d)[,\s](\d{3})$/, "$1$2");
    const valid = /^\d+$/.test(text) && +text >= fewest && +text <= most;
    field(side).setAttribute("aria-invalid", !valid);
    if (!valid) part("error").append(`The ${side} must be a whole number from ${fewest} to ${number(most)}. `);
    return valid ? +text : null;
  }

  function chooseRules(chosen) {
    name = chosen;
    const listed = Object.values(data.listed).flat().includes(name);
    const parts = name.split("+");
    const factions = parts.every((each) => data.factions.includes(each));
    for (const option of data.factions) field(option).checked = factions && parts.includes(option);
    part("mix").hidden = listed;
    field("rules").value = listed ? name : part("mix").value;
    part("effect").textContent = `${name}: ${data.rules[name].effect}.`;
  }

  function update() {
    const behind = +field("on-board").checked;
    part("error").textContent = "";
    const typed = armies("attackers", 1 + behind, data.maxArmies + behind);
    const defenders = armies("defenders", 1, data.maxArmies);
    part("answer").hidden = part("results").hidden = typed === null || defenders === null;
    if (part("results").hidden) return;
    battle = { attackers: typed - behind, defenders, behind, rules: data.rules[name] };
    const endings = Battle.endings(battle.rules, battle.attackers, defenders);
    part("win").textContent = winChance(endings);
    const kept = (sign, extra) => {
      const [left, wins] = [sum(endings, (m) => Math.max(sign * m, 0)), sum(endings, (m) => sign * m > 0)];
      return number(left + extra, 2) + (wins > 1e-250 ? ` (${number(left / wins + extra, 1)} if they win)` : "");
    };
    part("summary").textContent =
      `${count(typed, "attacker")}, ${behind ? "including" : "not counting"} the army that stays behind, ` +
      `against ${count(defenders, "defender")}. Attackers left on average: ${kept(1, behind)}. Defenders: ${kept(-1, 0)}.`;
    showOutcomes(endings, behind);
    Battle.needed(battle.rules, defenders, data.chances, data.maxNeeded).forEach((needed, index) => {
      part("needed").cells[index + 1].textContent = needed === null ? "out of reach" : number(needed + behind);
    });
    startAgain();
  }

  // A bar for each run of endings in the middle 99.9%. The outermost take in the tails.
  function showOutcomes(endings, behind) {
    let below = 0;
    const likely = endings.filter(([, p]) => (below += p) > 0.0005 && below - p < 0.9995);
    const [low, high] = [likely[0][0], likely.at(-1)[0]];
    const width = high - low < MOST_BARS ? 1 : 2 * Math.ceil((high - low + 1) / MOST_BARS / 2);
    const bars = new Map();
    for (const [margin, p] of endings) {
      const inside = Math.min(Math.max(margin, low), high);
      const key = Math.sign(inside) * Math.ceil(Math.abs(inside) / width);
      if (!bars.has(key)) bars.set(key, { p: 0, from: margin, inside });
      bars.get(key).to = margin;
      bars.get(key).p += p;
    }
    const side = (margin) => (margin > 0 ? "attacker" : "defender");
    const left = (margin) => (margin > 0 ? margin + behind : -margin);
    const words = (margin) => count(left(margin), side(margin));
    const tallest = Math.max(...[...bars.values()].map((bar) => bar.p));
    part("chart").replaceChildren();
    part("outcomes").replaceChildren();
    [...bars.values()].forEach(({ p, from, to, inside }, index) => {
      const ending = `${from === to ? words(from) : `${words(from)} to ${words(to)}`} left`;
      const label = index % String(Math.max(-low, high - 1)).length ? "" : String(left(inside));
      const bar = element("div", side(inside), element("i", ""), element("span", "", label));
      bar.firstChild.style.height = `${(100 * p) / tallest}%`;
      bar.title = `${ending}: ${percent(p)}`;
      part("chart").append(bar);
      part("outcomes").append(element("tr", "", element("td", "", ending), element("td", "number", percent(p))));
    });
  }

  function startAgain() {
    fight = { attackers: battle.attackers, defenders: battle.defenders, rounds: 0 };
    part("roll").replaceChildren();
    for (const button of ["round", "finish"]) part(button).removeAttribute("aria-disabled");
  }

  function roll(most) {
    let last;
    for (; most > 0 && fight.attackers && fight.defenders; most--, fight.rounds++) {
      last = Battle.roll(battle.rules, data.sides, fight.attackers, fight.defenders);
      fight.attackers -= last.losses[0];
      fight.defenders -= last.losses[1];
    }
    if (!last) return;
    const [lost, killed] = [battle.attackers - fight.attackers, battle.defenders - fight.defenders];
    const verdict = !fight.defenders ? " The attacker wins." : !fight.attackers ? " The defender holds." : "";
    const outlook = verdict || ` Chance to win from here: ${winChance(Battle.endings(battle.rules, fight.attackers, fight.defenders))}`;
    const hands = last.hands.map(({ dice, scores }, index) =>
      element("p", index ? "defender" : "attacker", element("span", "side", index ? "Defense" : "Attack"), " ",
        ...dice.flatMap((die) => [element("span", "die", String(die)), " "]),
        dice.join() === scores.join() ? "" : `counts as ${scores.join(", ")}; `, `loses ${last.losses[index]}`));
    part("roll").replaceChildren(
      element("p", "", element("b", "", `Round ${number(fight.rounds)}.${outlook}`)),
      ...hands,
      element("p", "", `Attackers: ${number(lost)} lost, ${number(fight.attackers + battle.behind)} left. ` +
        `Defenders: ${number(killed)} lost, ${number(fight.defenders)} left. ` +
        `Attacker's kill/death ratio: ${lost ? number(killed / lost, 2) : `${killed} to 0`}.`));
    // A disabled button would drop the keyboard's focus.
    if (verdict) for (const button of ["round", "finish"]) part(button).setAttribute("aria-disabled", true);
  }

  function remember() {
    const query = new URLSearchParams({ attackers: field("attackers").value, defenders: field("defenders").value, rules: name });
    if (field("on-board").checked) query.set("on-board", 1);
    try {
      history.replaceState(null, "", `?${query}${location.hash}`);
    } catch {} // some file previews forbid it, and the calculator works without
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target.name === "rules") chooseRules(target.value);
    if (data.factions.includes(target.name)) chooseRules(data.factions.filter((o) => field(o).checked).join("+") || "classic");
    update();
    remember();
  });
  form.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || event.target.inputMode !== "numeric" || !/^\d+$/.test(event.target.value)) return;
    event.preventDefault();
    event.target.value = Math.max(1, +event.target.value + step);
    update();
    remember();
  });
  part("round").addEventListener("click", () => roll(1));
  part("finish").addEventListener("click", () => roll(Infinity));
  part("reset").addEventListener("click", startAgain);

  const query = new URLSearchParams(location.search);
  const asked = query.get("rules")?.replaceAll(" ", "+") ?? data.start.rules;
  const known = Object.hasOwn(data.rules, asked);
  for (const side of ["attackers", "defenders"]) field(side).value = query.get(side) ?? data.start[side];
  field("on-board").checked = query.get("on-board") === "1";
  chooseRules(known ? asked : data.start.rules);
  form.hidden = false;
  update();
  if (!known) part("error").append(`The address asks for unknown rules, “${asked.slice(0, 60)}”; these are ${name}.`);
})();
