// Values over time, as steps.

/**
 * Return the elements of a chart within a frame of {left, right, top, bottom}.
 * Each line has `changes` and a `colour`. They are spread a little, so that equal ones all show.
 */
function chart(lines, last, frame, spread = 0) {
  let [low, high] = [0, 0];
  for (const [, value] of lines.flatMap((line) => line.changes)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (high === low) high += 1;
  const x = (at) => frame.left + ((frame.right - frame.left) * at) / Math.max(1, last);
  const y = (value) => frame.bottom - ((frame.bottom - frame.top) * (value - low)) / (high - low);
  const paths = lines.flatMap(({ changes, colour }, number) => {
    const shift = spread * (number - (lines.length - 1) / 2);
    const steps = changes.map(([at, value], step) => (step ? `H${x(at)}V${y(value) + shift}` : `M${x(at)} ${y(value) + shift}`));
    const path = (stroke, width) => svg("path", { d: `${steps.join("")}H${x(last)}`, fill: "none", stroke, "stroke-width": width });
    return [path("#1c243066", 2.6), path(colour, 1.8)];
  });
  const axis = svg("line", { x1: frame.left, x2: frame.right, y1: y(0), y2: y(0), stroke: "#d5d9df" });
  const cursor = svg("line", { y1: 0, y2: frame.bottom + frame.top, stroke: "#1c2430", "stroke-dasharray": 2 });
  const point = (at) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(at)));
  return { elements: [axis, ...paths, cursor], point, low, high, y };
}

/** Draw the scores. Return the function that moves the cursor. */
function drawScores(story, view, goTo) {
  const plot = byId("scores");
  const frame = { left: 26, right: plot.clientWidth - 10, top: 12, bottom: plot.clientHeight - 10 };
  const lines = story.teams.map((_, team) => ({ colour: story.seats[team * story.teamSize].colour, changes: story.scores(view, team) }));
  const { elements, point, low, high, y } = chart(lines, story.last, frame, 4 / lines.length);
  const ticks = [low, high].map((value) => svg("text", { x: frame.left - 6, y: y(value) + 4, "text-anchor": "end" }, value));
  const name = svg("text", { transform: `translate(16 ${y((low + high) / 2)}) rotate(-90)`, "text-anchor": "middle" }, "score");
  plot.replaceChildren(...ticks, name, ...elements);
  plot.onclick = (event) => goTo(Math.round((story.last * (event.offsetX - frame.left)) / (frame.right - frame.left)));
  return point;
}

function sparkline(lines, last, at) {
  const { elements, point } = chart(lines, last, { left: 1, right: 89, top: 2, bottom: 20 });
  point(at);
  return svg("svg", {}, ...elements);
}
