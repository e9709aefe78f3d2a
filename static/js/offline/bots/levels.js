// Ports of games/bots/. Each takes a seat's view and a source of random numbers, and returns a move.
import * as easy from "./easy.js";
import * as expert from "./expert.js";
import * as normal from "./normal.js";

export const BOTS = { easy: easy.choose, normal: normal.choose, expert: expert.choose };
