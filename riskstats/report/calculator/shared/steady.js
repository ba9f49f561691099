// A control never moves from under the pointer. When something comes or goes above it, the page scrolls by as much.
const Steady = (() => {
  const topOf = (element) => element.getBoundingClientRect().top;
  const depthOf = (element) => Math.round(topOf(element) + scrollY);

  // What was last pressed, and the elements around it in case it goes. Each has its place in the window and in the page.
  let held = [];

  function hold(event) {
    const elements = event.composedPath().filter((each) => each instanceof Element);
    held = event.key === "Tab" ? [] : elements.map((element) => ({ element, top: topOf(element), depth: depthOf(element) }));
  }
  for (const use of ["pointerdown", "keydown", "input"]) addEventListener(use, hold, { capture: true });

  const release = () => (held = []);

  const firstShown = () => held.find(({ element }) => element.getClientRects().length);
  const drift = (shown) => (shown ? topOf(shown.element) - shown.top : 0);

  // This is told of a change at once, so also between the two halves of a click, or before a scroll is announced.
  const changes = new MutationObserver(() => {
    const shown = firstShown();
    if (!shown || depthOf(shown.element) === shown.depth) return;
    scrollBy({ top: Math.round(drift(shown)), behavior: "instant" });
    for (const each of held) each.depth = depthOf(each.element);
  });

  const watch = (root) => changes.observe(root, { subtree: true, childList: true, attributes: true });

  // The reader may scroll away, or follow a link.
  for (const move of ["wheel", "pointercancel", "popstate", "resize"]) addEventListener(move, release, { passive: true });
  addEventListener("click", ({ target }) => {
    if (target.closest("a")) release();
  });
  addEventListener("scroll", () => {
    if (Math.abs(drift(firstShown())) > 1) release();
  });

  // A button that removes something or leads elsewhere cannot stay. What comes into its place is spared the second half
  // of a double click or tap.

  const DOUBLE_CLICK = { milliseconds: 500, pixels: 16 };
  let firstClick = null;

  function onLastClick(button, act) {
    button.addEventListener("click", (click) => {
      const isByPointer = click.detail > 0;
      if (isByPointer) firstClick = click;
      act();
    });
  }

  function ignoreSecondClick(event) {
    if (!firstClick) return;
    const isSoon = event.timeStamp - firstClick.timeStamp < DOUBLE_CLICK.milliseconds;
    const moved = Math.hypot(event.clientX - firstClick.clientX, event.clientY - firstClick.clientY);
    const isSecond = event.detail > 1 || isSoon; // a phone may not count taps
    if (isSecond && moved < DOUBLE_CLICK.pixels) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type !== "pointerup") {
      firstClick = null;
    }
  }
  for (const half of ["mousedown", "pointerup", "click"]) addEventListener(half, ignoreSecondClick, { capture: true });

  return { watch, release, onLastClick };
})();
