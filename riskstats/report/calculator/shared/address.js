// Where the state outlives the page. The form and the live map's view are in the address, to be shared.
// The rolled battle is in the history entry, which a reload and a restored tab bring back.
const Address = (() => {
  const CALCULATOR = "#overview-your-own-battle";
  const VIEW_KEYS = ["map", "size", "map-attackers", "map-defenders", "map-rules"];
  const query = () => new URLSearchParams(location.search);

  // As the page was opened.
  const hasBattle = Object.keys(Keys.ABSENT).some((key) => query().has(key));
  const hasMap = query().has("map") || (query().has("size") && !hasBattle);

  // A + in an address may be a plus or a space, and rules can hold both. At most one reading makes sense.
  function rulesInQuery() {
    const withPluses = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("rules");
    const readings = [withPluses, query().get("rules"), withPluses.replaceAll(" ", "+")];
    const makesSense = (text) => attempt(() => text.split(";").map(Rules.parse)).value;
    return readings.find(makesSense) ?? withPluses;
  }

  function valueInQuery(key) {
    if (key === "rules") return rulesInQuery();
    const isTick = typeof Keys.ABSENT[key] === "boolean";
    return isTick ? /^(1|true|yes|on)$/i.test(query().get(key)) : query().get(key);
  }

  function load() {
    const keys = { ...Keys.ABSENT };
    for (const key of Object.keys(keys)) {
      if (query().has(key)) keys[key] = valueInQuery(key);
    }
    const view = Object.fromEntries(VIEW_KEYS.map((key) => [key, query().get(key)]));
    const { fight = null, dropped, era = 0 } = history.state?.calculator ?? {};
    return { form: Keys.toForm(keys), view, era, fight, dropped: [dropped ?? []].flat() }; // up to 1.2.0, one or null
  }

  // One key with its value. Commas, and the signs within rules, stay readable.
  function written(key, value) {
    const pair = new URLSearchParams({ [key]: value === true ? 1 : value });
    const readable = key === "rules" ? /%2B|%2C|%3B|%3D/g : /%2C/g;
    return pair.toString().replaceAll("+", "%20").replace(readable, decodeURIComponent);
  }

  function entryOf({ form, view, era, fight, dropped }, anchor) {
    const ofView = Object.entries(view).filter(([, value]) => value !== null);
    const ofForm = Object.entries(Keys.fromForm(form)).filter(([key, value]) => value || key in DATA.start);
    const search = [...ofView, ...ofForm].map(([key, value]) => written(key, value)).join("&");
    return { search: `?${search}`, anchor, calculator: { era, fight, dropped } };
  }

  const save = (state, anchor) => Entry.write(entryOf(state, anchor));
  const saveNow = (state, anchor) => Entry.writeNow(entryOf(state, anchor));

  // Open the page at this element, unless the address names another place. A reload stays where the reader was.
  function openAt(target) {
    if (location.hash || !Entry.isNew) return;
    const show = () => target.scrollIntoView({ behavior: "instant" });
    show();
    addEventListener("load", show); // by when what lies above and below has its size
  }

  return { CALCULATOR, hasBattle, hasMap, load, save, saveNow, openAt };
})();
