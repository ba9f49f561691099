// A plot's values under the pointer, a tap or the arrow keys. Python wrote every text; see chapter/values.py.
(() => {
  const totals = (steps, total = 0) => Int32Array.from(steps, (step) => (total += step));
  const numbers = (text) => text.split(" ").map(Number);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  async function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
    data.places = data.places.map((steps) => Array.from(totals(steps), (place) => place / 100));
    for (const column of Object.values(data.columns)) column.codes = column.steps && totals(column.steps);
    return data;
  }

  const nearest = (places, place) =>
    places.reduce((best, each, index) => (Math.abs(each - place) < Math.abs(places[best] - place) ? index : best), 0);

  // `at` has an index across, and on a map one up. A point that the table lacks has no text.
  function textAt({ text, places, columns }, at) {
    const point = at.length === 1 ? at[0] : at[0] * places[1].length + at[1];
    const field = (_, name) => columns[name].texts[columns[name].codes ? columns[name].codes[point] : at[columns[name].axis]];
    return text.replace(/\{([^{}]+)\}/g, (...found) => field(...found) ?? "no value");
  }

  for (const panel of document.querySelectorAll("[data-values]")) {
    const [left, top, width, height] = numbers(panel.firstElementChild.getAttribute("viewBox"));
    const [frameLeft, frameTop, frameWidth, frameHeight] = numbers(panel.dataset.frame);
    const marker = element("div", { className: "marker", hidden: true });
    const readout = element("div", { className: "readout", role: "status" });
    let unpacked, at, turn = 0; // `turn` counts events, so that one which waited for the data yields to a later one

    function hide() {
      turn++;
      marker.hidden = true;
      readout.replaceChildren();
    }

    async function show(choose) {
      const mine = ++turn;
      const data = await (unpacked ??= unpack(panel.dataset.values));
      at = choose(data.places);
      if (mine !== turn) return;
      const isMap = at.length === 2;
      const size = (places, whole) => (places.length > 1 ? Math.abs(places[1] - places[0]) : whole);
      const [x, y] = [data.places[0][at[0]], isMap ? data.places[1][at[1]] : frameTop + frameHeight / 2];
      const scale = panel.clientWidth / width;
      const box = {
        left: x - left,
        top: y - top,
        width: isMap ? size(data.places[0], frameWidth) : 0,
        height: isMap ? size(data.places[1], frameHeight) : frameHeight,
      };
      for (const side in box) marker.style[side] = `${box[side] * scale}px`;
      marker.hidden = false;
      marker.classList.toggle("line", !isMap);
      const note = [panel.dataset.title, data.note].filter(Boolean).join("\n");
      readout.replaceChildren(textAt(data, at), element("small", { textContent: note }));
      // Above the point, clear of a finger, and never beyond the panel's sides.
      const above = (isMap ? box.top - box.height / 2 : frameTop - top + 40) * scale - readout.offsetHeight - 14;
      const below = (box.top + (isMap ? box.height / 2 : 0)) * scale + 24;
      readout.style.left = "0";
      readout.style.left = `${Math.max(0, Math.min(box.left * scale - readout.offsetWidth / 2, panel.clientWidth - readout.offsetWidth))}px`;
      readout.style.top = `${panel.getBoundingClientRect().top + above > 50 ? above : below}px`;
    }

    function point({ clientX, clientY }) {
      const box = panel.getBoundingClientRect();
      const place = [left + ((clientX - box.left) * width) / box.width, top + ((clientY - box.top) * height) / box.height];
      const [across, down] = [place[0] - frameLeft, place[1] - frameTop];
      if (across < -8 || across > frameWidth + 8 || down < -8 || down > frameHeight + 8) return hide();
      show((places) => places.map((each, axis) => nearest(each, place[axis])));
    }

    const middle = (places) => at ?? places.map((each) => (each.length - 1) >> 1);
    panel.addEventListener("pointermove", point);
    panel.addEventListener("pointerdown", point);
    panel.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hide());
    panel.addEventListener("pointercancel", hide);
    panel.addEventListener("focus", () => panel.matches(":focus-visible") && show(middle));
    panel.addEventListener("blur", hide);
    panel.addEventListener("keydown", (event) => {
      if (event.key === "Escape") return hide();
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
      if (!move || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      const stride = event.shiftKey ? 10 : 1;
      show((places) =>
        middle(places).map((index, axis) => {
          const step = places.length === 1 ? move[0] + move[1] : move[axis];
          return Math.max(0, Math.min(index + stride * step, places[axis].length - 1));
        }),
      );
    });
    Object.assign(panel, { tabIndex: 0, role: "application", ariaLabel: "The plot's values. Arrow keys move, and with Shift by ten." });
    panel.append(marker, readout);
  }
  document.querySelector(".hint").hidden = false;
})();
