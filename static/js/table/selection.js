// Handles move input: tap a card and then a pig or the confirm button, or tap Exchange, some cards and confirm.
// Shortcuts: tap the card twice, drag it, preselect it before the turn, or exchange all three cards.
// This file has no game rules. The server lists each card's targets, and which are equivalent or need a warning.
import { all, facts, isMidTurn, isMyTurn, one, onUpdate, pigAt, table, words } from "./dom.js";
import { watchDragging } from "./dragging.js";
import { shake } from "./effects.js";

const word = (kind, card) => words[kind + card[0].toUpperCase() + card.slice(1)];
const whyNot = (card) => card.dataset.later ?? word("why", card.dataset.card);
const NO_SELECTION = { exchanging: false, picked: [], early: false, targetToConfirm: null, sent: false, remark: "" };
const isPlayable = (card) => card.dataset.targets !== undefined;
const onlyHarms = ({ dataset }) => dataset.warnings?.split(" ").length === dataset.targets.split(" ").length;
const exchangesOnlyOne = () => Boolean(one("[data-only-one]"));
const handNow = () => [table().dataset.me, ...all("[data-card]").map((card) => card.dataset.card)].join();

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
    onUpdate(
      (before) => this.#follow(before),
      () => ({ ...facts(), hand: handNow() }),
    );
    watchDragging({
      mayLift: (card) => isPlayable(card) && !this.#state.exchanging && !this.#state.sent,
      lift: (card) => this.#set({ ...NO_SELECTION, picked: [all("[data-card]").indexOf(card)] }),
      drop: (place) => (place ? this.#tapPig(place) : this.#confirm()),
    });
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
    return this.#state.exchanging || this.#state.sent || !isMyTurn() ? undefined : this.#cards[0];
  }

  get #targets() {
    return this.#cardToPlay?.dataset.targets.split(" ").filter(Boolean) ?? [];
  }

  /** Maps each risky target pig to the key of the warning shown before the selected card is played on it. */
  get #warnings() {
    return new Map(this.#cardToPlay?.dataset.warnings?.split(" ").map((warning) => warning.split(":")));
  }

  /** Whether tapping the selected card again plays it. Not if it was picked before the turn: the tap may mean undo. */
  get #playsOnSecondTap() {
    const { early, targetToConfirm } = this.#state;
    if (!this.#cardToPlay || early || targetToConfirm) return false;
    return !this.#targets.length || Boolean(this.#cardToPlay.dataset.anyTarget);
  }

  /** Keeps the selection across a table update, unless the hand changed or the player's turn ended. */
  #follow(before) {
    const hasMoved = before.move !== table().dataset.move;
    if (before.hand !== handNow() || (before.myTurn && (hasMoved || !isMyTurn()))) this.#state = NO_SELECTION;
    const card = this.#cardToPlay;
    if (card && !isPlayable(card)) this.#state = { ...NO_SELECTION, remark: whyNot(card) };
    this.#paint();
  }

  #tap({ target, detail }) {
    if (this.#state.sent) return;
    // A tap on the background deselects the card. A near miss on a pig hits its seat, and so keeps the selection.
    if (target.matches(".meadow, .table, .seats, .centre") && !this.#state.exchanging) this.#set(NO_SELECTION);
    const button = target.closest("#table button");
    if (!button) return;
    this.#byKeyboard = detail === 0;
    const { card, pig, action } = button.dataset;
    if (card) this.#tapCard(button);
    else if (pig) this.#tapPig(pig);
    else if (action === "confirm") this.#confirm();
    else if (action === "cancel") this.#cancel();
    else if (action === "exchange-all") this.#exchangeAll();
    else if (action === "exchange") this.#set({ ...NO_SELECTION, exchanging: true }, "[data-card]");
  }

  #tapCard(card) {
    const index = all("[data-card]").indexOf(card);
    const { exchanging, picked, early } = this.#state;
    if (exchanging) {
      const others = exchangesOnlyOne() ? [] : picked.filter((at) => at !== index);
      this.#set({ picked: picked.includes(index) ? others : [...others, index] });
    } else if (!isMyTurn()) {
      this.#set(picked[0] === index ? NO_SELECTION : { ...NO_SELECTION, picked: [index], early: true });
    } else if (!isPlayable(card)) {
      shake(card);
      this.#set({ ...NO_SELECTION, remark: whyNot(card) });
    } else if (picked[0] !== index || early) {
      this.#set({ ...NO_SELECTION, picked: [index] }, "[data-pig][data-playable], [data-action=confirm]");
    } else if (!this.#playsOnSecondTap) {
      this.#set(NO_SELECTION);
    } else if (card.dataset.anyTarget) {
      this.#tapPig(card.dataset.anyTarget);
    } else {
      this.#confirm();
    }
  }

  #exchangeAll() {
    this.#set({ picked: [...all("[data-card]").keys()] });
    this.#confirm();
  }

  #tapPig(place) {
    if (!this.#targets.length) return;
    if (!this.#targets.includes(place)) {
      shake(pigAt(place));
      this.#set({ targetToConfirm: null, remark: words.wrongPig });
    } else if (this.#warnings.has(place)) {
      this.#set({ targetToConfirm: place, remark: "" }, "[data-action=confirm]");
    } else {
      this.#send(place);
    }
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
    if (this.play(move, this.#cards, place && pigAt(place))) this.#set({ sent: true, remark: "" }, "[data-card]");
  }

  /** Updates the selection and redraws it. `next` is a CSS selector for the element to focus for keyboard users. */
  #set(changes, next) {
    const hintBefore = this.#hint();
    this.#state = { ...this.#state, ...changes };
    this.#paint();
    if (next && this.#byKeyboard) one(next)?.focus();
    if (this.#hint() !== hintBefore) this.announce(this.#hint());
  }

  #hint() {
    const { exchanging, picked, targetToConfirm, sent, remark } = this.#state;
    if (remark || sent) return remark;
    if (!isMyTurn()) return picked.length ? words.chosenEarly : "";
    if (exchanging) return exchangesOnlyOne() ? words.pickOneToExchange : words.pickToExchange;
    if (targetToConfirm) return words[this.#warnings.get(targetToConfirm)];
    if (this.#cardToPlay) return word("aim", this.#cardToPlay.dataset.card);
    if (isMidTurn()) return one("[data-targets]") ? words.pickNext : words.nextUnplayable;
    if (table().dataset.hurried) return words.hurried;
    return one("[data-targets]") ? words.pickCard : words.nothingPlayable;
  }

  #paint() {
    if (!one(".hand")) return;
    const { exchanging, picked, targetToConfirm, sent } = this.#state;
    const [targets, warnings] = [this.#targets, this.#warnings];
    table().classList.toggle("my-turn", isMyTurn());
    table().classList.toggle("exchanging", exchanging);
    table().classList.toggle("aiming", targets.length > 0);
    one(".hint").textContent = this.#hint();
    one(".hint").classList.toggle("warning", Boolean(targetToConfirm));
    all("[data-card]").forEach((card, index) => {
      card.setAttribute("aria-pressed", picked.includes(index));
      card.toggleAttribute("data-playable", !sent && isPlayable(card));
      if (picked.includes(index) && this.#playsOnSecondTap) card.dataset.again = words.tapAgain;
      else delete card.dataset.again;
      card.classList.toggle("gone", sent && picked.includes(index));
    });
    for (const pig of all("[data-pig]")) {
      const isTarget = targets.includes(pig.dataset.pig);
      pig.toggleAttribute("data-playable", isTarget);
      pig.toggleAttribute("data-risky", warnings.has(pig.dataset.pig));
      pig.tabIndex = isTarget ? 0 : -1;
      if (pig.dataset.pig === targetToConfirm) pig.setAttribute("aria-pressed", true);
      else pig.removeAttribute("aria-pressed");
    }
    if (!isMyTurn()) return;
    const ready = exchanging ? picked.length > 0 : Boolean(targetToConfirm || (this.#cardToPlay && !targets.length));
    one("[data-action=confirm]").hidden = sent || !ready;
    one("[data-action=exchange-all]")?.toggleAttribute("hidden", sent || !exchanging || ready);
    one("[data-action=cancel]").hidden = sent || !(exchanging || targetToConfirm);
    one("[data-action=exchange]").hidden = sent || exchanging || Boolean(targetToConfirm);
    one("[data-action=exchange]").classList.toggle("offered", all("[data-targets]").every(onlyHarms));
    one("[data-action=confirm]").classList.toggle("go", !targetToConfirm);
  }
}
