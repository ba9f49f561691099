// One column of a grid as `rs.plots.heatmap` draws it: attackers across, defenders up, a color bar and its lines.
class Heatmap {
  static MOST_LABELED = 10; // a map with up to this many battles a side has room for its values

  // The grid must have grown to this size.
  static *of(grid, name, size) {
    const column = grid.column(name);
    const rows = [];
    const attackers = range(1, size);
    for (let d = 1; d <= size; d++) {
      rows.push(attackers.map((a) => column(a, d)));
      yield;
    }
    const map = new Heatmap(grid, name, rows);
    yield* map.paint();
    map.border = yield* map.trace(map.look.evenOdds ?? EVEN_ODDS);
    map.contour = map.look.contour ? yield* map.trace(map.look.contour) : [];
    return map;
  }

  constructor(grid, name, rows) {
    this.grid = grid;
    this.name = name;
    this.rows = rows;
    this.size = rows.length;
    this.look = lookOf(name);
    this.least = Math.min(...rows.map((row) => Math.min(...row)));
    this.most = Math.max(...rows.map((row) => Math.max(...row)));
    const armies = Math.max(1, this.most, -this.least);
    this.high = this.look.unit === "share" ? 1 : armies;
    this.low = this.look.unit === "margin" ? -armies : 0;
  }

  value(a, d) {
    return this.rows[d - 1][a - 1];
  }

  // Rounding gives 0 or 1 only in large battles, so a map that is all one of them is certain.
  write(value, digits = this.look.digits) {
    if (this.look.unit === "margin") return Words.signed(value, digits);
    if (this.look.unit === "spread") return Words.number(value, 1);
    return Words.percent(value, this.least === this.most && Number.isInteger(value));
  }

  // [red, green, blue]
  color(value) {
    const { colors } = this.look;
    const share = (value - this.low) / (this.high - this.low);
    return colors[Math.min(Math.floor(share * colors.length), colors.length - 1)];
  }

  // A pixel for each battle. An image's rows run down, and the defenders up.
  *paint() {
    this.image = new ImageData(this.size, this.size);
    const pixels = this.image.data.fill(255);
    for (let d = 1; d <= this.size; d++) {
      for (let a = 1; a <= this.size; a++) {
        pixels.set(this.color(this.value(a, d)), 4 * ((this.size - d) * this.size + a - 1));
      }
      yield;
    }
  }

  // The contour where a column has a value, as short lines. Four neighboring battles make a square, and the
  // contour joins the places where it cuts the square's sides. One more ring of squares carries it to the frame.
  *trace({ column: name, value, straighten = (same) => same }) {
    const { size } = this;
    const column = this.grid.column(name);
    const level = straighten(value);
    const height = (a, d) => {
      if (a < 1) return 2 * height(1, d) - height(2, d);
      if (d < 1) return 2 * height(a, 1) - height(a, 2);
      if (a > size) return 2 * height(size, d) - height(size - 1, d);
      if (d > size) return 2 * height(a, size) - height(a, size - 1);
      return straighten(column(a, d)) - level;
    };
    const isAbove = (a, d) => height(a, d) >= -1e-12;
    const pieces = [];
    if (size < 2) return pieces;
    let isInside = false;
    for (let a = 0; a <= size; a++) {
      for (let d = 0; d <= size; d++) {
        const above = isAbove(a, d) + isAbove(a + 1, d) + isAbove(a + 1, d + 1) + isAbove(a, d + 1);
        if (above === 0 || above === 4) continue;
        const corners = [[a, d], [a + 1, d], [a + 1, d + 1], [a, d + 1]];
        const cuts = corners.flatMap((from, index) => {
          const to = corners[(index + 1) % 4];
          if (isAbove(...from) === isAbove(...to)) return [];
          const share = height(...from) / (height(...from) - height(...to));
          return [from.map((start, axis) => start + share * (to[axis] - start))];
        });
        while (cuts.length) pieces.push(cuts.splice(0, 2));
        isInside ||= Math.min(a, d) > 0 && Math.max(a, d) < size;
      }
      yield;
    }
    return isInside ? pieces : [];
  }

