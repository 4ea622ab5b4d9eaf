// The timeline, which ties the rest together. A story with a `version` is a game under way.

const story = new Story(await unpacked(byId("data").textContent));
const playing = "version" in story;
let view = 0;
let at = playing ? story.last : 0;
let chosen = story.minds.findIndex((mind) => mind.size);
let timer = null;
let pointAt;

function show() {
  const frame = story.frames[at];
  const viewer = story.viewers[view];
  byId("layers").replaceChildren(...story.picture(at, view));
  Object.assign(byId("timeline"), { max: story.last, value: at });
  byId("clock").value = frame.caption;
  pointAt(at);
  showSeats(story, frame.views[view].scores, chosen, viewer === null && choose);
  showMind(story, viewer ?? chosen, at, viewer === null && choose);
  if (playing) showControls();
  showLog(story, view, at, jump);
}

function showControls() {
  if (at < story.last) clearChoices(row("main", button("skip to now", () => jump(story.last))));
  else if (story.prompt) showChoices(story, send);
  else clearChoices(html("h2", {}, "The game is over."), row("main", button("play again", () => send({ do: "play_again" }))));
}

function redraw() {
  pointAt = drawScores(story, view, jump);
  show();
}

function choose(seat) {
  chosen = seat;
  show();
}

function jump(frame) {
  pause();
  at = Math.max(0, Math.min(story.last, frame));
  show();
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("autoplay").textContent = "Play";
}

function runOn() {
  at = story.move(at, view, 1);
  if (playing && !story.frames.slice(at + 1).some((frame) => frame.views[view].log.length)) at = story.last;
  if (at === story.last) pause();
  else {
    timer = setTimeout(runOn, 1000 / byId("pace").value);
    byId("autoplay").textContent = "Pause";
  }
  show();
}

function toggle() {
  if (timer) return pause();
  if (at === story.last) at = 0;
  runOn();
}

function turnTo(number) {
  view = byId("viewer").selectedIndex = number % story.viewers.length;
  redraw();
}

async function send(request) {
  clearChoices(html("h2", { className: "faint" }, "Waiting for the others…"));
  const answer = await asked({ ...request, version: story.version, frames: story.frames.length });
  if (answer.reload) return location.reload();
  if (answer.error) {
    show();
    return byId("controls").prepend(html("p", { role: "alert" }, answer.error));
  }
  pause();
  at = story.last;
  story.extend(answer.frames);
  Object.assign(story, { version: answer.version, prompt: answer.prompt });
  pointAt = drawScores(story, view, jump);
  runOn();
}

const COMMANDS = [
  ["first", "Home", () => jump(0)],
  ["turn-back", "ArrowUp", () => jump(story.turn(at, -1))],
  ["back", "ArrowLeft", () => jump(story.move(at, view, -1))],
  ["autoplay", " ", toggle],
  ["on", "ArrowRight", () => jump(story.move(at, view, 1))],
  ["turn-on", "ArrowDown", () => jump(story.turn(at, 1))],
  ["last", "End", () => jump(story.last)],
  [null, "v", () => turnTo(view + 1)],
  [null, "Escape", () => (byId("menu").hidden = true)],
];
for (const [id, , command] of COMMANDS) if (id) byId(id).onclick = command;
document.onkeydown = (event) => {
  const command = COMMANDS.find(([, key]) => key.toLowerCase() === event.key.toLowerCase())?.[2];
  const pressing = event.target.closest(event.key === " " ? "#controls, #menu" : "#controls select");
  if (!command || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command();
};
document.onclick = () => (byId("menu").hidden = true);
window.onresize = redraw;
byId("timeline").oninput = (event) => jump(event.target.valueAsNumber);
byId("viewer").onchange = (event) => turnTo(event.target.selectedIndex);
byId("viewer").append(...story.viewers.map((seat) => html("option", {}, seat === null ? "all" : story.seats[seat].name)));
byId("viewing").hidden = playing;
byId("picture").setAttribute("viewBox", `0 0 ${story.size.join(" ")}`);
document.title = byId("title").title = byId("title").textContent = story.title;
redraw();
