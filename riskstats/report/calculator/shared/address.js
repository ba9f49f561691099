// Where the state outlives the page. The form and the live map's view are in the address, to be shared.
// The rolled battle is in the history entry, which a reload and a restored tab bring back.
const Address = (() => {
  const CALCULATOR = "#overview-your-own-battle";
  const VIEW_KEYS = ["map", "size", "map-attackers", "map-defenders", "map-rules"];
  const query = new URLSearchParams(location.search); // as the page was opened
  const hasBattle = Object.keys(Keys.ABSENT).some((key) => query.has(key));
  const hasMap = query.has("map");

  // A + in an address may be a plus or a space, and rules can hold both. At most one reading makes sense.
  function rulesInQuery() {
    const withPluses = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("rules");
    const readings = [withPluses, query.get("rules"), withPluses.replaceAll(" ", "+")];
    const makesSense = (text) => attempt(() => text.split(";").map(Rules.parse)).value;
    return readings.find(makesSense) ?? withPluses;
  }

  function valueInQuery(key) {
    if (key === "rules") return rulesInQuery();
    const isTick = typeof Keys.ABSENT[key] === "boolean";
    return isTick ? /^(1|true|yes|on)$/i.test(query.get(key)) : query.get(key);
  }

  function load() {
    const keys = { ...Keys.ABSENT };
    for (const key of Object.keys(keys)) {
      if (query.has(key)) keys[key] = valueInQuery(key);
    }
    const view = Object.fromEntries(VIEW_KEYS.map((key) => [key, query.get(key)]));
    const { fight = null, dropped = null } = history.state?.calculator ?? {};
    return { form: Keys.toForm(keys), view, fight, dropped };
  }

  // One key with its value. Commas, and the signs within rules, stay readable.
  function written(key, value) {
    const pair = new URLSearchParams({ [key]: value === true ? 1 : value });
    const readable = key === "rules" ? /%2B|%2C|%3B|%3D/g : /%2C/g;
    return pair.toString().replaceAll("+", "%20").replace(readable, decodeURIComponent);
  }

  function write({ form, view, fight, dropped }, anchor) {
    const ofView = Object.entries(view).filter(([, value]) => value !== null);
    const ofForm = Object.entries(Keys.fromForm(form)).filter(([key, value]) => value || key in DATA.start);
    const search = [...ofView, ...ofForm].map(([key, value]) => written(key, value)).join("&");
    try {
      history.replaceState({ calculator: { fight, dropped } }, "", `?${search}${anchor}`);
    } catch {
      // Some file previews forbid it, and the page works without.
    }
  }

  // Browsers ignore a page that rewrites its address 100 times in 10 seconds, as a held key would.
  const HASTE = { saves: 60, milliseconds: 10_000, pause: 300 };
  let recentSaves = 0;
  let delayedSave = null;

  function save(state, anchor) {
    clearTimeout(delayedSave);
    recentSaves++;
    setTimeout(() => recentSaves--, HASTE.milliseconds);
    if (recentSaves <= HASTE.saves) write(state, anchor);
    else delayedSave = setTimeout(() => write(state, anchor), HASTE.pause);
  }

  // Open the page at this element, unless the address names another place. A reload stays where the reader was.
  function openAt(target) {
    const [navigation] = performance.getEntriesByType("navigation");
    if (location.hash || navigation?.type !== "navigate") return;
    const show = () => target.scrollIntoView({ behavior: "instant" });
    show();
    addEventListener("load", show); // by when what lies above and below has its size
  }

  return { CALCULATOR, hasBattle, hasMap, load, save, openAt };
})();
