// The rolled battle: the armies left, the last dice, the log, and what each button does to the state.
// `state.fight` is { form, rolls }: the form as it was at the first roll, and the rounds of each press of a button.
// `state.dropped` is the fight before it, which Undo can bring back.
const Tray = (() => {
  const { number, count, percent } = Words;
  const job = new Job(part("outlook"));

  // The battle on show, and what may be done with it.
  function survey(state) {
    const asked = Question.read(state.form);
    const question = state.fight ? Question.read(state.fight.form) : asked;
    const fight = question.path && new Rolling.Fight(question);
    for (const throws of state.fight?.rolls.flat() ?? []) fight.play(throws);
    const differs =
      Boolean(state.fight) && (!asked.path || asked.blitz || Question.describe(asked) !== Question.describe(question));
    const room = DATA.most.rounds - (fight?.rounds.length ?? 0);
    const goesOn = Boolean(state.fight) && !fight.over && room > 0;
    const starts = !goesOn && Boolean(asked.path) && !asked.blitz && (!state.fight || differs);
    return { asked, question, fight, differs, room, goesOn, starts };
  }

  const restart = (state) => (state.fight ? { ...state, fight: null, dropped: state.fight } : state);

  function roll(state, most) {
    const { fight, room, goesOn, starts } = survey(state);
    if (!goesOn && !starts) return state;
    if (starts && state.fight) return roll(restart(state), most);
    const { form, rolls } = state.fight ?? { form: state.form, rolls: [] };
    return { ...state, fight: { form, rolls: [...rolls, fight.roll(Math.min(most, room))] } };
  }

  function undo(state) {
    if (!state.fight) return state.dropped ? { ...state, fight: state.dropped, dropped: null } : state;
    const rolls = state.fight.rolls.slice(0, -1);
    return { ...state, fight: rolls.length ? { ...state.fight, rolls } : null };
  }

  const bonus = ({ face, score }) => (score === face ? "" : `${score > face ? "+" : "−"}${Math.abs(score - face)}`);

  function drawDie(die) {
    const fate = die.lost === undefined ? "spare" : die.lost ? "beaten" : "";
    const face = element("b", "", String(die.face), element("sup", "", bonus(die)));
    const ones = die.shown.length - 1;
    return element(
      "span",
      `die ${fate}`,
      face,
      element("small", "", ones ? `was 1${ones > 1 ? ` ×${ones}` : ""}` : ""),
    );
  }

  function roundInWords({ hands, losses, left }, behind) {
    const [attack, defense] = hands.map((hand) => hand.map((die) => die.shown.join("→") + bonus(die)).join(", "));
    const lost = SIDES.flatMap((side, index) => (losses[index] ? `${side} loses ${losses[index]}` : []));
    const armies = `${number(left[0] + behind)} v ${number(left[1])}`;
    return `${attack} against ${defense}: ${lost.join(", ") || "no losses"}. ${armies} left.`;
  }

  function verdict(fight) {
    const last = fight.rounds.at(-1);
    if (!last) return "Ready to roll.";
    const round = `Round ${number(fight.rounds.length)}.`;
    if (!fight.defenders) return `${round} The attacker wins.`;
    if (last.territory < fight.territory) {
      return `${round} Territory ${fight.territory} falls${fight.attackers ? "." : ", but no army can go on."}`;
    }
    return fight.attackers ? round : `${round} The defender holds.`;
  }

  function* outlook(fight) {
    say("outlook", "");
    if (!fight?.rounds.length || fight.over) return;
    const { p, certain } = (yield* Battle.solve(fight.attackers, fight.ahead, false)).taken.at(-1);
    say("outlook", `Chance to win from here: ${percent(p, certain)}`);
  }

  function note({ asked, question, differs, room, goesOn, starts, fight }) {
    const noBlitz = asked.blitz && !goesOn ? `${DATA.blitz} is no way to roll dice: untick it to roll. ` : "";
    if (!differs) return room || fight.over ? noBlitz : `A rolled battle stops at ${number(DATA.most.rounds)} rounds.`;
    const next = starts
      ? "The next roll starts the battle in the form."
      : goesOn
        ? "“New battle” takes up the form."
        : "";
    return `${noBlitz}The form has changed. These are the real dice of ${Question.describe(question)} ${next}`;
  }

  function showLog({ fight, question }) {
    const rounds = fight?.rounds ?? [];
    part("history").hidden = !rounds.length;
    const [lost, killed] = [0, 1].map((side) => sum(rounds.map((round) => round.losses[side])));
    const ratio = lost ? number(killed / lost, 2) : `${number(killed)} to 0`;
    say(
      "tally",
      `${count(lost, "attacker")} and ${count(killed, "defender")} lost. Attacker’s kill/death ratio: ${ratio}.`,
    );
    const lines = (part("history").open ? rounds : []).map((round) => {
      const where = fight.path.length > 1 ? `Territory ${round.territory + 1}: ` : "";
      return element("li", "", where + roundInWords(round, question.behind));
    });
    part("log").replaceChildren(...lines.reverse());
  }

  let shown; // the rolls in the log, which may be long: typing in the form does not write it again

  function show(state) {
    const now = survey(state);
    const { fight, question } = now;
    const last = fight?.rounds.at(-1);
    const isPath = fight?.path.length > 1;
    part("tray").hidden = !fight && !state.dropped;
    say("attackers-left", fight ? String(fight.attackers + question.behind) : "–");
    say("defenders-left", fight ? String(fight.defenders) : "–");
    say("attackers-count", question.behind ? "with the one that stays behind" : "fighting armies");
    say("defenders-count", isPath ? `territory ${fight.territory + 1} of ${fight.path.length}` : "");
    part("board").classList.toggle("hundreds", Math.max(question.attackers + question.behind, ...question.defenders) > 99);
    part("board").style.setProperty(
      "--dice",
      Math.max(1, ...(question.rules ?? []).flatMap(({ sides }) => sides.map((side) => side.dice))),
    );
    SIDES.forEach((side, index) => {
      const dice = fight && !last ? Dice.rolled(fight.path[0].rules, fight.attackers, fight.defenders)[index] : 0;
      const blanks = Array.from({ length: dice }, () => element("span", "die spare", element("b"), element("small")));
      part(`${side}-dice`).replaceChildren(...(last?.hands[index].map(drawDie) ?? blanks));
      say(`${side}-loss`, last?.losses[index] ? `−${last.losses[index]}` : "");
    });
    say("verdict", fight && !question.blitz ? verdict(fight) : "");
    say("spoken", last ? roundInWords(last, question.behind) : "");
    say("note", note(now));
    say("finish", isPath ? "Roll this territory" : "Roll to the end");

    // A disabled button would drop the keyboard's focus.
    const canRoll = now.goesOn || now.starts;
    const enabled = { round: canRoll, finish: canRoll, undo: state.fight ?? state.dropped, restart: state.fight };
    for (const [button, on] of Object.entries(enabled)) part(button).setAttribute("aria-disabled", !on);

    if (shown !== state.fight) job.run(outlook(fight));
    if (shown !== state.fight || part("history").open !== part("log").hasChildNodes()) showLog(now);
    shown = state.fight;
  }

  return {
    show,
    actions: { round: (state) => roll(state, 1), finish: (state) => roll(state, Infinity), undo, restart },
  };
})();
