// The one state, which the calculator, the live map and the address all follow. It is replaced, and never edited.
//   form            the texts in the calculator's fields (see question.js), even on a page without them
//   view            the live map's keys of the address, each a text or null
//   era             how many times the live map's battle has replaced a path
//   fight, dropped  the rolled battle, and those before it (see turns.js)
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
    announce(before, anchor);
  }

  function announce(before, anchor) {
    isInAddress = true;
    Address.save(state, anchor);
    for (const listener of listeners) listener(state, before);
  }

  // Back, Forward and links within the page restore no old state: the current one is written into their entry.
  // But an entry of another era keeps its own question, so that Back brings back a path that was replaced.
  addEventListener("popstate", () => {
    const before = state;
    const { form, view, era } = Address.load();
    if (history.state?.calculator && era !== state.era) state = { ...state, form, view, era };
    if (isInAddress) announce(before, location.hash);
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

  // A field that is wrong is undefined, and then its text still has what was typed.
  function battle() {
    const form = formOfMap();
    const { attackers, path } = Question.read(form);
    const { defenders, rules } = path[0];
    const [typed] = form.territories;
    const texts = { attackersText: form.attackers, defendersText: typed.defenders, rulesText: typed.rules };
    return { attackers, defenders, rules, ...texts };
  }

  const setView = (changes) => change({ view: { ...state.view, ...changes } });

  function setBattle(changes) {
    const form = formOfMap(changes);
    const { defenders, rules } = form.territories[0];
    if (hasPath()) setView({ "map-attackers": form.attackers, "map-defenders": defenders, "map-rules": rules });
    else change({ form });
  }

  // Ask the calculator about just this battle, with fair dice, and go there. Back returns to the map, and to any path.
  function sendToCalculator(changes) {
    const sent = { form: { ...formOfMap(changes), blitz: false }, era: hasPath() ? state.era + 1 : state.era };
    Steady.release();
    Address.saveNow(state, "");
    location.hash = Address.CALCULATOR;
    change(sent, Address.CALCULATOR);
    document.getElementById("calculator").focus({ preventScroll: true });
  }

  return { get, listen, change, hasPath, battle, setBattle, setView, sendToCalculator };
})();
