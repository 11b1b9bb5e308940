// The adviser and the drill. They know no rule of the game: every value is looked up.
"use strict";

const byId = (id) => document.getElementById(id);
const words = JSON.parse(byId("words").textContent);
const say = (key, values) => words[key].replace(/{(\w+)}/g, (_, name) => values[name]);
const percent = (value) => `${value < 0 ? "−" : "+"}${Math.abs(100 * value).toFixed(1)}%`;
let lookups;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function press(name, value) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) {
    button.setAttribute("aria-pressed", button.dataset[name] === value);
  }
}

function onTap(name, action) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) {
    button.onclick = () => action(button.dataset[name]);
  }
}

// Looking up

// The first axis runs fastest. An axis of length 1 is one that the table does not look at.
function place(table, index) {
  return table.shape.reduceRight((at, size, axis) => at * size + (size > 1 ? index[axis] : 0), 0);
}

function beside(field, column) {
  const others = field.filter((_, at) => at !== column).sort((a, b) => a - b);
  return lookups.otherFields.indexOf(others.join(" "));
}

function columnOptions({ field, open: [open] }, taken = []) {
  const { bet } = lookups;
  const values = field.map((card, at) => bet.values[place(bet, [beside(field, at), open - 1, card - 1])]);
  if (values.includes(null)) return [];
  const most = Math.max(...values.filter((_, at) => !taken.includes(at)));
  return field.map((card, at) => ({
    action: `column:${at + 1}`,
    name: card,
    value: values[at] / bet.scale,
    best: values[at] === most && !taken.includes(at),
  }));
}

function choiceOptions(table, index) {
  const at = place(table, index);
  const pair = 10 * index.at(-2) + index.at(-1);
  return ["stand", "draw"].filter((action) => table[action][at] !== null).map((action) => ({
    action,
    name: words[action === "stand" && table.flees[pair] ? "flee" : action],
    value: table[action][at] / table.scale,
    best: table.drawGains[at] !== (action === "stand" ? 1 : -1),
    hand: table.hands[pair],
  }));
}

function playerOptions({ field, open: [open], second: [second] }, column) {
  return choiceOptions(lookups.player, [beside(field, column), open - 1, field[column] - 1, second - 1]);
}

function dealerOptions({ backed: [backed], shown: [shown], third: [third], own: [first, second] }) {
  return choiceOptions(lookups.dealer, [0, shown - 1, backed - 1, third, first - 1, second - 1]);
}

// Showing

// How many cards each group has, in the order that they are tapped.
function groupsOf(side) {
  return side === "dealer"
    ? { backed: 1, shown: +(lookups.dealer.shape[1] > 1), third: 1, own: 2 }
    : { field: lookups.columns, open: +(lookups.bet.shape[1] > 1), second: 1 };
}

function grouped(groups, cards) {
  const left = [...cards];
  return Object.fromEntries(Object.entries(groups).map(([name, size]) => [name, left.splice(0, size)]));
}

function showCards(where, groups, cards, inTurn = true) {
  let at = 0;
  const slot = () => {
    const card = cards[at];
    const className = card !== undefined ? "" : inTurn && at === cards.length ? "empty wanted" : "empty";
    at += 1;
    return element("span", { className }, card || "–");
  };
  where.replaceChildren(...Object.entries(groups).filter(([, size]) => size).map(([name, size]) => (
    element("div", {}, element("small", {}, words[name]), ...Array.from({ length: size }, slot))
  )));
}

function optionRow(options, { priced = true, chosen, onChoice }) {
  return element("div", { className: "options" }, ...options.map((option, at) => {
    const button = element(
      "button",
      { className: priced && option.best ? "best" : "", disabled: !onChoice, onclick: () => onChoice(at) },
      element("b", {}, option.name),
      priced ? percent(option.value) : "",
    );
    button.dataset.action = option.action;
    if (at === chosen) button.setAttribute("aria-pressed", true);
    return button;
  }));
}

const line = (text, className = "") => element("p", { className }, text);

// The adviser

// Each change makes a new state, so that Undo can go back through any of them.
let adviser;
const earlier = [];

// The cards that follow the choice, and finish a round for the record.
function lastGroupsOf(side) {
  const { shown, open } = { ...groupsOf("dealer"), ...groupsOf("player") };
  return side === "dealer" ? { my_third: 1, hidden: 1 - shown } : { my_third: 1, dealers: 2 - open, dealers_third: 1 };
}