  axes(frame) {
    const armies = { low: 0.5, high: this.size + 0.5 };
    return new Axes(frame, armies, armies);
  }

  draw(frame, bar) {
    const canvas = frame.querySelector("canvas");
    canvas.width = canvas.height = this.size;
    canvas.getContext("2d").putImageData(this.image, 0, 0);
    const axes = this.axes(frame);
    const diagonal = [[0, 0], [this.size + 1, this.size + 1]];
    const lines = shape(
      "svg", // which cuts them off at the frame
      { width: axes.width, height: axes.height },
      axes.path("gaps", diagonal),
      axes.path("equal", diagonal),
      axes.path("halo", ...this.border),
      axes.path("border", ...this.border),
      axes.path("thin halo", ...this.contour),
      axes.path("contour", ...this.contour),
    );
    const labels = this.size <= Heatmap.MOST_LABELED ? this.cellLabels(axes) : [];
    const sides = [axes.bottom(LABELS.attackers), axes.left(LABELS.defenders)];
    frame.querySelector(".drawing").replaceChildren(lines, ...labels, ...sides);
    this.drawColorBar(bar);
  }

  cellLabels(axes) {
    const label = (a, d) => {
      const value = this.value(a, d);
      const [red, green, blue] = this.color(value);
      const ink = 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "white" : "var(--ink)";
      const size = Math.min(14, (0.45 * axes.width) / this.size);
      const style = `fill: ${ink}; stroke: rgb(${red} ${green} ${blue}); font-size: ${size}px`;
      return shape("text", { class: "value", x: axes.x(a), y: axes.y(d), style }, this.brief(value));
    };
    return range(1, this.size).flatMap((a) => range(1, this.size).map((d) => label(a, d)));
  }

  // A value without its decimals or its percent sign, to fit in a cell.
  brief(value) {
    if (this.look.unit !== "share") return this.write(value, 0);
    if (this.least < this.most && value < 0.01) return "<1";
    if (this.least < this.most && value > 0.99) return ">99";
    return Words.number(100 * value);
  }

  drawColorBar(bar) {
    const colors = this.look.colors.map((color) => `rgb(${color.join(" ")})`);
    bar.style.background = `linear-gradient(to top, ${colors.join()})`;
    const axes = new Axes(bar, { low: 0, high: 1 }, { low: this.low, high: this.high });
    const values = this.look.unit === "share" ? [0, 0.25, 0.5, 0.75, 1] : roundNumbers(this.low, this.high, 7);
    const write = { share: (value) => `${100 * value}%`, margin: Words.signed, spread: String }[this.look.unit];
    const ticks = values.flatMap((value) => [
      shape("path", { d: `M${axes.width} ${axes.y(value)}h-4` }), // inside, or it would look like a minus
      shape("text", { x: axes.width + 4, y: axes.y(value) }, write(value)),
    ]);
    bar.querySelector(".drawing").replaceChildren(shape("g", { class: "axis right" }, ...ticks));
  }

  // The chosen battle, with the row and the column that the ribbons show.
  mark(frame, { attackers, defenders }) {
    const axes = this.axes(frame);
    const cell = axes.width / this.size;
    const box = (className, x, y, width, height) =>
      shape("rect", { class: className, x: x - width / 2, y: y - height / 2, width, height });
    const x = axes.x(attackers);
    const y = axes.y(defenders);
    const side = Math.max(cell, 9);
    frame.querySelector(".chosen").replaceChildren(
      box("slice", axes.width / 2, y, axes.width, cell),
      box("slice", x, axes.height / 2, cell, axes.height),
      box("ring", x, y, side, side),
      box("battle", x, y, side, side),
    );
  }
}
