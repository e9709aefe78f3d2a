// How the pigs feel and what the bots say, as in games/table/moods.py and remarks.py.
import { part, texts } from "./markup.js";
import { needs } from "./referee.js";

/** For each seat, whether a rival needs only one more pig. */
export function worriedSeats({ rules, pigs, winner }) {
  const near = pigs.map((row) => winner === null && needs(rules, row, 1));
  return pigs.map((_, seat) => near.some((isNear, rival) => isNear && rival !== seat));
}

/** The places of the pigs that were washed in the last round, and still look clean. */
export function sulkyPigs({ pigs, history }) {
  const washed = history.slice(-pigs.length).flatMap(washedBy);
  return washed.filter(([seat, index]) => pigs[seat][index].look === "clean").map((place) => place.join("-"));
}

function washedBy({ pigsBefore, pigs }) {
  const isDirty = (pig) => pig.traits.includes("dirty");
  return pigsBefore.flatMap((row, seat) =>
    row.flatMap((pig, index) => (isDirty(pig) && !isDirty(pigs[seat][index]) ? [[seat, index]] : [])),
  );
}

/** During play the line is kept even when it is empty, so that no pig moves. */
export function remark(view, players) {
  const [bot, words] = latestRemark(view, players) ?? [];
  return part("remark", { shown: bot || view.turn !== null, name: bot?.name, face: bot?.face, words });
}

function latestRemark({ history, winner }, players) {
  if (winner !== null) return players[winner].bot && [players[winner], players[winner].wins];
  const { talkative, cycle } = texts().remarks;
  for (let at = history.length - 1; at >= Math.max(history.length - players.length, 0); at--) {
    if (at % cycle >= talkative) continue;
    const turn = history[at];
    for (const earlier of history.slice(Math.max(at - players.length + 1, 0), at)) {
      if (players[earlier.seat].bot && answers(turn, earlier))
        return [players[earlier.seat], players[earlier.seat].answered];
    }
    for (const [seat] of washedBy(turn)) {
      const { bot, washed } = players[seat];
      if (bot && seat !== turn.seat) return [players[seat], washed[Math.floor(at / cycle) % washed.length]];
    }
  }
}

/** Whether `earlier` attacked this turn's player, who now undoes the attack or returns it. */
function answers({ seat, move }, earlier) {
  const [undoing, { target }] = [texts().remarks.undoneBy[earlier.move.play], earlier.move];
  if (!undoing || !move.target || target[0] !== seat || earlier.seat === seat) return false;
  return (move.play === undoing && `${move.target}` === `${target}`) || move.target[0] === earlier.seat;
}
