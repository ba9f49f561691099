// The one state, which the calculator, the live map and the address all follow. It is replaced, and never edited.
//   form            the texts in the calculator's fields (see question.js), even on a page without them
//   view            the live map's keys of the address, each a text or null
//   fight, dropped  the rolled battle, and the one before it (see turns.js)
const State = (() => {
  const NO_OWN_BATTLE = { "map-attackers": null, "map-defenders": null, "map-rules": null };
  const listeners = [];
  let state = Address.load();
  let isInAddress = location.search !== "";

  const get = () => state;

  // After every change, `listener(state, before)` is called.
  const listen = (listener) => listeners.push(listener);

  // `anchor` is where the new address opens. Without one, an address with a view opens at the live map.
  function change(changes, anchor = "") {
    const before = state;
    state = { ...state, ...changes };
    if (changes.form) state.view = { ...state.view, ...NO_OWN_BATTLE };
    isInAddress = true;
    Address.save(state, anchor);
    for (const listener of listeners) listener(state, before);
  }

  // Back, Forward and links within the page restore no old state: the current one is written into their entry.
  addEventListener("popstate", () => {
    if (isInAddress) Address.save(state, location.hash);
  });

  // What follows serves the live map, whose attackers can all fight. A single battle it shares with the calculator.
  // A path it leaves alone: it starts from the first territory, and keeps its own battle until the form next changes.

  function hasPath() {
    const { territories } = state.form;
    return territories.length > 1 || Question.isPath(territories[0].defenders);
  }

  // The map's battle as a form of one territory, with any of these changed.
  function formOfMap({ attackers, defenders, rulesText } = {}) {
    const form = structuredClone(state.form);
    const [first] = form.territories;
    if (hasPath()) {
      form.territories = [first];
      form.attackers = state.view["map-attackers"] ?? form.attackers;
      first.defenders = state.view["map-defenders"] ?? first.defenders;
      first.rules = state.view["map-rules"] ?? first.rules;
    }
    if (attackers !== undefined) form.attackers = String(form.onBoard ? attackers + 1 : attackers);
    if (defenders !== undefined) first.defenders = String(defenders);
    if (rulesText !== undefined) first.rules = rulesText;
    return form;
  }

  // A field that is wrong is undefined, and then `rulesText` still has what was typed.
  function battle() {
    const form = formOfMap();
    const { attackers, path } = Question.read(form);
    const { defenders, rules } = path[0];
    return { attackers, defenders, rules, rulesText: form.territories[0].rules };
  }

  const setView = (changes) => change({ view: { ...state.view, ...changes } });

  function setBattle(changes) {
    const form = formOfMap(changes);
    const { defenders, rules } = form.territories[0];
    if (hasPath()) setView({ "map-attackers": form.attackers, "map-defenders": defenders, "map-rules": rules });
    else change({ form });
  }

  // Ask the calculator about just this battle, with fair dice, and go there. Back returns to the map.
  function sendToCalculator(changes) {
    change({ form: { ...formOfMap(changes), blitz: false } });
    location.hash = Address.CALCULATOR;
    document.getElementById("calculator").focus({ preventScroll: true });
  }

  return { get, listen, change, battle, setBattle, setView, sendToCalculator };
})();
