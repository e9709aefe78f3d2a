// Puts each player's rating on their seat. Ratings come with the page, so a move needs no query for them.
import { onUpdate, seatAt, table } from "./dom.js";

function showRatings() {
  if (table().dataset.state !== "playing") return;
  for (const rating of document.querySelectorAll("#menu [data-rating-of]")) {
    seatAt(rating.dataset.ratingOf).querySelector("header").append(rating.cloneNode(true));
  }
}

showRatings();
onUpdate(showRatings); // The server's table HTML has no ratings, so add them again after each update.
