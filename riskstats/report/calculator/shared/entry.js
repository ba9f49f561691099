// Writing the tab's history entry. Browsers ration that: older Safari refuses more than 100 writes in 30 seconds, which
// fast rolling or a held key would reach. A write that must wait is kept in the tab's storage, where a reload finds it.
const Entry = (() => {
  const HASTE = { writes: 60, milliseconds: 30_000, pause: 1000 }; // so at most 90
  const KEY = `riskstats ${location.pathname}`;
  let recentWrites = 0;
  let nextTry = null;

  // Some file previews forbid the history or the storage, and the page works without.
  function unlessRefused(act) {
    try {
      return act();
    } catch {
      return null;
    }
  }

  function postpone(entry) {
    unlessRefused(() => sessionStorage.setItem(KEY, JSON.stringify({ entry, over: location.search })));
    nextTry = setTimeout(() => writeNow(entry), HASTE.pause);
  }

  // An entry is { search, anchor, calculator }: its address, and what it keeps beside that.
  function writeNow(entry) {
    const { search, anchor, calculator } = entry;
    clearTimeout(nextTry);
    recentWrites++;
    setTimeout(() => recentWrites--, HASTE.milliseconds);
    const before = history.state;
    unlessRefused(() => history.replaceState({ ...before, calculator }, "", search + anchor));
    if (history.state === before) postpone(entry); // some browsers refuse without a word
    else unlessRefused(() => sessionStorage.removeItem(KEY));
  }

  function write(entry) {
    clearTimeout(nextTry);
    if (recentWrites < HASTE.writes) writeNow(entry);
    else postpone(entry);
  }

  const [navigation] = performance.getEntriesByType("navigation");
  const isNew = navigation?.type === "navigate"; // and not reloaded, restored or come back to

  const waiting = unlessRefused(() => JSON.parse(sessionStorage.getItem(KEY)));
  unlessRefused(() => sessionStorage.removeItem(KEY));
  if (!isNew && waiting?.over === location.search) writeNow(waiting.entry);

  return { write, writeNow, isNew };
})();
