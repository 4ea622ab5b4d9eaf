// Beside the picture: the seats, one seat's mind, and the log.

const LOG_LINES = 250;
const NOT_PLOTTED = ["words", "thoughts"];
const VALUE = "What the policy expects to earn, by its own estimate";
const brief = (number) => String(Math.abs(number) < 10 ? +number.toFixed(2) : Math.round(number));

/** A row is a team, which in most games is one seat. */
function showSeats(story, scores, chosen, choose) {
  const rows = story.teams.map((name, team) => {
    const members = story.membersOf(team);
    const agents = [...new Set(members.map((seat) => story.seats[seat].agent))].join(", ");
    const parts = [badge(story.seats[members[0]], name), html("span", { className: "agent", title: agents }, agents), html("b", {}, scores[team])];
    const minded = members.find((seat) => story.minds[seat].size);
    if (!choose || minded === undefined) return html("div", {}, ...parts);
    return html("button", { ariaPressed: members.includes(chosen), title: "Show its mind", onclick: () => choose(minded) }, ...parts);
  });
  byId("seats").replaceChildren(...rows);
}

function memberChoice(story, seat, choose) {
  const members = story.membersOf(Math.floor(seat / story.teamSize)).filter((member) => story.minds[member].size);
  const options = members.map((member) => html("option", { value: member, selected: member === seat }, story.seats[member].name));
  return html("select", { ariaLabel: "Whose mind", onchange: (event) => choose(+event.target.value) }, ...options);
}

function showMind(story, seat, at, choose) {
  const mind = story.minds[seat];
  byId("mind").hidden = !mind?.size;
  if (!mind?.size) return;
  const words = latest(mind.get("words"), at)?.[1] ?? "";
  const [when, thoughts] = latest(mind.get("thoughts"), at) ?? [at, []];
  const parts = grouped([...mind].filter(([label]) => !NOT_PLOTTED.includes(label)), ([label]) => label.split(".").at(-2));
  byId("mind").replaceChildren(
    html("h2", {}, "The mind of ", choose && story.teamSize > 1 ? memberChoice(story, seat, choose) : badge(story.seats[seat])),
    html("p", {}, ...withBadges(words, story.seats)),
    ...[...parts].flatMap(([part, labels]) => [
      html("h3", {}, part ?? ""),
      ...labels.map(([label, changes]) => labelRow(story, seat, label, changes, at)),
    ]),
    ...thoughts.map((thought) => thoughtRows(story, thought, when === at)),
  );
}

/** A label is one number, or one for each other seat. */
function labelRow(story, seat, label, changes, at) {
  const now = latest(changes, at)?.[1];
  let lines = [{ changes, colour: story.seats[seat].colour }];
  let values = now === undefined ? [] : [brief(now[seat] ?? now)];
  if (Array.isArray(changes[0][1])) {
    const others = [...story.seats.keys()].filter((other) => other !== seat);
    lines = others.map((other) => ({ colour: story.seats[other].colour, changes: changes.map(([frame, all]) => [frame, all[other]]) }));
    values = others.filter((other) => now?.[other]).map((other) => badge(story.seats[other], `${initials(story, other)}: ${brief(now[other])}`));
  }
  const name = html("span", { title: story.labels[label] ?? VALUE }, label.split(".").at(-1).replaceAll("_", " "));
  return html("div", { className: "label" }, name, sparkline(lines, story.last, at), html("span", { className: "values" }, ...values));
}

const initials = (story, seat) => story.seats[seat].name.replace(/^player_/, "").slice(0, 3);

/** The action that it took comes first. */
function thoughtRows(story, { choices }, fresh) {
  const rows = choices.filter(([, chance], rank) => !rank || chance >= 0.005).map(([words, chance]) => {
    const bar = html("progress", { value: chance });
    return html("div", {}, bar, html("span", {}, `${Math.round(100 * chance)}%`), html("span", {}, words));
  });
  return html("div", { className: fresh ? "thought" : "thought faint" }, ...rows);
}

function showLog(story, view, at, goTo) {
  const told = [];
  for (let frame = at, count = 0; frame > 0 && count < LOG_LINES; frame--) {
    const { log } = story.frames[frame].views[view];
    if (log.length) told.unshift({ frame, log, caption: story.frames[frame - 1].caption });
    count += log.length;
  }
  const lines = told.flatMap(({ frame, log, caption }, number) => {
    const line = (className, ...nodes) => html("li", { className, onclick: () => goTo(frame) }, ...nodes);
    const heading = caption === told[number - 1]?.caption ? [] : [line("heading", caption)];
    return [...heading, ...log.map((words) => line(number === told.length - 1 ? "now" : "", ...withBadges(words, story.seats)))];
  });
  byId("log").replaceChildren(...lines);
  byId("log").scrollTop = byId("log").querySelector(".now")?.offsetTop ?? 0;
}
