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
    const earlier = battle();
    state = { ...state, ...changes };
    if (changes.form) state.view = { ...state.view, ...NO_OWN_BATTLE };
    if (outgrowsMap(battle(), earlier)) state.view = { ...state.view, size: null };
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

  // A number of attackers with so many more. A text that is no number stays as it was typed.
  function recounted(text, more) {
    const armies = Question.wholeNumber(text) + more;
    return state.form.onBoard === true && Number.isSafeInteger(armies) && armies >= 0 ? String(armies) : text;
  }

  // The map's battle as a form of one territory, with any of these texts in place of its own.
  function formOfMap({ attackers, defenders, rules } = {}) {
    const { form, view } = state;
    const [first] = form.territories;
    const territory = {
      ...first,
      defenders: defenders ?? view["map-defenders"] ?? first.defenders,
      rules: rules ?? view["map-rules"] ?? first.rules,
    };
    const counted = attackers === undefined ? view["map-attackers"] : recounted(attackers, 1);
    return { ...form, attackers: counted ?? form.attackers, territories: [territory] };
  }

  // A field that is wrong is undefined, and `texts` still has what was typed. `mistakes` are those of Question.read.
  function battle() {
    const form = formOfMap();
    const { attackers, path, mistakes } = Question.read(form);
    const texts = { ...form.territories[0], attackers: recounted(form.attackers, -1) };
    return { ...path[0], attackers, texts, mistakes };
  }

  // A size that was chosen gives way to a new battle that lies beyond it.
  function outgrowsMap({ attackers, defenders }, earlier) {
    const isNew = attackers !== earlier.attackers || defenders !== earlier.defenders;
    return isNew && Math.max(attackers, defenders) > Question.wholeNumber(state.view.size ?? "");
  }

  const setView = (changes) => change({ view: { ...state.view, ...changes } });

  // A list of defenders is a mistake on the map. It stays there, since the calculator would take it for a path.
  function setBattle(texts) {
    const form = formOfMap(texts);
    const { defenders, rules } = form.territories[0];
    const isOwn = hasPath() || Question.items(defenders).length > 1;
    if (isOwn) setView({ "map-attackers": form.attackers, "map-defenders": defenders, "map-rules": rules });
    else change({ form });
  }

  // Ask the calculator about just the map's battle, and go there. Back returns to the map, and to any path.
  function sendToCalculator() {
    const sent = { form: formOfMap(), era: hasPath() ? state.era + 1 : state.era };
    Steady.release();
    Address.saveNow(state, "");
    location.hash = Address.CALCULATOR;
    change(sent, Address.CALCULATOR);
    document.getElementById("calculator").focus({ preventScroll: true });
  }

  return { get, listen, change, hasPath, battle, setBattle, setView, sendToCalculator };
})();
