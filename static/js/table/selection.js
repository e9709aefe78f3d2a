// Choosing a move: card then pig, rain then confirm, or exchange, cards, confirm.
// The server lists each card's targets; this follows the list.
// The one rule known here is that lightning on the player's own barn needs confirming.
import { all, facts, isMyTurn, one, onUpdate, pigAt, table, words } from "./dom.js";
import { shake } from "./effects.js";

const word = (kind, card) => words[kind + card[0].toUpperCase() + card.slice(1)];
const NO_SELECTION = { exchanging: false, picked: [], targetToConfirm: null, sent: false, remark: "" };

export class Selection {
  #state = NO_SELECTION;
  #byKeyboard = false;

  constructor({ play, announce }) {
    this.play = play;
    this.announce = announce;
    document.addEventListener("click", (event) => this.#tap(event));
    document.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && table().contains(target) && !this.#state.sent) this.#cancel();
    });
    document.addEventListener("selection:restart", ({ detail }) => {
      if (!this.#state.sent) this.#set({ ...NO_SELECTION, ...detail });
    });
    onUpdate((before) => {
      if (before.move !== table().dataset.move || !isMyTurn()) this.#state = NO_SELECTION;
      this.#paint();
    }, facts);
    this.#paint();
  }

  /** Unlock the hand after a move that was refused, or that may not have arrived. */
  release() {
    if (this.#state.sent) this.#set(NO_SELECTION);
  }

  get #cards() {
    return this.#state.picked.map((index) => all("[data-card]")[index]);
  }

  get #cardToPlay() {
    return this.#state.exchanging || this.#state.sent ? undefined : this.#cards[0];
  }

  get #targets() {
    return this.#cardToPlay?.dataset.targets.split(" ").filter(Boolean) ?? [];
  }

  #tap({ target, detail }) {
    const button = target.closest("#table button");
    if (!button || this.#state.sent) return;
    this.#byKeyboard = detail === 0;
    const { card, pig, action } = button.dataset;
    if (card) this.#tapCard(button);
    else if (pig) this.#tapPig(pig);
    else if (action === "confirm") this.#confirm();
    else if (action === "cancel") this.#cancel();
    else if (action === "exchange") this.#set({ ...NO_SELECTION, exchanging: true }, "[data-card]");
  }

  #tapCard(card) {
    const index = all("[data-card]").indexOf(card);
    const { exchanging, picked } = this.#state;
    if (exchanging) {
      this.#set({ picked: picked.includes(index) ? picked.filter((at) => at !== index) : [...picked, index] });
    } else if (card.dataset.targets === undefined) {
      shake(card);
      this.#set({ ...NO_SELECTION, remark: isMyTurn() ? word("why", card.dataset.card) : words.notYourTurn });
    } else if (picked[0] === index) {
      this.#set(NO_SELECTION);
    } else {
      this.#set({ ...NO_SELECTION, picked: [index] }, "[data-pig][data-playable], [data-action=confirm]");
    }
  }

  #tapPig(place) {
    if (!this.#targets.includes(place)) return;
    const own = place.split("-")[0] === table().dataset.me;
    if (own && this.#cardToPlay.dataset.card === "lightning")
      this.#set({ targetToConfirm: place }, "[data-action=confirm]");
    else this.#send(place);
  }

  #confirm() {
    if (this.#state.picked.length) this.#send(this.#state.targetToConfirm);
  }

  #cancel() {
    this.#byKeyboard = true;
    this.#set(NO_SELECTION, "[data-card]");
  }

  #send(place) {
    const names = this.#cards.map((card) => card.dataset.card);
    const move = this.#state.exchanging ? { exchange: names } : { play: names[0] };
    if (place) move.target = place.split("-").map(Number);
    if (this.play(move, this.#cards, place && pigAt(place))) this.#set({ sent: true }, "[data-card]");
  }

  /** `next` selects the element to focus, for keyboard and screen reader users. */
  #set(changes, next) {
    const hintBefore = this.#hint();
    this.#state = { ...this.#state, ...changes };
    this.#paint();
    if (next && this.#byKeyboard) one(next)?.focus();
    if (this.#hint() !== hintBefore) this.announce(this.#hint());
  }

  #hint() {
    const { exchanging, targetToConfirm, sent, remark } = this.#state;
    if (remark || sent || !isMyTurn()) return remark;
    if (exchanging) return words.pickToExchange;
    if (targetToConfirm) return words.ownBarn;
    if (this.#cardToPlay) return word("aim", this.#cardToPlay.dataset.card);
    return one("[data-targets]") ? words.pickCard : words.nothingPlayable;
  }

  #paint() {
    if (!one(".hand")) return;
    const { exchanging, picked, targetToConfirm, sent } = this.#state;
    const targets = this.#targets;
    table().classList.toggle("my-turn", isMyTurn());
    table().classList.toggle("exchanging", exchanging);
    table().classList.toggle("aiming", targets.length > 0);
    one(".hint").textContent = this.#hint();
    all("[data-card]").forEach((card, index) => {
      card.setAttribute("aria-pressed", picked.includes(index));
      card.toggleAttribute("data-playable", !sent && card.dataset.targets !== undefined);
      card.classList.toggle("gone", sent && picked.includes(index));
    });
    for (const pig of all("[data-pig]")) {
      const isTarget = targets.includes(pig.dataset.pig);
      pig.toggleAttribute("data-playable", isTarget);
      pig.tabIndex = isTarget ? 0 : -1;
      if (pig.dataset.pig === targetToConfirm) pig.setAttribute("aria-pressed", true);
      else pig.removeAttribute("aria-pressed");
    }
    if (!isMyTurn()) return;
    const ready = exchanging ? picked.length > 0 : Boolean(targetToConfirm || (this.#cardToPlay && !targets.length));
    one("[data-action=confirm]").hidden = sent || !ready;
    one("[data-action=cancel]").hidden = sent || !(exchanging || targetToConfirm);
    one("[data-action=exchange]").hidden = sent || exchanging || Boolean(targetToConfirm);
    one("[data-action=exchange]").classList.toggle("offered", !one("[data-targets]"));
  }
}
