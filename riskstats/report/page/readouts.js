// A plot's values under the pointer, a finger or the arrow keys. Python wrote every text; see chapter/values.py.
// A point is a list of indexes: one across, and on a map one up. Places are in the pixels of the figure's image.
(() => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const clamp = (number, low, high) => Math.max(low, Math.min(number, high));

  function runningTotals(steps) {
    let total = 0;
    return Int32Array.from(steps, (step) => (total += step));
  }

  async function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const data = await new Response(inflated).json();
    data.places = data.places.map((steps) => Array.from(runningTotals(steps), (hundredths) => hundredths / 100));
    for (const column of Object.values(data.columns)) {
      if (column.steps) column.codes = runningTotals(column.steps);
    }
    return data;
  }

  function textAt({ text, places, columns }, point) {
    const row = point.length === 1 ? point[0] : point[0] * places[1].length + point[1];
    return text.replace(/\{([^{}]+)\}/g, (_, name) => {
      const { texts, codes, axis } = columns[name];
      return texts[codes ? codes[row] : point[axis]] ?? "no value";
    });
  }

  function nearest(places, place) {
    const distances = places.map((each) => Math.abs(each - place));
    return distances.indexOf(distances.reduce((least, each) => Math.min(least, each)));
  }

  function boxOf(text) {
    const [left, top, width, height] = text.split(" ").map(Number);
    return { left, top, width, height };
  }

  class Readout {
    point = null;
    turn = 0; // counts events, so that one which waited for the data yields to a later one

    constructor(panel) {
      this.panel = panel;
      this.cut = boxOf(panel.firstElementChild.getAttribute("viewBox"));
      this.frame = boxOf(panel.dataset.frame);
      this.marker = make("div", { className: "marker", hidden: true });
      this.text = make("div", { className: "readout" });
      this.text.setAttribute("role", "status");
      panel.append(this.marker, this.text);
      panel.tabIndex = 0;
      panel.setAttribute("role", "application");
      panel.setAttribute("aria-label", "The plot's values. Arrow keys move, and with Shift by ten.");
      panel.addEventListener("focus", () => {
        if (panel.matches(":focus-visible")) this.step(0, 0);
      });
      followPointing(panel, {
        point: (event) => this.pointAt(event),
        step: (across, up) => this.step(across, up),
        leave: () => this.hide(),
        marker: () => this.marker,
      });
    }

    // The screen's pixels for one of the image's.
    get scale() {
      return this.panel.getBoundingClientRect().width / this.cut.width;
    }

    pointAt({ clientX, clientY, pointerType }) {
      const { cut, frame } = this;
      const onScreen = this.panel.getBoundingClientRect();
      const x = cut.left + (clientX - onScreen.left) / this.scale;
      const y = cut.top + (clientY - onScreen.top) / this.scale;
      const isFinger = pointerType === "touch";
      const reach = isFinger ? 50 : 8;
      const isNear = (place, start, length) => place > start - reach && place < start + length + reach;
      if (!isNear(x, frame.left, frame.width) || !isNear(y, frame.top, frame.height)) return this.hide();
      this.show((places) => places.map((each, axis) => nearest(each, [x, y][axis])), isFinger);
    }

    step(across, up) {
      this.show((places) => {
        const from = this.point ?? places.map((each) => Math.floor((each.length - 1) / 2));
        const moves = places.length === 1 ? [across + up] : [across, up];
        return from.map((index, axis) => clamp(index + moves[axis], 0, places[axis].length - 1));
      });
    }

    hide() {
      this.turn++;
      this.marker.hidden = true;
      this.text.replaceChildren();
    }

    // `choose` picks a point, given the places along each axis.
    async show(choose, isFinger = false) {
      const turn = ++this.turn;
      this.unpacked ??= unpack(this.panel.dataset.values);
      const data = await this.unpacked;
      this.point = choose(data.places);
      if (turn !== this.turn) return;
      const note = [this.panel.dataset.title, data.note].filter(Boolean).join("\n");
      this.text.replaceChildren(textAt(data, this.point), make("small", { textContent: note }));
      this.placeMarker(data.places);
      this.placeText(isFinger || !data.places[1]);
    }

    // Around a map's cell, or as an upright line through any other plot. Its left and top are those of its middle.
    placeMarker([across, up]) {
      const { cut, frame, point } = this;
      const spacing = (places, whole) => (places.length > 1 ? Math.abs(places[1] - places[0]) : whole);
      const box = { left: across[point[0]] - cut.left };
      if (up) {
        box.top = up[point[1]] - cut.top;
        box.width = spacing(across, frame.width);
        box.height = spacing(up, frame.height);
      } else {
        box.top = frame.top + frame.height / 2 - cut.top;
        box.height = frame.height;
      }
      for (const [side, pixels] of Object.entries(box)) this.marker.style[side] = `${pixels * this.scale}px`;
      this.marker.classList.toggle("line", !up);
      this.marker.hidden = false;
    }

    // Above the marker, or above the whole frame so as to hide none of it; below, if the window has no room there.
    placeText(isOutsideFrame) {
      const { panel, text, scale } = this;
      const onScreen = panel.getBoundingClientRect();
      const marker = this.marker.getBoundingClientRect();
      let top = marker.top - onScreen.top - 14;
      let bottom = marker.bottom - onScreen.top + 24;
      if (isOutsideFrame) {
        top = (this.frame.top - this.cut.top) * scale - 4;
        bottom = top + this.frame.height * scale + 30;
      }
      text.style.left = "0"; // where it has its full width
      const centered = marker.left + marker.width / 2 - onScreen.left - text.offsetWidth / 2;
      text.style.left = `${clamp(centered, 0, onScreen.width - text.offsetWidth)}px`;
      const above = top - text.offsetHeight;
      const barHeight = 50;
      text.style.top = `${onScreen.top + above > barHeight ? above : bottom}px`;
    }
  }

  for (const panel of document.querySelectorAll("[data-values]")) new Readout(panel);
  document.querySelector(".hint").hidden = !document.querySelector("[data-values]");
})();
