// A plot's frame, ticks and labels, drawn as SVG in the pixels of the element that holds it.
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// At most about this many whole numbers from low to high, a step of 1, 2 or 5 times a power of ten apart.
function roundNumbers(low, high, most) {
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((each) => (high - low) / each <= most) ?? 500;
  const numbers = [];
  for (let number = Math.ceil(low / step) * step; number <= high; number += step) numbers.push(number);
  return numbers;
}

// `frame` is the element that the data fills. `across` and `up` are the { low, high } values at its edges.
// The style sheet leaves room around the frame, into which the ticks and labels overflow.
class Axes {
  static sizes = new Map(); // of the frames, since to measure one while drawing would lay the page out again

  // Keep track of the frames' sizes, and call `redraw` when any changes.
  static watch(frames, redraw) {
    const observer = new ResizeObserver((changes) => {
      for (const { target, contentRect } of changes) Axes.sizes.set(target, contentRect);
      redraw();
    });
    for (const frame of frames) observer.observe(frame);
  }

  constructor(frame, across, up) {
    const { width = 0, height = 0 } = Axes.sizes.get(frame) ?? {};
    this.width = width;
    this.height = height;
    this.across = across;
    this.up = up;
  }

  x(value) {
    return (this.width * (value - this.across.low)) / (this.across.high - this.across.low);
  }

  y(value) {
    return (this.height * (this.up.high - value)) / (this.up.high - this.up.low);
  }

  // Lines, each a list of [across, up], as one path.
  path(className, ...lines) {
    const pixels = ([across, up]) => `${this.x(across).toFixed(2)} ${this.y(up).toFixed(2)}`;
    return shape("path", { class: className, d: lines.map((line) => `M${line.map(pixels).join("L")}`).join("") });
  }

  // `gap` is room to leave between the frame and the axis.
  bottom(label, gap = 0) {
    const y = this.height + gap;
    const ticks = roundNumbers(this.across.low, this.across.high, this.width / 42).flatMap((value) => [
      shape("path", { d: `M${this.x(value)} ${y}v4` }),
      shape("text", { x: this.x(value), y: y + 13 }, value),
    ]);
    const title = shape("text", { class: "title", x: this.width / 2, y: y + 30 }, label);
    return shape("g", { class: "axis bottom" }, shape("path", { d: `M0 ${y}H${this.width}` }), ...ticks, title);
  }

  left(label, write = String, indent = 40) {
    const ticks = roundNumbers(this.up.low, this.up.high, this.height / 30).flatMap((value) => [
      shape("path", { d: `M0 ${this.y(value)}h-4` }),
      shape("text", { x: -6, y: this.y(value) }, write(value)),
    ]);
    const transform = `translate(${-indent} ${this.height / 2}) rotate(-90)`;
    const title = shape("text", { class: "title", transform }, label);
    return shape("g", { class: "axis left" }, shape("path", { d: `M0 0V${this.height}` }), ...ticks, title);
  }
}
