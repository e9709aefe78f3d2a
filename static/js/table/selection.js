// Choosing a move: card then pig, rain then confirm, or exchange, cards, confirm.
// The server lists each card's targets; this only follows the list.
import { all, facts, isMyTurn, onUpdate, one, pigAt, table, words } from "./dom.js";
import { shake } from "./effects.js";

const word = (kind, card) => words[kind + card[0].toUpperCase() + card.slice(1)];
const NOTHING = { exchanging: false, picked: [], doubted: null, sent: false, remark: "" };

export class Selection {
  #state = NOTHING;
  #byKeyboard = false;

  constructor({ play, announce }) {
    this.play = play;
    this.announce = announce;
    document.addEventListener("click", (event) => this.#tap(event));
    document.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && table().contains(target) && !this.#state.sent) this.#cancel();
    });
    onUpdate((before) => {
      if (before.move !== table().dataset.move || !isMyTurn()) this.#state = NOTHING;
      this.#paint();
    }, facts);
    this.#paint();
  }

  /** The move that was sent did not happen, or may not have: give the hand back. */
  release() {
    if (this.#state.sent) this.#set(NOTHING);
  }

  get #cards() {
    return this.#state.picked.map((index) => all("[data-card]")[index]);
  }

  get #aimed() {
    return this.#state.exchanging || this.#state.sent ? undefined : this.#cards[0];
  }

  get #targets() {
    return this.#aimed?.dataset.targets.split(" ").filter(Boolean) ?? [];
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
    else if (action === "exchange") this.#set({ ...NOTHING, exchanging: true }, "[data-card]");
  }

  #tapCard(card) {
    const index = all("[data-card]").indexOf(card);
    const { exchanging, picked } = this.#state;
    if (exchanging) {
      this.#set({ picked: picked.includes(index) ? picked.filter((at) => at !== index) : [...picked, index] });
    } else if (card.dataset.targets === undefined) {
      shake(card);
      this.#set({ ...NOTHING, remark: isMyTurn() ? word("why", card.dataset.card) : words.notYourTurn });
    } else if (picked[0] === index) {
      this.#set(NOTHING);
    } else {
      this.#set({ ...NOTHING, picked: [index] }, "[data-pig][data-playable], [data-action=confirm]");
    }
  }

  #tapPig(place) {
    if (!this.#targets.includes(place)) return;
    const own = place.split("-")[0] === table().dataset.me;
    if (own && this.#aimed.dataset.card === "lightning") this.#set({ doubted: place }, "[data-action=confirm]");
    else this.#send(place);
  }

  #confirm() {
    if (this.#state.picked.length) this.#send(this.#state.doubted);
  }

  #cancel() {
    this.#byKeyboard = true;
    this.#set(NOTHING, "[data-card]");
  }

  #send(place) {
    const names = this.#cards.map((card) => card.dataset.card);
    const move = this.#state.exchanging ? { exchange: names } : { play: names[0] };
    if (place) move.target = place.split("-").map(Number);
    if (this.play(move, this.#cards, place && pigAt(place))) this.#set({ sent: true }, "[data-card]");
  }

  /** `next` is where a keyboard or a screen reader goes on. */
  #set(changes, next) {
    const hintBefore = this.#hint();
    this.#state = { ...this.#state, ...changes };
    this.#paint();
    if (next && this.#byKeyboard) one(next)?.focus();
    if (this.#hint() !== hintBefore) this.announce(this.#hint());
  }

  #hint() {
    const { exchanging, doubted, sent, remark } = this.#state;
    if (remark || sent || !isMyTurn()) return remark;
    if (exchanging) return words.pickToExchange;
    if (doubted) return words.ownBarn;
    if (this.#aimed) return word("aim", this.#aimed.dataset.card);
    return one("[data-targets]") ? words.pickCard : words.nothingPlayable;
  }

  #paint() {
    if (!one(".hand")) return;
    const { exchanging, picked, doubted, sent } = this.#state;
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
      if (pig.dataset.pig === doubted) pig.setAttribute("aria-pressed", true);
      else pig.removeAttribute("aria-pressed");
    }
    if (!isMyTurn()) return;
    const ready = exchanging ? picked.length > 0 : Boolean(doubted || (this.#aimed && !targets.length));
    one("[data-action=confirm]").hidden = sent || !ready;
    one("[data-action=cancel]").hidden = sent || !(exchanging || doubted);
    one("[data-action=exchange]").hidden = sent || exchanging || Boolean(doubted);
    one("[data-action=exchange]").classList.toggle("offered", !one("[data-targets]"));
  }
}
