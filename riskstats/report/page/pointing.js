// Choosing a point of a plot with a mouse, a finger or the arrow keys, for the figures and the live map alike.
//
// `point(event)` is called as a pointer moves over the plot, `choose(event)` when it is let go there, and `leave()` when
// it has gone or the page scrolls instead. `step(across, up)` is an arrow key. `marker()` is the chosen point's element.
function followPointing(plot, { point, choose = point, leave, step, marker }) {
  const NEAR = 36; // pixels
  const HELD = 200; // milliseconds
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

  function isNearMarker({ clientX, clientY }) {
    const box = marker()?.getBoundingClientRect();
    if (!box?.height) return false;
    const across = Math.max(box.left - clientX, clientX - box.right, 0);
    const down = Math.max(box.top - clientY, clientY - box.bottom, 0);
    return Math.hypot(across, down) < NEAR;
  }

  // A quick swipe up or down scrolls the page. A finger slides over the plot if it starts sideways (by the style's
  // touch-action), starts on the marker, or rests for a moment first. A marker that is a line moves only sideways.
  let slidesFrom = Infinity;
  plot.addEventListener("pointerdown", (event) => {
    slidesFrom = isNearMarker(event) ? event.timeStamp : event.timeStamp + HELD;
    point(event);
  });
  const holdPage = (event) => {
    if (marker()?.classList.contains("line")) return;
    if (event.timeStamp >= slidesFrom && event.touches.length === 1 && event.cancelable) event.preventDefault();
  };
  plot.addEventListener("touchmove", holdPage, { passive: false });
  plot.addEventListener("contextmenu", (event) => {
    if (event.pointerType === "touch") event.preventDefault();
  });

  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerup", choose);
  plot.addEventListener("pointercancel", leave);
  plot.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") leave(); // a lifted finger leaves its choice behind
  });
  addEventListener("pointerdown", (event) => {
    if (!plot.contains(event.target)) leave();
  });
  plot.addEventListener("blur", leave);
  plot.addEventListener("keydown", (event) => {
    if (event.key === "Escape") leave();
    if (!(event.key in ARROWS) || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    const stride = event.shiftKey ? 10 : 1;
    const [across, up] = ARROWS[event.key];
    step(stride * across, stride * up);
  });
}