function columnAdvice(table) {
  const options = columnOptions(table, adviser.taken);
  if (!options.length) return [];
  const best = options.findIndex((each) => each.best);
  adviser.column ??= best;
  if (table.second.length) return choiceAdvice(playerOptions(table, adviser.column));
  const onChoice = (column) => changeAdviser({ column, taken: adviser.taken.filter((each) => each !== column) });
  return [
    line(say("back", { card: table.field[best], column: best + 1 }), "verdict"),
    optionRow(options, { chosen: adviser.column, onChoice }),
    line(words[options[best].value < 0 ? "all_lose" : "now_second"], "note"),
  ];
}

function choiceAdvice(options) {
  if (!options.length) return [];
  const best = options.filter((each) => each.best);
  const notes = [options[0].hand, ...(options.length < 2 ? [words.forced] : [])];
  return [
    line(best.length > 1 ? words.either : best[0].name, "verdict"),
    optionRow(options, {}),
    ...notes.map((each) => line(each, "note")),
  ];
}

function finishedRow(table) {
  const spaced = (...cards) => cards.flat().filter(Boolean).join(" ");
  const money = { stake: byId("stake").value, net: adviser.net };
  if (adviser.side === "dealer") {
    const hand = spaced(table.backed, table.shown, table.hidden, table.third);
    return { seat: "dealer", hand, dealer: spaced(table.own, table.my_third), ...money };
  }
  return {
    seat: "you",
    field: spaced(table.field),
    column: adviser.column + 1,
    taken: spaced(adviser.taken.map((each) => each + 1).sort()),
    hand: spaced(table.field[adviser.column], table.second, table.my_third),
    dealer: spaced(table.open, table.dealers, table.dealers_third),
    ...money,
  };
}

function showAdviser() {
  const { side, taps, taken, id } = adviser;
  const [first, last] = [groupsOf(side), lastGroupsOf(side)];
  const groups = { ...first, ...last };
  const cards = [...(side === "player" ? lookups.fixedField : []), ...taps];
  const table = grouped(groups, cards);
  const wanted = Object.keys(groups).find((name) => table[name].length < groups[name]);
  const chosen = !(wanted in first);
  let advice = [line(words[`tap_${wanted}`])];
  if (!chosen && wanted !== "second") adviser.column = undefined;
  else advice = side === "dealer" ? choiceAdvice(dealerOptions(table)) : columnAdvice(table);
  const tooMany = cards.some((card) => card && cards.filter((each) => each === card).length > lookups.copies);
  const possible = advice.length && !tooMany;
  adviser.done = !wanted;
  keepRound(id, possible && adviser.done && finishedRow(table));
  const number = record.rows.findIndex((each) => each.id === id) + 1;

  press("side", side);
  const before = Object.values(first).reduce((sum, size) => sum + size);
  showCards(byId("table"), first, cards);
  showCards(byId("last"), last, cards.slice(before), chosen);
  byId("advice").replaceChildren(...(possible ? advice : [line(words.impossible)]));
  byId("finish").textContent = number ? say("kept", { number }) : possible && chosen ? words[`tap_${wanted}`] : "";
  const stood = document.querySelector('[data-card="0"]');
  stood.disabled = !wanted?.endsWith("third");
  stood.textContent = words[wanted === "my_third" ? "i_stood" : side === "dealer" ? "stood" : "dealer_stood"];
  byId("net").value = adviser.net;
  byId("taken").hidden = side === "dealer" || lookups.sharedColumns;
  for (const button of byId("taken").querySelectorAll("button")) {
    const at = +button.dataset.taken;
    button.setAttribute("aria-pressed", taken.includes(at));
    // One column must stay free, and so must the one whose hand he holds.
    button.disabled = !taken.includes(at) && (chosen ? at === adviser.column : taken.length + 1 === lookups.columns);
  }
  const partial = lookups.player.shape[0] < lookups.bet.shape[0];
  byId("basis").textContent = words[`basis_${side === "player" && partial ? "hand" : side}`];
}

function changeAdviser(changes) {
  earlier.push(adviser);
  adviser = { ...adviser, ...changes };
  showAdviser();
}

