// The page's start: on each connection, take up the login and the game again.

import { warn } from "../../static/notice.js";
import { sentence } from "../../static/words.js";
import "./account.js";
import "./chat.js";
import "./game.js";
import { login, soloSecret } from "./memory.js";
import "./scores.js";
import { connect, on, send } from "./socket.js";

const SHOWN_ELSEWHERE = ["login", "register", "rejoin"];

on("hello", ({ accounts }) => {
  if (accounts && login.get()) send("resume", { token: login.get() });
  if (soloSecret.get()) send("rejoin", { secret: soloSecret.get() });
});

on("error", ({ request, message }) => {
  if (!SHOWN_ELSEWHERE.includes(request)) warn(sentence(message));
});

connect();
