// A person's choices: places on the picture, and buttons.

const MOST_ALIKE = 5; // rows whose headings begin with the same word

const button = (label, onclick) => html("button", { onclick }, label);
const row = (className, ...children) => html("div", { className: `row ${className}` }, ...children);

function clearChoices(...notice) {
  for (const id of ["marks", "spots"]) byId(id).replaceChildren();
  byId("menu").hidden = true;
  byId("controls").hidden = false;
  byId("controls").replaceChildren(...notice);
}

function showChoices(story, send) {
  const { text, choices, marks, weighty, undoable } = story.prompt;
  const buttonOf = (choice) => button(choice.label, () => send({ do: "play", action: choice.action }));
  const placed = choices.filter(({ spot }) => spot);
  const rows = grouped(choices.filter(({ spot, group }) => group || !spot), ({ group }) => group);
  const main = (rows.get("") ?? []).map(buttonOf);
  if (undoable) main.push(button("take back", () => send({ do: "take_back" })));
  rows.delete("");
  const list = html("details", {}, html("summary", {}, "The marked places, as a list"), row("", ...placed.map(buttonOf)));
  clearChoices(
    html("h2", {}, ...withBadges(text, story.seats)),
    row("main", ...main),
    ...[...grouped([...rows], ([heading]) => heading.split(" ")[0]).values()].flatMap((alike) => headedRows(alike, buttonOf)),
    ...(placed.length ? [list] : []),
  );
  byId("marks").append(...marks.map(drawn));
  for (const own of grouped(placed, ({ spot }) => JSON.stringify(spot)).values()) {
    const spot = drawn(own[0].spot);
    spot.append(svg("title", {}, own.map(({ label }) => label).join("\n")));
    spot.onclick = (event) => (weighty || own.length > 1 ? showMenu(event, own.map(buttonOf)) : buttonOf(own[0]).click());
    byId("spots").append(spot);
  }
}

/** Return rows of choices under their headings. Too many fold into one, whose heading is chosen. */
function headedRows(rows, buttonOf) {
  const headed = (heading, buttons) => html("div", { className: "group" }, heading, buttons);
  if (rows.length <= MOST_ALIKE) return rows.map(([heading, own]) => headed(html("span", {}, heading), row("", ...own.map(buttonOf))));
  const headings = html("select", { ariaLabel: "More choices" }, ...rows.map(([heading]) => html("option", {}, heading)));
  const buttons = row("");
  headings.onchange = () => buttons.replaceChildren(...rows[headings.selectedIndex][1].map(buttonOf));
  headings.onchange();
  return [headed(headings, buttons)];
}

/** Ask which of a place's choices is meant. */
function showMenu(event, buttons) {
  const menu = byId("menu");
  event.stopPropagation();
  menu.replaceChildren(...buttons);
  menu.hidden = false;
  menu.style.left = `${Math.min(event.clientX, innerWidth - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(event.clientY, innerHeight - menu.offsetHeight)}px`;
}

/** Return the server's answer to a request, or else an `error`. */
async function asked(request) {
  try {
    const headers = { "Content-Type": "application/json" };
    return await (await fetch(location.pathname, { method: "POST", headers, body: JSON.stringify(request) })).json();
  } catch {
    return { error: "The game did not answer. See the terminal in which it was started." };
  }
}