const freshHand = () => ({ taps: [], taken: [], column: undefined, net: "", id: `${Date.now()} ${Math.random()}` });

function restartAdviser() {
  adviser = { side: adviser?.side ?? "player", ...freshHand() };
  earlier.length = 0;
  showAdviser();
}

function toggleTaken(column) {
  const { taken, taps } = adviser;
  const others = taken.filter((each) => each !== column);
  const { field, open } = groupsOf("player");
  const backed = lookups.fixedField.length + taps.length > field + open ? adviser.column : undefined;
  changeAdviser({ taken: others.length < taken.length ? others : [...taken, column], column: backed });
}

function startAdviser() {
  onTap("side", (side) => side !== adviser.side && changeAdviser({ side, ...freshHand() }));
  // Once a round is finished, the next card starts another.
  onTap("card", (card) => changeAdviser(adviser.done ? { ...freshHand(), taps: [+card] } : { taps: [...adviser.taps, +card] }));
  onTap("taken", (column) => toggleTaken(+column));
  byId("undo").onclick = () => {
    adviser = earlier.pop() ?? adviser;
    showAdviser();
  };
  byId("clear").onclick = () => changeAdviser(freshHand());
  byId("stake").onchange = showAdviser;
  byId("net").onchange = () => changeAdviser({ net: byId("net").value });
  restartAdviser();
}

// The drill

const drill = { kind: undefined, score: { asked: 0, right: 0, lost: 0 } };
const scoreKey = `oichokabu ${document.title}`;

function showScore(score) {
  drill.score = score;
  const { asked, right, lost } = score;
  byId("score").textContent = asked ? say("score", { asked, right, lost: (100 * lost).toFixed(1) }) : "";
  try {
    localStorage.setItem(scoreKey, JSON.stringify(score));
  } catch {
    // Some browsers give a local file no storage. The score then lasts as long as the page.
  }
}

function ask(kind) {
  drill.kind = kind;
  const questions = lookups.questions[kind];
  const cards = questions[Math.floor(Math.random() * questions.length)];
  const groups = { ...groupsOf(kind), ...(kind === "column" && { second: 0 }) };
  const table = grouped(groups, cards);
  const options = kind === "column" ? columnOptions(table)
    : kind === "player" ? playerOptions(table, table.field.indexOf(cards.at(-1)))
    : dealerOptions(table);
  const asked = line(say(`ask_${kind}`, { hand: options[0].hand, card: cards.at(-1) }));
  const onChoice = (chosen) => {
    const right = options[chosen].best;
    const cost = right ? 0 : Math.max(...options.map((each) => each.value)) - options[chosen].value;
    const verdict = right ? words.right : say("wrong", { cost: (100 * cost).toFixed(1) });
    const { score } = drill;
    byId("question").replaceChildren(asked, optionRow(options, { chosen }), line(verdict, right ? "verdict" : ""));
    byId("next").disabled = false;
    showScore({ asked: score.asked + 1, right: score.right + right, lost: score.lost + cost });
  };
  press("kind", kind);
  showCards(byId("dealt"), groups, cards);
  byId("question").replaceChildren(asked, optionRow(options, { priced: false, onChoice }));
  byId("next").disabled = true;
}

function startDrill() {
  const kinds = Object.keys(lookups.questions).filter((kind) => lookups.questions[kind].length);
  for (const button of byId("kinds").children) button.hidden = !kinds.includes(button.dataset.kind);
  document.querySelector('[data-tab="drill"]').hidden = !kinds.length;
  onTap("kind", ask);
  byId("next").onclick = () => ask(drill.kind);
  byId("reset").onclick = () => showScore({ asked: 0, right: 0, lost: 0 });
  try {
    drill.score = JSON.parse(localStorage.getItem(scoreKey)) ?? drill.score;
  } catch {
    // As in showScore.
  }
  showScore(drill.score);
  if (kinds.length) ask(kinds[0]);
}

function showTab(tab) {
  press("tab", tab);
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== tab;
}

async function start() {
  const packed = Uint8Array.from(atob(byId("lookups").textContent), (each) => each.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  lookups = await new Response(unpacked).json();
  onTap("tab", showTab);
  startRecord();
  startAdviser();
  startDrill();
  showTab("sheet");
  byId("tabs").hidden = false;
  byId("no-script").hidden = true;
}

start();
