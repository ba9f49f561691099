// Every battle up to a size, as `rs.grid` solves them: a state's value is the average of the values one round later.
// A small grid is a corner of a large one, so a grid grows by one army a side at a time, and no work is done twice.
class Grid {
  static WIDTH = MAP.largest + 1;
  static at = (a, d) => a * Grid.WIDTH + d;

  constructor(rules) {
    const table = () => new Float64Array(Grid.WIDTH ** 2);
    this.rules = rules;
    this.size = 0;
    this.winsBy = Array.from({ length: rules.attacker.dice }, table); // winsBy[k - 1] is P(margin >= k)
    this.losesBy = Array.from({ length: rules.defender.dice }, table); // losesBy[k - 1] is P(margin <= -k)
    this.attackersLeft = table();
    this.mean = table();
    this.variance = table();
    this.averaged = [...this.winsBy, ...this.losesBy, this.attackersLeft, this.mean];
  }

  *growTo(size) {
    const odds = yield* Dice.odds(this.rules);
    while (this.size < size) {
      const armies = ++this.size;
      this.addEndings(armies);
      for (let a = 1; a < armies; a++) this.settle(a, armies, odds);
      for (let d = 1; d <= armies; d++) this.settle(armies, d, odds);
      yield;
    }
  }

  // The two battles that are over with these armies left on one side.
  addEndings(armies) {
    const won = Grid.at(armies, 0);
    const lost = Grid.at(0, armies);
    for (const table of this.winsBy.slice(0, armies)) table[won] = 1;
    for (const table of this.losesBy.slice(0, armies)) table[lost] = 1;
    this.attackersLeft[won] = armies;
    this.mean[won] = armies;
    this.mean[lost] = -armies;
  }

  settle(a, d, odds) {
    const moves = Dice.moves(odds, a, d);
    const now = Grid.at(a, d);
    for (const { attackersLost, defendersLost, chance } of moves) {
      const later = Grid.at(a - attackersLost, d - defendersLost);
      for (const table of this.averaged) table[now] += chance * table[later];
    }
    // The law of total variance adds only positive terms; E[margin²] - mean² would cancel.
    for (const { attackersLost, defendersLost, chance } of moves) {
      const later = Grid.at(a - attackersLost, d - defendersLost);
      const surprise = this.mean[later] - this.mean[now];
      this.variance[now] += chance * (this.variance[later] + surprise * surprise);
    }
  }

  // Whether P(margin <= this margin) is at least q. A side that keeps its full count of dice rolled all of them
  // throughout, so keeping `spare` armies more than that is as likely as keeping just that from `spare` fewer.
  reaches(a, d, margin, q) {
    if (margin < 0) {
      const spare = Math.max(-margin - this.losesBy.length, 0);
      return this.losesBy[-margin - spare - 1][Grid.at(a, d - spare)] >= q;
    }
    const spare = Math.max(margin + 1 - this.winsBy.length, 0);
    return this.winsBy[margin - spare][Grid.at(a - spare, d)] <= 1 - q;
  }

  // The smallest margin that reaches q, by bisection. A chance that equals q but for rounding counts as q.
  quantile(a, d, q) {
    const nearly = q - 1e-10 * Math.min(q, 1 - q);
    let low = -d;
    let high = a;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.reaches(a, d, middle, nearly)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  // A column of `rs.grid`, as a function of the attackers and the defenders.
  column(name) {
    const q = Quantile.level(name);
    if (q) return (a, d) => this.quantile(a, d, q);
    return {
      win: (a, d) => Math.min(this.winsBy[0][Grid.at(a, d)], 1),
      loss: (a, d) => Math.min(this.losesBy[0][Grid.at(a, d)], 1),
      survival: (a, d) => Math.min(this.attackersLeft[Grid.at(a, d)] / a, 1),
      mean: (a, d) => this.mean[Grid.at(a, d)],
      std: (a, d) => Math.sqrt(this.variance[Grid.at(a, d)]),
    }[name];
  }

  // A CSV file of these columns, with 12 significant digits as in the report's own files.
  *csv(size, names) {
    yield* this.growTo(size);
    const columns = names.map((name) => this.column(name));
    const written = (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(12)));
    const pieces = [`attackers,defenders,${names.join(",")}\n`];
    for (let a = 1; a <= size; a++) {
      const lines = range(1, size).map((d) => [a, d, ...columns.map((column) => written(column(a, d)))].join(","));
      pieces.push(new Blob([lines.join("\n"), "\n"]));
      yield;
    }
    return new Blob(pieces, { type: "text/csv" });
  }
}
