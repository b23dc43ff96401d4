"use strict";

const $ = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const LONGEST_PATH = 200;

// Users' text only ever enters the page as text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS($("chart").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

async function readRun() {
  const bytes = Uint8Array.from(atob($("data").textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// Each round holds only what changed, so a table is the sum of the rounds up to it.
function tableAt(run, index, field) {
  const rounds = run.rounds.slice(0, index + 1);
  const table = new Int32Array(Math.max(...rounds.map((round) => round[field][0])));
  for (const round of rounds) {
    const [length, gaps, values] = round[field];
    table.fill(0, length);
    let place = 0;
    gaps.forEach((gap, i) => (table[(place += gap)] = values[i]));
  }
  return table;
}

class Hypothesis {
  constructor(run, index) {
    Object.assign(this, run.rounds[index]);
    this.run = run;
    this.moves = tableAt(run, index, "moves");
    this.codes = tableAt(run, index, "codes");
  }

  follow(word) {
    const width = this.run.shown.length;
    const states = [0];
    for (const symbol of word) states.push(this.moves[states.at(-1) * width + symbol]);
    const outputs =
      this.kind === "mealy"
        ? word.map((symbol, i) => this.values[this.codes[states[i] * width + symbol]])
        : [this.values[this.codes[states.at(-1)]]];
    return { states, outputs };
  }

  pathOf(word) {
    const { states, outputs } = this.follow(word);
    const chip = (state) => element("span", "state", this.dead.includes(state) ? "dead" : state);
    const path = element("div", "path", chip(0));
    word.slice(0, LONGEST_PATH).forEach((symbol, i) => {
      const output = this.kind === "mealy" ? ` / ${outputs[i]}` : "";
      const label = element("b", "", this.run.shown[symbol]);
      path.append(element("span", "step", label, output), chip(states[i + 1]));
    });
    if (word.length > LONGEST_PATH) path.append("…");
    return path;
  }
}

function showPicture(hypothesis) {
  const box = $("picture");
  box.replaceChildren();
  $("picture-note").textContent = hypothesis.partial
    ? "Only the part around the new states and the counterexample is drawn; … marks states with more arrows."
    : hypothesis.dead.some((state) => state > 0)
      ? "Missing arrows lead to the dead state."
      : "";
  if (!hypothesis.picture) {
    box.append(element("p", "legend", "In a run this long, only some rounds are drawn."));
    return;
  }
  const svg = new DOMParser().parseFromString(hypothesis.picture, "image/svg+xml").documentElement;
  const width = parseFloat(svg.getAttribute("width"));
  const scale = Math.min(box.clientWidth / width, box.clientHeight / parseFloat(svg.getAttribute("height")));
  // Too small to read, it starts zoomed; a click switches.
  box.classList.toggle("zoomed", scale < 0.5 !== box.classList.contains("switched"));
  svg.style.setProperty("--width", width);
  for (const title of svg.querySelectorAll("title")) {
    title.parentNode.dataset.name = title.parentNode.matches(".edge") ? title.parentNode.id : title.textContent;
    title.remove();
  }
  const fresh = new Set(hypothesis.new.map(String));
  for (const node of svg.querySelectorAll(".node")) {
    node.classList.toggle("accepting", node.querySelectorAll("ellipse").length > 1);
    node.classList.toggle("new", fresh.has(node.dataset.name));
  }
  box.append(svg);
  const focus = (svg.querySelector(".node.new") ?? svg.querySelector(".node")).getBoundingClientRect();
  const frame = box.getBoundingClientRect();
  box.scrollBy(focus.x - frame.x - frame.width / 3, focus.y - frame.y - frame.height / 2);
}

function trace(hypothesis, word, className) {
  const states = word ? hypothesis.follow(word).states : [];
  const names = new Set(states.flatMap((state, i) => [`${state}`, `arrow-${states[i - 1]}-${state}`]));
  for (const part of $("picture").querySelectorAll(".node, .edge")) {
    part.classList.remove("traced", "refuted", "typed");
    if (names.has(part.dataset.name)) part.classList.add("traced", className);
  }
}

function spelled(run, word) {
  const text = word.slice(0, LONGEST_PATH).map((symbol) => run.shown[symbol]);
  if (word.length > LONGEST_PATH) text.push("…");
  return element("code", "", text.join(run.characters ? "" : " ") || "ε");
}

function showRefutation(run, hypothesis) {
  const word = hypothesis.counterexample;
  if (!word) {
    const text = run.passed ? "The teacher found no counterexample." : "The run stopped here.";
    $("refutation").replaceChildren(element("p", run.passed ? "good" : "bad", element("b", "", text)));
    return;
  }
  const claim = element("b", "", hypothesis.follow(word).outputs.join(", "));
  $("refutation").replaceChildren(
    element("p", "", element("b", "bad", "Counterexample "), spelled(run, word),
      ": the hypothesis says ", claim, ", but the teacher says ", element("b", "", hypothesis.truth), "."),
    hypothesis.pathOf(word),
  );
}

function showVerdict(run, hypothesis) {
  const text = $("word").value;
  const typing = text !== "" || document.activeElement === $("word");
  const separator = text.includes(",") ? "," : /\s+/;
  const names = run.characters
    ? [...text]
    : run.typed.includes(text)
      ? [text]
      : text.split(separator).map((name) => name.trim()).filter(Boolean);
  const word = names.map((name) => run.typed.indexOf(name));
  trace(hypothesis, hypothesis.counterexample, "refuted");
  if (!typing) return $("verdict").replaceChildren();
  if (word.includes(-1)) {
    const stray = element("code", "", names[word.indexOf(-1)]);
    return $("verdict").replaceChildren(element("p", "bad", stray, " is not in the alphabet."));
  }
  trace(hypothesis, word, "typed");
  const outputs = hypothesis.follow(word).outputs.join(", ") || "nothing";
  const isDfa = hypothesis.kind === "dfa";
  const verdict = element("b", isDfa ? (outputs === "accepted" ? "good" : "bad") : "", outputs);
  $("verdict").replaceChildren(
    element("p", "", spelled(run, word), isDfa ? " is " : " gives ", verdict, " in this round."),
    hypothesis.pathOf(word),
  );
}

function showTable(table) {
  $("table-section").hidden = !table;
  if (!table) return;
  const head = table.head.map((text, i) => element("th", table.newColumns[i - 1] ? "new" : "", text));
  const rows = table.rows.map(({ cells: [label, ...cells], inS, broke }, i) => {
    const below = !inS && table.rows[i - 1]?.inS ? "below" : "";
    const data = cells.map((cell) => element("td", cell === "0" ? "zero" : "", cell));
    return element("tr", `${broke ?? ""} ${below}`, element("th", "", label), ...data);
  });
  $("table").replaceChildren(element("tr", "", ...head), ...rows);
  const [height, width] = table.shape;
  const isCut = height > rows.length || width > head.length - 1;
  $("table-note").replaceChildren(
    element("span", "key closedness", "broke closedness, or new column"), " ",
    element("span", "key consistency", "broke consistency"), " S is above the line, S·A below.",
    isCut ? ` This is a part of ${counted(height, "row")} × ${counted(width, "column")}.` : "",
  );
}

function showChart(run, index, go) {
  const most = Math.max(...run.rounds.map((round) => round.states));
  const left = 16 + 8 * number(most).length;
  const x = (cost) => left + ((388 - left) * cost) / Math.max(run.total, 1);
  const y = (states) => 145 - (133 * states) / most;
  const steps = run.rounds.map((round) => `H${x(round.cost)}V${y(round.states)}`).join("");
  const dot = (round, i) => {
    const radius = i === index ? 6 : run.rounds.length > 40 ? 1.5 : 3.5;
    const circle = shape("circle", { cx: x(round.cost), cy: y(round.states), r: radius, class: i === index ? "now" : "" });
    circle.onclick = () => go(i);
    return circle;
  };
  $("chart").replaceChildren(
    shape("path", { class: "axis", d: `M${left} 8V145H392` }),
    shape("path", { class: "curve", d: `M${left} 145${steps}H${x(run.total)}` }),
    shape("text", { x: left - 9, y: y(most) + 4, "text-anchor": "end" }, number(most)),
    shape("text", { x: left - 9, y: 163, "text-anchor": "end" }, "0"),
    shape("text", { x: 392, y: 163, "text-anchor": "end" }, `${number(run.total)} ${run.unit}`),
    ...run.rounds.map(dot),
    dot(run.rounds[index], index),
  );
}

function start(run) {
  const last = run.rounds.length - 1;
  let index, hypothesis;
  function go(wanted) {
    index = Math.max(0, Math.min(last, wanted));
    hypothesis = new Hypothesis(run, index);
    $("slider").value = index;
    $("back").disabled = index === 0;
    $("forward").disabled = index === last;
    $("heading").textContent = `Round ${index + 1} of ${last + 1}: ${counted(hypothesis.states, "state")} after ${number(hypothesis.cost)} ${run.unit}`;
    showPicture(hypothesis);
    showRefutation(run, hypothesis);
    showVerdict(run, hypothesis);
    showTable(hypothesis.table);
    showChart(run, index, go);
  }
  $("slider").max = last;
  $("slider").oninput = () => go(Number($("slider").value));
  $("back").onclick = () => go(index - 1);
  $("forward").onclick = () => go(index + 1);
  $("picture").onclick = () => ($("picture").classList.toggle("switched"), go(index));
  $("word").oninput = $("word").onfocus = $("word").onblur = () => showVerdict(run, hypothesis);
  $("word").placeholder = run.typed.slice(0, 30).join(run.characters ? "" : ", ");
  document.onkeydown = (event) => {
    // Page Up and Page Down are what a lecturer's remote control sends.
    const keys = { PageUp: index - 1, PageDown: index + 1 };
    if (event.target !== $("word")) Object.assign(keys, { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last });
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(keys[event.key]);
  };
  $("chart-heading").textContent = `States against ${run.unit}`;
  for (const [heading, text] of Object.entries(run.summary)) {
    $("summary").append(element("dt", "", heading), element("dd", "", text));
  }
  go(0);
}

readRun().then(start);
