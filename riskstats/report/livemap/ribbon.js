// A row or a column of the map as `rs.plots.ribbon` draws it, above a strip of the same cells in the map's colors.
// `free` is the side whose armies run across: "attackers" for the chosen battle's row, "defenders" for its column.
function drawRibbon(frame, map, chosen, free) {
  const STRIP = 9; // pixels high
  const fixed = free === "attackers" ? chosen.defenders : chosen.attackers;
  const battles = range(1, map.size).map((armies) => ({ ...chosen, [free]: armies }));

  // A quantile along the ribbon, as [armies, margin]. It runs level to both edges, so that one battle has a width too.
  function line(q) {
    const points = battles.map((battle) => [battle[free], map.grid.quantile(battle.attackers, battle.defenders, q)]);
    return [[0.5, points[0][1]], ...points, [map.size + 0.5, points.at(-1)[1]]];
  }
  const [lowest, low, median, high, highest] = MAP.quantiles.map((column) => line(Quantile.level(column)));
  const mapped = Quantile.level(map.name) ? line(Quantile.level(map.name)) : [];

  const margins = [...lowest, ...highest, ...mapped].map(([, margin]) => margin);
  const bottom = Math.min(...margins, -1);
  const top = Math.max(...margins, 1);
  const room = 0.05 * (top - bottom);
  const across = { low: 0.5, high: map.size + 0.5 };
  const up = { low: bottom - room, high: top + room };
  const axes = new Axes(frame, across, up);
  const band = (lower, upper) => [...lower, ...[...upper].reverse()];
  const upright = (armies) => [[armies, up.low], [armies, up.high]];
  const [armies, margin] = median[chosen[free]];

  frame.querySelector(".drawing").replaceChildren(
    axes.path("outer", band(lowest, highest)),
    axes.path("inner", band(low, high)),
    axes.path("zero", [[across.low, 0], [across.high, 0]]),
    axes.path("equal", upright(fixed)),
    axes.path("median", median),
    ...(mapped.length ? [axes.path("mapped", mapped)] : []),
    axes.path("here line", [lowest[armies], highest[armies]]),
    shape("circle", { class: "dot", cx: axes.x(armies), cy: axes.y(margin), r: 4 }),
    axes.bottom(LABELS[free], STRIP),
    axes.left("Margin", Words.signed, 48),
  );

  const colors = battles.flatMap((battle) => [...map.color(map.value(battle.attackers, battle.defenders)), 255]);
  const strip = frame.querySelector("canvas");
  strip.width = map.size;
  strip.style.height = `${STRIP}px`;
  strip.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(colors), map.size), 0, 0);
}
