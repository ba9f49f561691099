// What the tray's buttons do. Each takes the state and gives the changes to it.
// `state.fight` is { form, rolls }: the keys of the form at the first roll, and the rounds of each press of a button.
// It `replaces` another if its first roll put that one away. `state.dropped` lists the earlier fights, for Undo.
const Turns = (() => {
  const MOST_DROPPED = 50;
  const canBeRolled = (question) => !question.mistakes.length && !question.blitz;

  function isSameBattle(one, other) {
    return canBeRolled(one) && canBeRolled(other) && JSON.stringify(one) === JSON.stringify(other);
  }

  function replayed(question, rolls) {
    const fight = new Rolling.Fight(question);
    for (const throws of rolls.flat()) fight.play(throws);
    return fight;
  }

  // The battle on the tray and what can be done with it. Once begun, it stays, whatever is then asked in the form.
  //   asked      the question in the form
  //   question   that of the battle on the tray, and `fight` how it stands; null if there is none to show
  //   isEarlier  the form has changed since this battle began
  //   isOther    it has changed in more than Balanced Blitz
  //   goesOn     a roll continues this battle, which has `roundsLeft` before the limit
  //   starts     a roll begins the battle in the form
  function survey(state) {
    const asked = Question.read(state.form);
    const hasBegun = state.fight !== null;
    const question = hasBegun ? Question.read(Keys.toForm(state.fight.form)) : asked;
    const fight = question.mistakes.length ? null : replayed(question, state.fight?.rolls ?? []);
    const roundsLeft = DATA.most.rounds - (fight?.rounds.length ?? 0);
    const isEarlier = hasBegun && !isSameBattle(asked, question);
    const isOther = hasBegun && !isSameBattle({ ...asked, blitz: false }, question);
    const goesOn = hasBegun && !fight.isOver && roundsLeft > 0;
    const starts = canBeRolled(asked) && (!hasBegun || (isEarlier && !goesOn));
    return { asked, question, fight, isEarlier, isOther, goesOn, roundsLeft, starts };
  }

  function roll(state, mostRounds) {
    const { asked, fight, goesOn, roundsLeft, starts } = survey(state);
    if (goesOn) {
      const rounds = fight.roll(Math.min(mostRounds, roundsLeft));
      return { fight: { ...state.fight, rolls: [...state.fight.rolls, rounds] } };
    }
    if (starts) {
      const rounds = new Rolling.Fight(asked).roll(mostRounds);
      const begun = { form: Keys.fromForm(state.form), rolls: [rounds], replaces: state.fight !== null };
      return { ...restart(state), fight: begun };
    }
    return {};
  }

  function restart(state) {
    return state.fight ? { fight: null, dropped: [...state.dropped, state.fight].slice(-MOST_DROPPED) } : {};
  }

  function undo({ fight, dropped }) {
    if (fight?.rolls.length > 1) return { fight: { ...fight, rolls: fight.rolls.slice(0, -1) } };
    if (fight && !fight.replaces) return { fight: null };
    return { fight: dropped.at(-1) ?? null, dropped: dropped.slice(0, -1) };
  }

  const round = (state) => roll(state, 1);
  const finish = (state) => roll(state, DATA.most.rounds);

  return { survey, buttons: { round, finish, undo, restart } };
})();
