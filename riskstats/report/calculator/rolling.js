// A battle with real dice. Only the throws are kept: `throws[side][die]` lists what that die showed, re-rolls included.
const Rolling = (() => {
  function throwDice(side, dice) {
    let { rerolls } = side;
    return side.faces.slice(0, dice).map((faces) => {
      const once = () => 1 + Math.floor(Math.random() * faces);
      const shown = [once()];
      if (shown[0] === 1 && rerolls-- > 0) while (shown.at(-1) === 1) shown.push(once());
      return shown;
    });
  }

  // Each side's dice in the order that they are compared, and its losses. A die that was compared says if it `lost`.
  function judge(rules, throws) {
    const hands = rules.sides.map((side, index) => {
      const dice = throws[index].map((shown) => ({ shown, face: shown.at(-1) })).sort((x, y) => y.face - x.face);
      Dice.counted(
        side,
        dice.map((die) => die.face),
      ).forEach((score, place) => (dice[place].score = score));
      return side.clamp ? dice.sort((x, y) => y.score - x.score) : dice;
    });
    const [attack, defense] = hands;
    for (let pair = 0; pair < Math.min(attack.length, defense.length, rules.pairs); pair++) {
      [attack[pair].lost, defense[pair].lost] = Dice.cost(rules, attack[pair].score, defense[pair].score);
    }
    return { hands, losses: hands.map((hand) => sum(hand.map((die) => die.lost ?? 0))) };
  }

  // An attack along a path, as it stands after the rounds played so far.
  class Fight {
    constructor({ attackers, path }) {
      Object.assign(this, { path, attackers, defenders: path[0].defenders, territory: 0, rounds: [] });
    }

    get over() {
      return !this.attackers || !this.defenders;
    }

    // The territories that are still to be taken.
    get ahead() {
      return [{ ...this.path[this.territory], defenders: this.defenders }, ...this.path.slice(this.territory + 1)];
    }

    play(throws) {
      const { rules, leave } = this.path[this.territory];
      const round = { ...judge(rules, throws), territory: this.territory };
      this.attackers -= round.losses[0];
      this.defenders -= round.losses[1];
      this.rounds.push({ ...round, left: [this.attackers, this.defenders] });
      if (!this.defenders && this.territory + 1 < this.path.length) {
        this.attackers = Math.max(this.attackers - leave, 0);
        this.defenders = this.path[++this.territory].defenders;
      }
    }

    // Play up to this many new rounds, but none in the next territory, and give their throws.
    roll(most) {
      const [territory, all] = [this.territory, []];
      const { rules } = this.path[territory];
      while (all.length < most && !this.over && this.territory === territory) {
        const dice = Dice.rolled(rules, this.attackers, this.defenders);
        all.push(rules.sides.map((side, index) => throwDice(side, dice[index])));
        this.play(all.at(-1));
      }
      return all;
    }
  }

  return { Fight };
})();
