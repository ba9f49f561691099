// The one state, which the calculator, the live map and the address all follow. It is replaced, and never edited.
//   form            the texts in the calculator's fields (see question.js), even on a page without them
//   view            the live map's { map, size }, each a text or null
//   fight, dropped  the rolled battle, and the one before it (see turns.js)
const State = (() => {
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
    isInAddress = true;
    Address.save(state, anchor);
    for (const listener of listeners) listener(state, before);
  }

  // Back, Forward and links within the page restore no old state: the current one is written into their entry.
  addEventListener("popstate", () => {
    if (isInAddress) Address.save(state, location.hash);
  });

  // What follows serves the live map. Its battle is the one for the first territory, and its attackers can all fight.

  // A field that is wrong is undefined, and then `rulesText` still has what was typed.
  function battle() {
    const { attackers, path } = Question.read(state.form);
    const { defenders, rules } = path[0];
    return { attackers, defenders, rules, rulesText: state.form.territories[0].rules };
  }

  // The form with any of these changed.
  function formWith({ attackers, defenders, rulesText }) {
    const form = structuredClone(state.form);
    const [first] = form.territories;
    if (attackers !== undefined) form.attackers = String(form.onBoard ? attackers + 1 : attackers);
    if (defenders !== undefined) first.defenders = String(defenders);
    if (rulesText !== undefined) first.rules = rulesText;
    return form;
  }

  const setBattle = (changes) => change({ form: formWith(changes) });
  const setView = (changes) => change({ view: { ...state.view, ...changes } });

  // Ask the calculator about just this battle, with fair dice, and go there. Back returns to the map.
  function sendToCalculator(changes = {}) {
    const form = formWith(changes);
    change({ form: { ...form, blitz: false, territories: form.territories.slice(0, 1) } });
    location.hash = Address.CALCULATOR;
    document.getElementById("calculator").focus({ preventScroll: true });
  }

  return { get, listen, change, battle, setBattle, setView, sendToCalculator };
})();
