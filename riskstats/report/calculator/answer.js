// The odds of the question in the form.
const Answer = (() => {
  const { number, percent } = Words;
  const job = new Job(part("results"));

  // One side's row: its armies left on average, and on average when it wins.
  function averages(name, chances, extra) {
    const [wins, left] = [sum(chances), sum(chances.map((p, armies) => p * armies))];
    return tableRow(name, number(left + extra, 2), wins > 1e-250 ? number(left / wins + extra, 1) : "–");
  }

  function showNeeded(texts) {
    part("needed").replaceChildren(...texts.map((text) => element("td", "", text)));
  }

  function* work(question) {
    const { attackers, path, behind, blitz } = question;
    const isPath = path?.length > 1;
    part("answer").hidden = part("results").hidden = !path;
    if (!path) return;

    // An earlier answer never stands beside a new question.
    part("results").classList.add("stale");
    say("win", "…");
    say(
      "event",
      `chance that the attacker ${isPath ? "takes the whole path" : "wins"}${blitz ? `, by ${DATA.blitz}` : ""}`,
    );
    say("summary", Question.describe(question));
    say("counting", behind ? "including the army that stays behind" : "not counting the army that stays behind");
    showNeeded(DATA.chances.map(() => "…"));

    const outcome = yield* Battle.solve(attackers, path, blitz);
    const chances = outcome.taken.map(({ p, certain }) => percent(p, certain));
    say("win", chances.at(-1));
    part("path").hidden = !isPath;
    part("taken").replaceChildren(
      ...path.map(({ defenders }, i) => tableRow(`${i + 1}`, number(defenders), chances[i])),
    );
    part("averages").replaceChildren(
      averages("Attackers", outcome.won, behind),
      averages("Defenders", outcome.held, 0),
    );
    Chart.show(outcome, behind);
    part("results").classList.remove("stale");

    const limit = blitz && isPath ? DATA.most.armies : DATA.most.needed;
    const needed = yield* Needed.attackers(path, blitz, DATA.chances, limit);
    showNeeded(
      needed.map((n) => (n === Infinity ? "out of reach" : n ? number(n + behind) : `over ${number(limit + behind)}`)),
    );
  }

  return { show: (question) => job.run(work(question)) };
})();
