// Where the state outlives the page. The form is in the address, to be shared. The whole state, with the rolled battle,
// is in the history entry, which a reload and a restored tab bring back.
const Address = (() => {
  const ANCHOR = "overview-your-own-battle";
  const START = { ...DATA.start, leave: "", "on-board": false, "balanced-blitz": false };
  const query = new URLSearchParams(location.search);
  const isShared = Object.keys(START).some((name) => query.has(name));

  // A + in an address may be a plus or a space, and rules can hold both. At most one reading makes sense.
  function rulesAsked() {
    const literal = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("rules");
    const readings = [literal, query.get("rules"), literal.replaceAll(" ", "+")];
    return readings.find((rules) => Question.read({ ...START, rules }).rules) ?? literal;
  }

  function load() {
    if (history.state?.calculator) return history.state.calculator;
    const form = { ...START };
    for (const name of Object.keys(START).filter((each) => query.has(each))) {
      const text = name === "rules" ? rulesAsked() : query.get(name);
      form[name] = typeof START[name] === "boolean" ? /^(1|true|yes|on)$/i.test(text) : text;
    }
    return { form, fight: null, dropped: null };
  }

  // Commas, and the signs within rules, stay readable.
  function search(form) {
    const written = Object.entries(form).filter(([name, value]) => value || name in DATA.start);
    const pairs = written.map(([name, value]) => {
      const pair = new URLSearchParams({ [name]: value === true ? 1 : value }).toString().replaceAll("+", "%20");
      return pair.replace(name === "rules" ? /%2B|%2C|%3B|%3D/g : /%2C/g, decodeURIComponent);
    });
    return `?${pairs.join("&")}`;
  }

  function write(state, hash) {
    try {
      history.replaceState({ calculator: state }, "", search(state.form) + (hash ?? location.hash));
    } catch {} // some file previews forbid it, and the calculator works without
  }

  // Browsers ignore a page that rewrites its address 100 times in 10 seconds, as a held key would: then wait for a pause.
  let [recent, waiting] = [0, null];
  function save(state, hash) {
    clearTimeout(waiting);
    setTimeout(() => recent--, 10_000);
    if (++recent <= 60) write(state, hash);
    else waiting = setTimeout(write, 300, state, hash);
  }

  // A shared address opens at the calculator, unless it names another place. A reload stays where the reader was.
  function arrive() {
    if (!isShared || location.hash || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
    const show = () => document.getElementById(ANCHOR).scrollIntoView({ behavior: "instant" });
    show();
    addEventListener("load", show); // by when what lies above and below has its size
  }

  return { load, save, arrive, isShared, HERE: `#${ANCHOR}` };
})();
