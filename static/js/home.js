import { Connection } from "./connection.js";

new Connection(document.getElementById("live"), { quiet: true });
