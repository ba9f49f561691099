// How each column of a grid is named and colored, as on the static maps.
const LABELS = { attackers: "Attackers (able to fight)", defenders: "Defenders" };
const ARMIES = Object.keys(LABELS);

// The columns of quantiles: q05 holds the level 0.05, which is 5 percent.
const Quantile = {
  percent: (column) => (/^q\d+(\.\d+)?$/.test(column) ? Number(column.slice(1)) : 0),
  level: (column) => Quantile.percent(column) / 100, // 0 for any other column
  opposite: (percent) => Number((100 - percent).toFixed(10)),
  column: (percent) => (percent < 10 ? `q0${percent}` : `q${percent}`),
};

// 256 colors as [red, green, blue], blended from a few that are written as #rrggbb.
function ramp(stops) {
  const channel = (color, index) => parseInt(color.slice(1 + 2 * index, 3 + 2 * index), 16);
  return range(0, 255).map((step) => {
    const place = (step / 255) * (stops.length - 1);
    const before = Math.min(Math.floor(place), stops.length - 2);
    const share = place - before;
    const blend = (index) => (1 - share) * channel(stops[before], index) + share * channel(stops[before + 1], index);
    return [0, 1, 2].map(blend).map(Math.round);
  });
}

// A line runs where a column has a value. Every map has that of even odds, and a margin's has a `contour` at zero.
const EVEN_ODDS = { column: "win", value: 0.5 };
const LOOKS = {
  win: { label: "Chance that the attacker wins", unit: "share", colors: ramp(MAP.ramps.sides) },
  survival: { label: "Share of the attackers left", unit: "share", colors: ramp(MAP.ramps.attacker) },
  mean: {
    label: "Mean margin",
    unit: "margin",
    digits: 1,
    colors: ramp(MAP.ramps.sides),
    contour: { column: "mean", value: 0, label: "Margin 0" },
  },
  std: { label: "Standard deviation of the margin", unit: "spread", colors: ramp(MAP.ramps.neither) },
};

// Between two battles a chance changes nearly evenly in these terms, so a line drawn from them is smooth.
const logOdds = (chance) => Math.log((chance + 1e-9) / (1 - chance + 1e-9));

// A quantile is above 0 exactly where the chance to lose is below its level.
function lookOf(column) {
  const percent = Quantile.percent(column);
  if (!percent) return LOOKS[column];
  const zero = { column: "loss", value: Quantile.level(column), straighten: logOdds };
  const contour = { ...zero, label: `Wins ${Quantile.opposite(percent)}%` };
  const lines = percent === 50 ? { evenOdds: zero, contour: null } : { contour };
  return { ...LOOKS.mean, label: `${percent}% quantile of the margin`, digits: 0, ...lines };
}
