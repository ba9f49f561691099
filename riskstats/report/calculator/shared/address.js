// Where the state outlives the page. The form and the live map's view are in the address, to be shared.
// The rolled battle is in the history entry, which a reload and a restored tab bring back.
const Address = (() => {
  const CALCULATOR = "#overview-your-own-battle";
  const VIEW_KEYS = ["map", "size", "map-attackers", "map-defenders", "map-rules"];
  const TICKS = { 1: true, true: true, yes: true, on: true, 0: false, false: false, no: false, off: false };

  // A key's text, or null. Letter case, hyphens and underscores in a key make no difference.
  // Two values for one key stay joined by &, which every field shows as a mistake.
  function textOf(key, search = location.search) {
    const bare = (name) => name.toLowerCase().replace(/[\s_-]/g, "");
    const pairs = [...new URLSearchParams(search)].filter(([name]) => bare(name) === bare(key));
    const texts = new Set(pairs.map(([, text]) => text));
    return texts.size ? [...texts].join("&") : null;
  }

  // As the page was opened.
  const has = (key) => textOf(key) !== null;
  const hasBattle = Object.keys(Keys.ABSENT).some(has);
  const hasMap = has("map") || (VIEW_KEYS.some(has) && !hasBattle);

  // A + in an address may be a plus or a space, and rules can hold both. At most one reading makes sense.
  function rulesOf(key) {
    const withPluses = textOf(key, location.search.replaceAll("+", "%2B"));
    const readings = [withPluses, textOf(key), withPluses.replaceAll(" ", "+")];
    const makesSense = (text) => attempt(() => text.split(";").map(Rules.parse)).value;
    return readings.find(makesSense) ?? withPluses;
  }

  // A tick that is neither on nor off keeps its text, for the message.
  function tickOf(key) {
    const word = textOf(key).trim().toLowerCase();
    return Object.hasOwn(TICKS, word) ? TICKS[word] : textOf(key);
  }

  function valueOf(key, ifAbsent) {
    if (!has(key)) return ifAbsent;
    if (key.endsWith("rules")) return rulesOf(key);
    return ifAbsent === false ? tickOf(key) : textOf(key);
  }

  function load() {
    const keys = Object.fromEntries(Object.entries(Keys.ABSENT).map(([key, absent]) => [key, valueOf(key, absent)]));
    const view = Object.fromEntries(VIEW_KEYS.map((key) => [key, valueOf(key, null)]));
    const { fight = null, dropped = [], era = 0 } = history.state?.calculator ?? {};
    return { form: Keys.toForm(keys), view, era, fight, dropped };
  }

  // One key with its value. Commas, and the signs within rules, stay readable.
  function written(key, value) {
    const pair = new URLSearchParams({ [key]: value === true ? 1 : value });
    const readable = key === "rules" ? /%2B|%2C|%3B|%3D/g : /%2C/g;
    return pair.toString().replaceAll("+", "%20").replace(readable, decodeURIComponent);
  }

  function entryOf({ form, view, era, fight, dropped }, anchor) {
    const ofView = Object.entries(view).filter(([, value]) => value !== null);
    const isWorthWriting = ([key, value]) => key in DATA.start || value !== Keys.ABSENT[key];
    const ofForm = Object.entries(Keys.fromForm(form)).filter(isWorthWriting);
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
