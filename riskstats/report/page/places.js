// Back returns to the text that the reader left. A browser returns to its pixels, which a fold that opened has moved.
(() => {
  const blocks = [...document.querySelectorAll("header, :is(.chapter, .detail, footer) > *")];
  const topOf = (block) => block.getBoundingClientRect().top;
  const isShown = (block) => !block.parentElement.closest("details:not([open])") && block.getClientRects().length > 0;

  function keep(place, address) {
    try {
      history.replaceState({ ...history.state, place }, "", address);
    } catch {
      // Then Back is the browser's own.
    }
  }

  function noteThePlace({ target, ctrlKey, metaKey, shiftKey }) {
    const link = target.closest("a[href^='#'], #live-send");
    if (!link || ctrlKey || metaKey || shiftKey) return;
    const index = blocks.findLastIndex((block) => isShown(block) && topOf(block) < innerHeight / 2);
    const place = index >= 0 ? { index, top: topOf(blocks[index]) } : null;
    // A link to the address that is already open would give Back no step, so this entry gives up its anchor.
    keep(place, link.hash === location.hash ? location.href.split("#")[0] : location.href);
  }
  addEventListener("click", noteThePlace, { capture: true });

  addEventListener("popstate", () => {
    const place = history.state?.place;
    if (!place) return;
    const block = blocks[place.index];
    const afterTheBrowser = (act) => requestAnimationFrame(() => setTimeout(act));
    afterTheBrowser(() => {
      if (block && isShown(block)) scrollBy({ top: topOf(block) - place.top, behavior: "instant" });
      keep(null); // the reader may move on from here
    });
  });
})();
